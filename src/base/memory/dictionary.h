/* Distinct strings, numbered from 0 in the order first seen. A zeroed dictionary is empty. */
#ifndef STOCHGATE_BASE_MEMORY_DICTIONARY_H
#define STOCHGATE_BASE_MEMORY_DICTIONARY_H

#include <stdint.h>

#include "base/memory/arena.h"

#define NO_CODE UINT32_MAX

struct dictionary_entry {
    const char *text; /* NUL-terminated; holds until the dictionary is released */
    uint32_t length, hash;
};

struct dictionary {
    struct dictionary_entry *entries; /* by code */
    size_t count;
    uint32_t *slots;
    size_t slot_count;
    struct arena texts;
};

/* The code of `text`, which may be any bytes, adding it if it is new. */
uint32_t dictionary_add(struct dictionary *dictionary, const void *text, size_t length);

/* The code, or NO_CODE. */
uint32_t dictionary_find(const struct dictionary *dictionary, const void *text, size_t length);

enum {
    HASH_NEIGHBOURS = 16, /* texts that differ only in their last four bits hash side by side */
    HASH_PROBE_STEP = HASH_NEIGHBOURS + 1, /* steps over those; an odd step reaches every slot */
};

/* For a table of one's own, which should probe by HASH_PROBE_STEP. */
uint32_t dictionary_hash(const void *text, size_t length);

void dictionary_release(struct dictionary *dictionary);

#endif
