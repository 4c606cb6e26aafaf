#include "base/memory/multimap.h"

#include <stdlib.h>

#include "base/memory/memory.h"

void positions_add(struct positions *positions, size_t position)
{
    *ARRAY_APPEND(positions->items, positions->count) = position;
}

void positions_add_all(struct positions *positions, struct positions more)
{
    for (size_t i = 0; i < more.count; i++)
        positions_add(positions, more.items[i]);
}

static int compare_positions(const void *left_item, const void *right_item)
{
    size_t left = *(const size_t *)left_item, right = *(const size_t *)right_item;
    return (left > right) - (left < right);
}

void positions_sort(struct positions *positions)
{
    if (positions->count < 2)
        return;
    qsort(positions->items, positions->count, sizeof *positions->items, compare_positions);
    size_t kept = 1;
    for (size_t i = 1; i < positions->count; i++)
        if (positions->items[i] != positions->items[kept - 1])
            positions->items[kept++] = positions->items[i];
    positions->count = kept;
}

void multimap_add(struct multimap *map, const void *key, size_t length, size_t position)
{
    size_t known = map->keys.count;
    uint32_t code = dictionary_add(&map->keys, key, length);
    if (code == known)
        (void)ARRAY_APPEND(map->lists, known);
    positions_add(&map->lists[code], position);
}

struct positions multimap_find(const struct multimap *map, const void *key, size_t length)
{
    uint32_t code = dictionary_find(&map->keys, key, length);
    return code == NO_CODE ? (struct positions){0} : map->lists[code];
}

void multimap_release(struct multimap *map)
{
    for (size_t code = 0; code < map->keys.count; code++)
        free(map->lists[code].items);
    free(map->lists);
    dictionary_release(&map->keys);
    map->lists = NULL;
}
