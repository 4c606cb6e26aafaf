/* Which rows count, and for which side: --where and --split-by. */
#ifndef STOCHGATE_READ_BUILDER_ROW_FILTER_H
#define STOCHGATE_READ_BUILDER_ROW_FILTER_H

#include "read/builder/field.h"

/* COLUMN=VALUE, or COLUMN!=VALUE. */
struct row_condition {
    const char *column, *value;
    bool negated;
    struct field *field; /* NULL until the input has the column */
};

/* A zeroed filter takes every row. */
struct row_filter {
    struct row_condition *filters;
    size_t filter_count;
    struct row_condition sides[SIDE_COUNT]; /* `column` is NULL if nothing splits */
    bool sides_named;                       /* else their values are the first two seen */
    size_t filtered, unsided; /* rows left out by --where, and for being of neither side */
    struct buffer scratch;
    struct arena arena;
};

/* Each parses the flag's argument. */
bool row_filter_add_filter(struct row_filter *filter, const char *argument, struct error *error);
bool row_filter_split(struct row_filter *filter, const char *argument, struct error *error);

static inline bool row_filter_splits_by(const struct row_filter *filter, const char *name)
{
    return filter->sides->column && name_same(filter->sides->column, name);
}

/* Ties the field to the conditions that name it, and says whether there are any. */
bool row_filter_bind(struct row_filter *filter, struct field *field);

/* Sets `*side` for the current row: 0 if nothing splits, and SIDE_COUNT to leave it out. */
bool row_filter_choose(struct row_filter *filter, struct place place, size_t *side,
                       struct error *error);

/* After the last row: fails if a column is unknown or a side is empty, and else notes what was
 * left out. `tables[1]` is NULL if nothing splits. */
bool row_filter_conclude(const struct row_filter *filter, struct table *const tables[SIDE_COUNT],
                         struct error *error);

void row_filter_release(struct row_filter *filter);

#endif
