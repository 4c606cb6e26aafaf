/* Numbers the distinct values of some columns alike on both sides: slices, pair ids, clusters. */
#ifndef STOCHGATE_GATE_GROUPING_GROUP_INDEX_H
#define STOCHGATE_GATE_GROUPING_GROUP_INDEX_H

#include "table/table.h"

#define NO_ROW UINT32_MAX

/* What stands for a missing label in a slice or an id. */
#define NO_LABEL "(none)"

/* Some of a table's rows; with a NULL `list`, all `count` of them. */
struct rows {
    const uint32_t *list;
    size_t count;
};

static inline size_t rows_at(struct rows rows, size_t index)
{
    return rows.list ? rows.list[index] : index;
}

/* Keys count from 0 in the order first seen, the baseline's first. A zeroed struct has none. */
struct group_index {
    size_t count;
    size_t column_count;
    struct group_index_side {
        const struct column **columns;
        const uint32_t *codes, *second_codes; /* one a row; the second may be NULL */
        uint32_t stride;                      /* of `second_codes` in `key_of_slot` */
        uint32_t *own_codes, *key_of_slot;
        uint32_t *first_row; /* by key; NO_ROW where this side lacks it */
    } sides[SIDE_COUNT];
};

/* Each table that is not NULL must keep all the columns, at least one, as labels. */
void group_index_make(struct group_index *keys, const struct table *const tables[SIDE_COUNT],
                      const struct names *columns);

/* A row's index in `key_of_slot`. A missing label, NO_CODE, wraps round to slot 0. */
static inline uint32_t group_index_slot(const struct group_index_side *side, size_t row)
{
    uint32_t slot = side->codes[row] + 1;
    return side->second_codes ? slot + (side->second_codes[row] + 1) * side->stride : slot;
}

static inline uint32_t group_index_of_row(const struct group_index *keys, enum side_index side,
                                          size_t row)
{
    const struct group_index_side *own = &keys->sides[side];
    return own->key_of_slot[group_index_slot(own, row)];
}

static inline bool group_index_present(const struct group_index *keys, enum side_index side,
                                       uint32_t key)
{
    return keys->sides[side].first_row[key] != NO_ROW;
}

/* One column's part of a key. */
const char *group_index_label(const struct group_index *keys, uint32_t key, size_t column);

/* All its parts as they are shown, joined by slashes. */
const char *group_index_text(const struct group_index *keys, uint32_t key, struct arena *arena);

/* The rows by rising key, each key's in the order given. The caller frees the list. */
uint32_t *group_index_order_rows(const struct group_index *keys, enum side_index side,
                                 struct rows rows);

/* Takes the first key's rows off the front of rows in that order, which must not be empty. */
struct rows group_index_take_group(const struct group_index *keys, enum side_index side,
                                   struct rows *ordered);

void group_index_release(struct group_index *keys);

#endif
