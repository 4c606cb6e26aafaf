/* What `unique` and `max_distinct` remember: an entry for each distinct value. */
#ifndef STOCHGATE_GATE_RULES_DISTINCT_VALUES_H
#define STOCHGATE_GATE_RULES_DISTINCT_VALUES_H

#include "base/memory/buffer.h"
#include "table/request.h"

struct distinct_value {
    struct place first;
    uint32_t group, rows;
};

/* Zeroed, it is empty. */
struct distinct_values {
    struct dictionary values, groups;
    struct distinct_value *items; /* by code in `values` */
    uint32_t *group_sizes;        /* distinct values, by code in `groups` */
    size_t count, group_count;
};

/* A group and then a value, each of any number of cells. */
struct distinct_key {
    const char *bytes;
    size_t length, group_length;
};

/* Appends a cell as it was written, so that no other cells give the same bytes. */
void distinct_key_add(struct buffer *key, const struct cell *cell);

/* The entry for the key, with no rows yet if it is new. It holds until the next call. */
struct distinct_value *distinct_add(struct distinct_values *seen, struct distinct_key key,
                                    struct place place);

/* The fewest rows that must go for no group to have over `most` distinct values. Row order does not
 * change it. A `most` of 0 is no limit. */
size_t distinct_surplus(const struct distinct_values *seen, size_t most);

void distinct_release(struct distinct_values *seen);

#endif
