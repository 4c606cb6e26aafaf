#include "gate/rules/distinct_values.h"

#include <stdlib.h>

#include "base/memory/memory.h"

struct frequency {
    uint32_t group, rows;
};

void distinct_key_add(struct buffer *key, const struct cell *cell)
{
    uint32_t length = (uint32_t)cell->length;
    buffer_add(key, &length, sizeof length);
    if (length)
        buffer_add(key, cell->text, length);
}

bool distinct_repeats(struct distinct_values *recall, struct distinct_key key, struct place place,
                      struct place *first)
{
    uint32_t code = dictionary_add(&recall->seen, key.bytes, key.length);
    bool repeats = code < recall->place_count;
    if (!repeats)
        *ARRAY_APPEND(recall->first_places, recall->place_count) = place;
    *first = recall->first_places[code];
    return repeats;
}

size_t distinct_count(struct distinct_values *recall, struct distinct_key key)
{
    uint32_t code = dictionary_add(&recall->values, key.bytes, key.length);
    if (code < recall->frequency_count) {
        recall->frequencies[code].rows++;
        return 0;
    }
    uint32_t group = dictionary_add(&recall->groups, key.bytes, key.group_length);
    if (group == recall->group_count)
        (void)ARRAY_APPEND(recall->group_sizes, recall->group_count);
    *ARRAY_APPEND(recall->frequencies, recall->frequency_count) = (struct frequency){group, 1};
    return ++recall->group_sizes[group];
}

static int by_group_then_commonest(const void *left_item, const void *right_item)
{
    const struct frequency *left = left_item, *right = right_item;
    if (left->group != right->group)
        return left->group < right->group ? -1 : 1;
    return (left->rows < right->rows) - (left->rows > right->rows);
}

size_t distinct_surplus(const struct distinct_values *recall, size_t most)
{
    struct frequency *crowded = memory_array(recall->frequency_count, sizeof *crowded);
    size_t count = 0, surplus = 0;
    for (size_t i = 0; i < recall->frequency_count; i++)
        if (recall->group_sizes[recall->frequencies[i].group] > most)
            crowded[count++] = recall->frequencies[i];
    qsort(crowded, count, sizeof *crowded, by_group_then_commonest);
    for (size_t i = most; i < count; i++)
        if (crowded[i - most].group == crowded[i].group)
            surplus += crowded[i].rows;
    free(crowded);
    return surplus;
}

void distinct_release(struct distinct_values *recall)
{
    dictionary_release(&recall->seen);
    dictionary_release(&recall->values);
    dictionary_release(&recall->groups);
    free(recall->first_places);
    free(recall->frequencies);
    free(recall->group_sizes);
    *recall = (struct distinct_values){0};
}
