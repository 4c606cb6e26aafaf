/* Finding the columns that a policy names, and saying what is there instead. */
#ifndef STOCHGATE_GATE_GROUPING_COLUMNS_H
#define STOCHGATE_GATE_GROUPING_COLUMNS_H

#include "gate/grouping/group_index.h"

/* "baseline" or "candidate". */
const char *side_name(enum side_index side);

/* The path of a table's first file. */
const char *side_path(const struct table *table);

/* Adds the nearest column name, or a list of them, to the error, and gives false. Either table may
 * be NULL. */
bool columns_suggest(const struct table *const tables[SIDE_COUNT], const char *wrong,
                     struct error *error);

/* Checks that each side has all the columns as labels. `key` is the policy key that wants them. */
bool columns_require_labels(const struct table *const tables[SIDE_COUNT], const struct names *names,
                            const char *key, struct place place, struct error *error);

#endif
