/* Finds the positions in some other array that have a key. A zeroed multimap is empty. */
#ifndef STOCHGATE_BASE_MEMORY_MULTIMAP_H
#define STOCHGATE_BASE_MEMORY_MULTIMAP_H

#include "base/memory/dictionary.h"

struct positions {
    size_t *items;
    size_t count;
};

/* A list with NULL `items` stands for every position below its count. */
static inline size_t positions_at(struct positions positions, size_t index)
{
    return positions.items ? positions.items[index] : index;
}

void positions_add(struct positions *positions, size_t position);
void positions_add_all(struct positions *positions, struct positions more);

/* Puts them in rising order, and drops the repeats. */
void positions_sort(struct positions *positions);

struct multimap {
    struct dictionary keys;
    struct positions *lists; /* by code in `keys` */
};

/* The key may be any bytes. */
void multimap_add(struct multimap *map, const void *key, size_t length, size_t position);

/* In the order in which they were added. The list is the map's, and holds until that changes. */
struct positions multimap_find(const struct multimap *map, const void *key, size_t length);

void multimap_release(struct multimap *map);

#endif
