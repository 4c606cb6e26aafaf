/* The scores of an Inspect log. Each scorer is a metric, or each key of one whose value is a
 * dictionary. */
#ifndef STOCHGATE_FORMATS_EVALS_INSPECT_SCORES_H
#define STOCHGATE_FORMATS_EVALS_INSPECT_SCORES_H

#include "formats/evals/runs.h"

/* Reads the samples of the reading's document. `put_columns` puts all of a row but its scores. */
bool inspect_scores_read(struct reading *reading, const struct eval_run *run,
                         void (*put_columns)(const struct reading *reading,
                                             const struct eval_run *run,
                                             const struct json *sample));

#endif
