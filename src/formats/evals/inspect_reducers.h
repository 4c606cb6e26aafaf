/* Inspect's reducers, which make one score of a sample's epochs. */
#ifndef STOCHGATE_FORMATS_EVALS_INSPECT_REDUCERS_H
#define STOCHGATE_FORMATS_EVALS_INSPECT_REDUCERS_H

#include "formats/evals/runs.h"

#define REDUCER_COLUMN "reducer"
#define MEAN_REDUCER "mean"

/* The log's reducers. The first stands for a scorer's bare name: the mean if the log has it. The
 * caller releases the list. */
struct names reducers_list(const struct json *log);

/* The log's list of each sample's reduced scores, or NULL. */
const struct json *reducers_reductions(const struct json *log);

/* Reduces an array of numbers as the built-in reducer of this name does at its defaults. NaN if the
 * reducer is unknown, or the epochs are too few. */
double reducers_apply(const char *name, const json_t *epochs);

/* Puts the score that reducers_resolve() gives the row in place of its epoch's own. */
void reducers_put(struct table_builder *builder, const struct field *metric, double reduced);

/* For reconcile(). Sides whose reducers differ keep their epochs' own scores, with a warning. */
void reducers_resolve(const struct sides *sides);

#endif
