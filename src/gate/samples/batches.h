/* Batches of neighbouring values, which stand in for clusters where none are named. */
#ifndef STOCHGATE_GATE_SAMPLES_BATCHES_H
#define STOCHGATE_GATE_SAMPLES_BATCHES_H

#include "gate/samples/finding.h"

/* Whether the neighbours among the work's values are alike, and if so how to cut them up. */
struct batching batches_choose(const struct work *work);

/* Compares the sides by each batch's `comparison.shown`, which must be set. What is shown is that
 * statistic of all the values. The work must have batches. */
struct outcome batches_compare(const struct work *work, struct comparison comparison);

#endif
