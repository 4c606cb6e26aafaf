/* One column while it is read: it types the cells that are put in its field, and stores them. */
#ifndef STOCHGATE_READ_BUILDER_COLUMN_BUILDER_PRIVATE_H
#define STOCHGATE_READ_BUILDER_COLUMN_BUILDER_PRIVATE_H

#include "read/builder/field.h"
#include "read/builder/find_metrics.h"

/* The ways in which a column's numbers have been written. Some mixtures are refused. */
struct notations {
    bool has_bare_numbers, has_mixed_units;
    struct place first_percent; /* `file` is NULL if no cell has a percent sign */
    struct place first_truth;   /* the same, for true and false */
    size_t large_percents;      /* over 100% */
};

struct column_builder {
    struct field field; /* must come first, for column_of() */
    bool declared;      /* as a metric, by a format */
    size_t last_file;   /* the number of the last file that named it */
    double scale;       /* from the unit of the values put to the column's */
    struct notations notations;
    struct discovery discovery;
    struct column form;              /* role, direction, unit and the like, for both sides */
    struct column kept[SIDE_COUNT];  /* types and values */
    struct label_cache *label_cache; /* made by the fast paths; else NULL */
};

static inline struct column_builder *column_of(struct field *field)
{
    return (struct column_builder *)field;
}

/* Whether it has proved to be an identifier that nothing reads, so its cells need no parsing. */
static inline bool column_is_skipped(const struct column_builder *column, size_t side)
{
    return discovery_has_given_up(&column->discovery) && !column->kept[side].numbers;
}

/* Where the next row of one side goes. */
struct row_cursor {
    size_t side, row;
    size_t capacity; /* of every kept array of the side */
    double unset;    /* the number of a cell that was not put */
    struct place place;
    size_t cells_stored, cells_given; /* in all rows so far */
};

/* Types the field's cell, and keeps what is needed of it. */
bool column_store(struct column_builder *column, struct row_cursor *to, struct error *error);

void column_resize(struct column_builder *column, size_t side, size_t capacity);

/* After the last row: fails if the column has both 95% and a bare 95, which is 100 times more, or
 * true or false among numbers outside 0 to 1, where `fail` would count as a time of 0. */
bool column_check_notations(const struct column_builder *column,
                            const struct row_cursor sides[SIDE_COUNT], struct error *error);

/* Hands one side's values over to a new column of the table. */
void column_move(struct column_builder *column, struct row_cursor *to, struct table *table);

void column_release(struct column_builder *column);

#endif
