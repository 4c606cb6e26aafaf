/* Absolute limits: `min`, `max` and `max_distance`. */
#ifndef STOCHGATE_GATE_CHECKS_LIMIT_H
#define STOCHGATE_GATE_CHECKS_LIMIT_H

#include "gate/samples/build_samples.h"

/* Adds a finding if a limit is set. The candidate must have values. */
void limit_measure(struct work *work, const struct samples *samples);

/* Adds the finding for `min` and `max` from an outcome as one_sample_test() gives it. */
struct finding *limit_add(struct work *work, const struct outcome *outcome, struct side candidate);

void limit_measure_distance(struct work *work, const struct samples *samples,
                            const struct comparison *comparison);

/* Whether a value is outside a limit check's limits. */
bool limit_is_broken(const struct threshold *threshold, double value);

#endif
