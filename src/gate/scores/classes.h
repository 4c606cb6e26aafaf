/* What the labels of a column stand for. 1, 1.0, true and yes are one class. */
#ifndef STOCHGATE_GATE_SCORES_CLASSES_H
#define STOCHGATE_GATE_SCORES_CLASSES_H

#include "table/table.h"

/* One distinct text of a column. */
struct column_text {
    const char *name; /* as written; NULL if it means that there is no value */
    double number;    /* NaN unless it is a number or a boolean */
};

struct vocabulary {
    const struct column *column;
    struct column_text *values; /* by the column's codes */
    bool has_text, has_fraction;
    bool within_0_to_1; /* no number is outside 0 to 1 */
};

struct column_text column_text_read(const char *text);

/* The column must be kept as labels. The caller frees `values`. */
struct vocabulary vocabulary_read(const struct column *column);

/* NULL if the row has no value. */
const struct column_text *vocabulary_text(const struct vocabulary *vocabulary, size_t row);

/* Numbered alike for every column that is added. A zeroed list is empty. */
struct classes {
    struct dictionary keys;
    struct column_text *items;
    size_t count;
};

uint32_t classes_add(struct classes *classes, struct column_text value);

/* NO_CODE if it is not among them. */
uint32_t classes_find(const struct classes *classes, struct column_text value);

/* Each row's class, or NO_CODE. The caller frees the list. */
uint32_t *classes_add_rows(struct classes *classes, const struct vocabulary *vocabulary,
                           size_t row_count);

/* Puts the items in an order that the rows' order cannot change, and gives each old number's new
 * one, which the caller frees. Nothing can be added or found afterwards. */
uint32_t *classes_sort(struct classes *classes);

void classes_release(struct classes *classes);

#endif
