/* How a struct json lies in memory. After the byte of its type come:
 *
 *     true, false, null   nothing
 *     a number            its length, and its text
 *     a string            its length, its text without escapes, and a NUL
 *     an array            its size, its count, the items, and from the end backwards the offset
 *                         of every ITEM_STRIDE-th
 *     an object           its size, its count, a string and a value for each member, a null, and
 *                         if there are more than FEW_MEMBERS a hash table of the keys' offsets
 *
 * A length is one byte, or LONG_LENGTH and a word. All else that counts is a word of 32 bits, not
 * aligned. Offsets are from the start of the array or object, so a value can be copied as bytes. */
#ifndef STOCHGATE_READ_JSON_LAYOUT_H
#define STOCHGATE_READ_JSON_LAYOUT_H

#include <stdint.h>

#include "base/memory/buffer.h"
#include "base/text/span.h"
#include "read/json/tag.h"

enum {
    LONG_LENGTH = UINT8_MAX,
    LAYOUT_WORD = sizeof(uint32_t),
    SIZE_OFFSET = 1,
    COUNT_OFFSET = SIZE_OFFSET + LAYOUT_WORD,
    CONTENT_OFFSET = COUNT_OFFSET + LAYOUT_WORD,
    LONGEST_HEADER = 2 + LAYOUT_WORD, /* of a number or string */
    ITEM_STRIDE = 8,
    FEW_MEMBERS = 16,
};

static inline const struct json *layout_at(const struct json *value, size_t offset)
{
    return (const struct json *)((const char *)value + offset);
}

static inline uint32_t layout_word(const struct json *value, size_t offset)
{
    uint32_t word;
    memcpy(&word, (const char *)value + offset, sizeof word);
    return word;
}

/* Of a number or string. */
static inline struct span layout_text(const struct json *value)
{
    const char *bytes = (const char *)value;
    size_t length = (unsigned char)bytes[1];
    return length < LONG_LENGTH ? (struct span){bytes + 2, length}
                                : (struct span){bytes + LONGEST_HEADER, layout_word(value, 2)};
}

static inline size_t layout_size(const struct json *value)
{
    if (json_is_string(value) || json_is_number(value)) {
        struct span text = layout_text(value);
        return (size_t)(text.text - (const char *)value) + text.length + json_is_string(value);
    }
    return json_is_array(value) || json_is_object(value) ? layout_word(value, SIZE_OFFSET) : 1;
}

static inline const struct json *layout_next(const struct json *value)
{
    return layout_at(value, layout_size(value));
}

/* The value of the member with this key, or NULL. */
const struct json *layout_find(const struct json *object, struct span key);

/* Appends a number or string. */
void layout_add_text(struct buffer *out, json_type type, struct span text);

/* Starts an array or object, whose content the caller appends, and gives its offset. */
size_t layout_open(struct buffer *out, json_type type);

/* Ends it. False if an object has a key twice. */
bool layout_close(struct buffer *out, size_t start, size_t count);

#endif
