/* A column as a format sees it: the place for its cell in the current row. Formats get fields from
 * the builder, and fill them with the field_put functions. */
#ifndef STOCHGATE_READ_BUILDER_FIELD_H
#define STOCHGATE_READ_BUILDER_FIELD_H

#include "read/builder/cell_text.h"

struct field {
    /* The builder sets these. */
    const char *name;
    bool wanted;   /* if not, its cells are ignored and a format may skip the work of making them */
    unsigned keep; /* KEEP_NUMBERS, KEEP_LABELS, both or neither */
    bool selects;  /* --where or --split-by names it */
    bool observed; /* the request's observer sees it */

    enum decimal_mark mark; /* of the file being read, if its format knows */
    struct cell cell;       /* CELL_ABSENT until it is put */
    bool untyped;           /* the cell is text whose type is yet to be found */
    struct buffer copy;     /* holds the cell's text, unless that is borrowed */
};

/* Text in the cell is borrowed until the row ends. A number or boolean needs no text. */
static inline void field_put(struct field *field, struct cell cell)
{
    field->cell = cell;
    field->untyped = false;
}

/* NaN is a missing value, except for table_not_applicable(). */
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
static inline void field_put_untyped(struct field *field, struct span text)
{
    field->cell.type = CELL_TEXT;
    field->cell.text = text.text;
    field->cell.length = text.length;
    field->untyped = true;
}

/* Whether anything reads the text of an array or object in this column. */
static inline bool field_needs_text(const struct field *field)
{
    return field->observed || field->selects || field->keep & KEEP_LABELS;
}

/* Puts the value at a dotted path of a JSON text, if it has one. False if the text is not JSON. */
typedef bool inner_key_reader(struct field *field, struct span text, const char *path);

/* Like field_put(), but copies the text. */
void field_put_copy(struct field *field, struct cell cell);

/* The cell's text, which is made up for a number or boolean that has none. */
struct span field_text(struct field *field);

#endif
