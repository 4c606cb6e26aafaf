#include "read/json/layout.h"

#include "base/memory/dictionary.h"
#include "base/memory/memory.h"

/* A power of two, which leaves a quarter or more of the slots empty. */
static size_t count_slots(size_t members)
{
    return (size_t)2 << (63 - __builtin_clzll(members + members / 3));
}

/* The offset of the slot that has the key, or of the empty one where it belongs. */
static size_t find_slot(const struct json *object, struct span key)
{
    size_t slots = count_slots(layout_word(object, COUNT_OFFSET));
    size_t table = layout_word(object, SIZE_OFFSET) - slots * LAYOUT_WORD;
    for (size_t at = dictionary_hash(key.text, key.length);; at += HASH_PROBE_STEP) {
        size_t slot = table + (at & (slots - 1)) * LAYOUT_WORD, offset = layout_word(object, slot);
        if (!offset || span_equal(layout_text(layout_at(object, offset)), key))
            return slot;
    }
}

const struct json *layout_find(const struct json *object, struct span key)
{
    if (!json_is_object(object))
        return NULL;
    if (layout_word(object, COUNT_OFFSET) > FEW_MEMBERS) {
        size_t offset = layout_word(object, find_slot(object, key));
        return offset ? layout_next(layout_at(object, offset)) : NULL;
    }
    for (const struct json *at = layout_at(object, CONTENT_OFFSET); json_is_string(at);) {
        const struct json *value = layout_next(at);
        if (span_equal(layout_text(at), key))
            return value;
        at = layout_next(value);
    }
    return NULL;
}

static void set_word(char *at, size_t number)
{
    if (number > UINT32_MAX)
        memory_exhausted();
    uint32_t word = (uint32_t)number;
    memcpy(at, &word, sizeof word);
}

/* Appends room for `size` bytes, and gives its address. */
static char *extend(struct buffer *out, size_t size)
{
    if (size >= out->capacity - out->length)
        buffer_reserve(out, size);
    out->length += size;
    return out->bytes + out->length - size;
}

void layout_add_text(struct buffer *out, json_type type, struct span text)
{
    bool is_long = text.length >= LONG_LENGTH;
    size_t header = is_long ? LONGEST_HEADER : 2;
    char *at = extend(out, header + text.length + (type == JSON_STRING));
    at[0] = (char)type;
    at[1] = (char)(is_long ? LONG_LENGTH : text.length);
    if (is_long)
        set_word(at + 2, text.length);
    memcpy(at + header, text.text, text.length);
    at[header + text.length] = '\0';
}

size_t layout_open(struct buffer *out, json_type type)
{
    *extend(out, CONTENT_OFFSET) = (char)type;
    return out->length - CONTENT_OFFSET;
}

static void index_items(char *bytes, char *index, size_t count)
{
    const struct json *item = (const struct json *)(bytes + CONTENT_OFFSET);
    for (size_t i = 1; i < count; i++) {
        item = layout_next(item);
        if (i % ITEM_STRIDE == 0)
            set_word(index - i / ITEM_STRIDE * LAYOUT_WORD, (size_t)((const char *)item - bytes));
    }
}

static bool index_members(char *bytes)
{
    const struct json *object = (const struct json *)bytes;
    for (const struct json *key = layout_at(object, CONTENT_OFFSET); json_is_string(key);
         key = layout_next(layout_next(key))) {
        size_t slot = find_slot(object, layout_text(key));
        if (layout_word(object, slot))
            return false;
        set_word(bytes + slot, (size_t)((const char *)key - bytes));
    }
    return true;
}

static bool few_keys_differ(const struct json *object, size_t count)
{
    struct span keys[FEW_MEMBERS];
    const struct json *key = layout_at(object, CONTENT_OFFSET);
    for (size_t i = 0; i < count; i++, key = layout_next(layout_next(key))) {
        keys[i] = layout_text(key);
        for (size_t j = 0; j < i; j++)
            if (*keys[i].text == *keys[j].text && span_equal(keys[i], keys[j]))
                return false;
    }
    return true;
}

bool layout_close(struct buffer *out, size_t start, size_t count)
{
    bool is_array = out->bytes[start] == JSON_ARRAY;
    size_t words = is_array ? count / ITEM_STRIDE : count > FEW_MEMBERS ? count_slots(count) : 0;
    if (!is_array)
        *extend(out, 1) = JSON_NULL;
    if (words)
        memset(extend(out, words * LAYOUT_WORD), 0, words * LAYOUT_WORD);
    char *bytes = out->bytes + start;
    set_word(bytes + SIZE_OFFSET, out->length - start);
    set_word(bytes + COUNT_OFFSET, count);
    if (!is_array)
        return words ? index_members(bytes) : few_keys_differ((const struct json *)bytes, count);
    if (words)
        index_items(bytes, out->bytes + out->length, count);
    return true;
}
