/* What a rule can learn from one cell, or two. */
#ifndef STOCHGATE_GATE_RULES_VALUE_H
#define STOCHGATE_GATE_RULES_VALUE_H

#include "base/text/pattern.h"
#include "policy/rule.h"
#include "table/request.h"

/* An empty JSON string is missing, as an empty cell of a table is. */
bool value_is_missing(const struct cell *cell);

/* Whether it is missing because the reply that should hold it does not parse. */
static inline bool value_is_unparsed(const struct cell *cell)
{
    return cell->text == CELL_NOT_JSON;
}

bool value_has_type(const struct cell *cell, enum value_type type);

struct numeric {
    double number;    /* NaN if the cell holds none */
    const char *unit; /* as written after it, or NULL */
};

/* Of a number, a boolean, or text that reads as either. */
struct numeric value_numeric(const struct cell *cell);

/* Of the numbers in a JSON array or object, or else value_numeric(). */
double value_sum(const struct cell *cell);

/* Characters, or the items of a JSON array or object. */
size_t value_length(const struct cell *cell);

bool value_contains(const struct cell *cell, const struct cell *part);
bool value_same_text(const struct cell *left, const struct cell *right);

/* How far a number may stray from `reference`, with room for rounding; 0 if there is no `within`.
 */
double value_tolerance(const struct amount *within, double reference);

/* Numbers by value, JSON by structure, and all else as written. */
bool value_equals(const struct cell *cell, const struct cell *reference,
                  const struct amount *within);

/* Whether it is true, no, pass or the like, even in a JSON string. */
bool value_is_truth(const struct cell *cell);

/* The strings in an array or object are also searched unescaped. */
enum search_outcome value_search(const struct cell *cell, struct pattern *pattern);

/* Whether the cell is an array, and this is among its items. */
bool value_has_item(const struct cell *cell, const struct cell *item);

/* Whether it is an array with an item that passes the test. Only a string item has text. */
bool value_any_item(const struct cell *cell, bool (*test)(const struct cell *item, void *context),
                    void *context);

#endif
