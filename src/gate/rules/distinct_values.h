/* What `unique` and `max_distinct` remember: an entry for each distinct value. */
#ifndef STOCHGATE_GATE_RULES_DISTINCT_VALUES_H
#define STOCHGATE_GATE_RULES_DISTINCT_VALUES_H

#include "base/memory/buffer.h"
#include "table/request.h"

/* A zeroed recall is empty. */
struct distinct_values {
    struct dictionary seen;
    struct place *first_places; /* by code in `seen` */
    size_t place_count;

    struct dictionary values, groups;
    struct frequency *frequencies; /* by code in `values` */
    uint32_t *group_sizes;         /* distinct values, by code in `groups` */
    size_t frequency_count, group_count;
};

/* A group and then a value, each of any number of cells. */
struct distinct_key {
    const char *bytes;
    size_t length, group_length;
};

/* Appends a cell as it was written, so that no other cells give the same bytes. */
void distinct_key_add(struct buffer *key, const struct cell *cell);

/* Whether the key came before, and if so where. */
bool distinct_repeats(struct distinct_values *recall, struct distinct_key key, struct place place,
                      struct place *first);

/* Counts the key. If it is new, gives how many distinct values its group now has; else 0. */
size_t distinct_count(struct distinct_values *recall, struct distinct_key key);

/* The fewest rows that must go for no group to have over `most` distinct values. Row order does
 * not change it. */
size_t distinct_surplus(const struct distinct_values *recall, size_t most);

void distinct_release(struct distinct_values *recall);

#endif
