/* Takes 2 x 2M CSV rows in 20 slices from 0.42 to 0.38 CPU seconds, and an eighth off their
 * instructions. It finds short labels that recur without the dictionary: up to 16 bytes fit in two
 * words, so a hit needs no loop and no look at the stored text. */
#ifndef STOCHGATE_READ_FAST_LABEL_CACHE_H
#define STOCHGATE_READ_FAST_LABEL_CACHE_H

#include "base/memory/dictionary.h"
#include "read/fast/word.h"

enum { LABEL_CACHE_BITS = 9 };

/* A zeroed cache is empty. It serves one dictionary. */
struct label_cache {
    struct cached_label {
        uint64_t head, tail; /* they may overlap, and between them hold every byte */
        uint32_t length, code;
    } labels[1 << LABEL_CACHE_BITS];
};

/* The same as dictionary_find(), for text that is in a text window and is not empty. */
static inline uint32_t label_cache_find(struct label_cache *cache,
                                        const struct dictionary *dictionary, struct span text)
{
    /* 2^64 divided by the golden ratio, which spreads every bit upwards. */
    const uint64_t spread = UINT64_C(0x9e3779b97f4a7c15);
    if (text.length > 2 * WORD_SIZE)
        return dictionary_find(dictionary, text.text, text.length);
    struct cached_label label = {.head = word_load(text.text), .length = (uint32_t)text.length};
    if (text.length > WORD_SIZE)
        label.tail = word_load(text.text + text.length - WORD_SIZE);
    else
        label.head <<= CHAR_BIT * (WORD_SIZE - text.length);
    uint64_t hash = label.head * spread + label.tail;
    struct cached_label *slot =
        &cache->labels[(hash ^ hash >> 32) * spread >> (64 - LABEL_CACHE_BITS)];
    if (slot->head == label.head && slot->tail == label.tail && slot->length == label.length)
        return slot->code;
    label.code = dictionary_find(dictionary, text.text, text.length);
    if (label.code != NO_CODE)
        *slot = label;
    return label.code;
}

#endif
