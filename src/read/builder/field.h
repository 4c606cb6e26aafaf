/* One column while it is read: its cell in the current row, and the values kept so far. Formats
 * get fields from the builder, read `name` and `wanted`, and call the field_put functions. */
#ifndef STOCHGATE_READ_BUILDER_FIELD_H
#define STOCHGATE_READ_BUILDER_FIELD_H

#include "base/memory/buffer.h"
#include "read/builder/cell_text.h"

enum { SIDE_COUNT = 2 };

/* What discovery has learnt of a column that nobody declared. */
struct evidence {
    size_t numbers, booleans, texts;
    struct error *first_fault; /* the error that this is, if the column proves to be a metric */
};

struct field {
    const char *name;
    bool wanted; /* if not, its cells are ignored and a format may skip the work of making them */

    struct cell cell; /* CELL_ABSENT until it is put */
    bool written;     /* the cell is text whose type is yet to be found */
    enum decimal_mark mark;
    struct buffer copy;

    /* The rest is the builder's own. */
    unsigned keep;
    bool selects;       /* --where or --split-by names it */
    bool observed;      /* the observer sees it */
    bool on_trial;      /* discovery is to decide whether it is a metric */
    bool identifier;    /* by its name */
    bool only_on_trial; /* nothing else wants it */
    bool declared;      /* by the format */
    bool has_bare_numbers, has_mixed_units;
    struct place first_percent; /* `file` is NULL if no cell has a percent sign */
    struct place first_truth;   /* the same, for true and false */
    size_t large_percents;      /* over 100% */
    size_t last_file;

    double scale; /* from the declared unit to the column's */
    struct evidence evidence;
    struct label_cache *label_caches[SIDE_COUNT];
    struct column form;             /* role, direction, unit and the like, for both sides */
    struct column kept[SIDE_COUNT]; /* types and values */
};

/* Text in the cell is borrowed until the row ends. A number or boolean needs no text. */
static inline void field_put(struct field *field, struct cell cell)
{
    field->cell = cell;
    field->written = false;
}

/* NaN is a missing value, and table_not_applicable() is what it says. */
static inline void field_put_number(struct field *field, double number)
{
    field_put(field, (struct cell){.type = CELL_NUMBER, .number = number});
}

static inline void field_put_boolean(struct field *field, bool truth)
{
    field_put(field, (struct cell){.type = CELL_BOOLEAN, .number = truth});
}

static inline void field_put_missing(struct field *field)
{
    field_put(field, (struct cell){.type = CELL_MISSING});
}

/* A cell of a text table, which cell_interpret() types. It is borrowed until the row ends. */
static inline void field_put_written(struct field *field, struct span text)
{
    field->cell.type = CELL_TEXT;
    field->cell.text = text.text;
    field->cell.length = text.length;
    field->written = true;
}

/* Whether anything reads the text of an array or object in this column. */
static inline bool field_needs_text(const struct field *field)
{
    return field->observed || field->selects || field->keep & KEEP_LABELS;
}

/* Whether a column named like an identifier has had so many numbers that it is one, and need not be
 * parsed on. */
static inline bool field_is_settled(const struct field *field, size_t side)
{
    enum { NUMBERS_THAT_SETTLE = 1000 };
    return field->only_on_trial && field->identifier &&
           field->evidence.numbers > NUMBERS_THAT_SETTLE && !field->kept[side].numbers;
}

/* Like field_put(), but copies the text. */
void field_put_copy(struct field *field, struct cell cell);

/* The cell's text, which is made up for a number or boolean that has none. */
struct span field_text(struct field *field);

/* A row on its way into a table. */
struct destination {
    size_t side, row;
    size_t capacity; /* of every kept array of the side */
    double unset;    /* the number of a cell that was not put */
    struct place place;
    size_t cells_stored, cells_given; /* in all rows so far */
};

/* Types the cell, and keeps what is needed of it. */
bool field_store(struct field *field, struct destination *to, struct error *error);

void field_resize(struct field *field, size_t side, size_t capacity);

/* Gives the field the arrays that `keep` calls for and that no row has made. */
void field_complete(struct field *field, struct destination *to);

/* After the last row: fails if the column has both 95% and a bare 95, which is 100 times more. */
bool field_check_percents(const struct field *field, const struct destination sides[SIDE_COUNT],
                          struct error *error);

/* After the last row: fails if true or false stands among numbers outside 0 to 1, where `fail`
 * would count as a time of 0. */
bool field_check_truths(const struct field *field, const struct destination sides[SIDE_COUNT],
                        struct error *error);

void field_release(struct field *field);

#endif
