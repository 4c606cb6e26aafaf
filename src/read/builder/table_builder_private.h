/* The inside of a table builder, for its own files and the fast paths. */
#ifndef STOCHGATE_READ_BUILDER_TABLE_BUILDER_PRIVATE_H
#define STOCHGATE_READ_BUILDER_TABLE_BUILDER_PRIVATE_H

#include "read/builder/field.h"

/* What is known so far of whether a column is a metric. */
struct discovery {
    bool undecided;  /* no format or setting has said what the column is, so its cells will */
    bool sole_use;   /* its cells are read for nothing else */
    bool identifier; /* by name_is_identifier() */
    size_t numbers, booleans, texts;
    struct error *first_fault; /* to report if the column proves to be a metric; else NULL */
};

/* The ways in which a column's numbers have been written. Some mixtures are refused. */
struct notations {
    bool has_bare_numbers, has_mixed_units;
    struct place first_percent; /* `file` is NULL if no cell has a percent sign */
    struct place first_truth;   /* the same, for true and false */
    size_t large_percents;      /* over 100% */
};

/* One column while it is read. */
struct column_builder {
    struct field field; /* must come first, for column_of() */
    bool declared;      /* as a metric, by a format */
    size_t last_file;   /* the number of the last file that named it */
    double scale;       /* from the unit of the values put to the column's */
    struct notations notations;
    struct discovery discovery;
    struct column form;                 /* role, direction, unit and the like, for both sides */
    struct column kept[SIDE_COUNT];     /* types and values */
    struct column *glimpse[SIDE_COUNT]; /* in each table's glimpse, or NULL */
    bool only_glimpsed; /* its field is wanted, but it is not in the builder's list of those */
    struct label_cache *label_cache; /* made by the fast paths; else NULL */
};

static inline struct column_builder *column_of(struct field *field)
{
    return (struct column_builder *)field;
}

/* Whether it has proved to be an identifier that nothing reads, so its cells need no parsing. */
static inline bool column_is_skipped(const struct column_builder *column, size_t side)
{
    enum { ENOUGH_NUMBERS = 1000 };
    const struct discovery *seen = &column->discovery;
    return seen->sole_use && seen->identifier && seen->numbers > ENOUGH_NUMBERS &&
           !column->kept[side].numbers;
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

/* COLUMN=VALUE, or COLUMN!=VALUE. */
struct row_condition {
    const char *column, *value;
    bool negated;
    struct field *field; /* NULL until the input has the column */
};

/* A zeroed filter takes every row. */
struct row_filter {
    bool redacted; /* as in struct table */
    struct row_condition *filters;
    size_t filter_count;
    struct row_condition sides[SIDE_COUNT]; /* `column` is NULL if nothing splits */
    bool sides_named;                       /* else their values are the first two seen */
    size_t filtered, unsided; /* rows left out by --where, and for being of neither side */
    struct buffer scratch, composed;
};

struct column_list {
    struct column_builder **items;
    size_t count;
};

/* A name that was asked for, and the column whose text may hold it. */
struct inner_key {
    struct field *holder;
    const char *name, *path;
    struct field *target; /* NULL until there is a column of that name */
};

/* The file being read. */
struct builder_file {
    const char *label; /* its value in the column `file` */
    size_t rows;
    bool is_plain, discovers, has_file_column;
};

struct table_builder {
    const struct request *request;
    struct table *tables[SIDE_COUNT]; /* the second is NULL unless the builder splits */
    struct row_cursor cursors[SIDE_COUNT];
    struct row_filter filter;
    struct error *error;
    bool failed;

    /* The request's columns, by name, and by each name that might hold them as inner keys. */
    struct multimap requested;
    struct multimap all_by_name; /* positions in `all` */
    struct dictionary names;
    struct column_list by_name; /* by code in `names`; two spellings may share a column */
    struct column_list all, wanted, glimpsed;
    struct field *file_field;      /* NULL unless `file` is needed */
    struct column_builder ignored; /* stands for every column past the limit */
    struct table_defaults defaults;

    struct inner_key *inner_keys;
    size_t inner_key_count;
    inner_key_reader *read_inner_key;

    size_t file_count;
    struct builder_file file;

    size_t observed_side; /* SIDE_COUNT if none */
    struct field **observed_fields;
    struct cell *observed_cells;
    struct dictionary notes;
    struct arena arena;
};

/* Makes the reading fail, for a column past the limit that would have been looked at. */
void builder_refuse_column(struct table_builder *builder);

static inline bool builder_splits_by(const struct table_builder *builder, const char *name)
{
    return builder->filter.sides->column && name_same(builder->filter.sides->column, name);
}

/* For `table.glimpse`, in glimpse.c: offers it a new column, and each row while it has columns.
 * `side` is SIDE_COUNT for a row that was left out. */
void glimpse_watch(struct table_builder *builder, struct column_builder *column);
void glimpse_row(struct table_builder *builder, size_t side);

/* In inner_keys.c: lists a requested name under each of its possible holders, offers a new column
 * as a holder, and fills the row's cells from their holders. */
void inner_keys_index(struct multimap *requested, const char *name, size_t position);
void inner_keys_bind(struct table_builder *builder, struct field *holder);
void inner_keys_fill(struct table_builder *builder);

/* Ties the field to the conditions that name it, and says whether there are any. */
bool row_filter_bind(struct row_filter *filter, struct field *field);

/* Sets `*side` for the current row, or SIDE_COUNT to leave it out. It stays 0 if nothing splits. */
bool row_filter_choose(struct table_builder *builder, size_t line, size_t *side);

/* After the last row: fails if a column is unknown or a side is empty, and else notes what was
 * left out. */
bool row_filter_conclude(const struct table_builder *builder);

#endif
