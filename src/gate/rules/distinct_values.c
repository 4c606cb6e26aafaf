#include "gate/rules/distinct_values.h"

#include <stdlib.h>

#include "base/memory/memory.h"

void distinct_key_add(struct buffer *key, const struct cell *cell)
{
    uint32_t length = (uint32_t)cell->length;
    buffer_add(key, &length, sizeof length);
    if (length)
        buffer_add(key, cell->text, length);
}

struct distinct_value *distinct_add(struct distinct_values *seen, struct distinct_key key,
                                    struct place place)
{
    uint32_t code = dictionary_add(&seen->values, key.bytes, key.length);
    if (code < seen->count)
        return &seen->items[code];
    uint32_t group =
        key.group_length ? dictionary_add(&seen->groups, key.bytes, key.group_length) : 0;
    if (group == seen->group_count)
        (void)ARRAY_APPEND(seen->group_sizes, seen->group_count);
    seen->group_sizes[group]++;
    *ARRAY_APPEND(seen->items, seen->count) = (struct distinct_value){place, group, 0};
    return &seen->items[code];
}

static int by_group_then_commonest(const void *left_item, const void *right_item)
{
    const struct distinct_value *left = left_item, *right = right_item;
    if (left->group != right->group)
        return left->group < right->group ? -1 : 1;
    return (left->rows < right->rows) - (left->rows > right->rows);
}

size_t distinct_surplus(const struct distinct_values *seen, size_t most)
{
    if (!most)
        return 0;
    struct distinct_value *crowded = memory_array(seen->count, sizeof *crowded);
    size_t count = 0, surplus = 0;
    for (size_t i = 0; i < seen->count; i++)
        if (seen->group_sizes[seen->items[i].group] > most)
            crowded[count++] = seen->items[i];
    qsort(crowded, count, sizeof *crowded, by_group_then_commonest);
    for (size_t i = most; i < count; i++)
        if (crowded[i - most].group == crowded[i].group)
            surplus += crowded[i].rows;
    free(crowded);
    return surplus;
}

void distinct_release(struct distinct_values *seen)
{
    dictionary_release(&seen->values);
    dictionary_release(&seen->groups);
    free(seen->items);
    free(seen->group_sizes);
    *seen = (struct distinct_values){0};
}
