/* A hash table with open addressing, at most half full. Two things spare it cache misses, and
 * together save a third of the CPU time of pairing 2 x 1M rows by id. A slot holds the top bits of
 * its entry's hash beside the code, so most mismatches need no look at the entry. And texts that
 * differ only at the end, such as ids that count up, get neighbouring slots. */
#include "base/memory/dictionary.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"

enum { FIRST_SLOT_COUNT = 64 };

/* 2^64 divided by the golden ratio: multiplying by it spreads every bit upwards. */
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

uint32_t dictionary_hash(const void *text, size_t length)
{
    const unsigned char *bytes = text;
    uint64_t hash = length, word;
    for (; length > sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word) * HASH_MULTIPLIER;
        hash ^= hash >> 32;
    }
    for (word = 0; length; length--)
        word = word << 8 | *bytes++;
    hash = (hash ^ word / HASH_NEIGHBOURS << 4) * HASH_MULTIPLIER;
    return (uint32_t)(((hash ^ hash >> 32) * HASH_MULTIPLIER >> 32) + word % HASH_NEIGHBOURS);
}

/* The bits of a slot that hold the code. No code sets them all, so no used slot is NO_CODE. */
static uint32_t code_bits(const struct dictionary *dictionary)
{
    return (uint32_t)(dictionary->slot_count - 1);
}

static uint32_t *find_slot(const struct dictionary *dictionary, const void *text, size_t length,
                           uint32_t hash)
{
    uint32_t bits = code_bits(dictionary);
    for (uint32_t at = hash;; at += HASH_PROBE_STEP) {
        uint32_t *slot = &dictionary->slots[at & bits];
        if (*slot == NO_CODE)
            return slot;
        if ((*slot ^ hash) & ~bits)
            continue;
        const struct dictionary_entry *entry = &dictionary->entries[*slot & bits];
        if (entry->hash == hash && entry->length == length &&
            (!length || memcmp(entry->text, text, length) == 0))
            return slot;
    }
}

static void grow(struct dictionary *dictionary)
{
    free(dictionary->slots);
    dictionary->slot_count = dictionary->slot_count ? 2 * dictionary->slot_count : FIRST_SLOT_COUNT;
    dictionary->slots = memory_array(dictionary->slot_count, sizeof *dictionary->slots);
    memset(dictionary->slots, 0xff, dictionary->slot_count * sizeof *dictionary->slots);
    uint32_t bits = code_bits(dictionary);
    for (uint32_t code = 0; code < dictionary->count; code++) {
        uint32_t hash = dictionary->entries[code].hash, at = hash;
        while (dictionary->slots[at & bits] != NO_CODE)
            at += HASH_PROBE_STEP;
        dictionary->slots[at & bits] = (hash & ~bits) | code;
    }
}

uint32_t dictionary_add(struct dictionary *dictionary, const void *text, size_t length)
{
    if (length >= UINT32_MAX || dictionary->count >= NO_CODE / 2)
        memory_exhausted();
    if (2 * dictionary->count >= dictionary->slot_count)
        grow(dictionary);
    uint32_t hash = dictionary_hash(text, length);
    uint32_t *slot = find_slot(dictionary, text, length, hash);
    if (*slot == NO_CODE) {
        *slot = (hash & ~code_bits(dictionary)) | (uint32_t)dictionary->count;
        *ARRAY_APPEND(dictionary->entries, dictionary->count) = (struct dictionary_entry){
            arena_text(&dictionary->texts, text, length), (uint32_t)length, hash};
    }
    return *slot & code_bits(dictionary);
}

uint32_t dictionary_find(const struct dictionary *dictionary, const void *text, size_t length)
{
    if (!dictionary->count)
        return NO_CODE;
    uint32_t slot = *find_slot(dictionary, text, length, dictionary_hash(text, length));
    return slot == NO_CODE ? NO_CODE : slot & code_bits(dictionary);
}

void dictionary_release(struct dictionary *dictionary)
{
    free(dictionary->entries);
    free(dictionary->slots);
    arena_release(&dictionary->texts);
    *dictionary = (struct dictionary){0};
}
