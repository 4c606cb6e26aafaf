/* `max_gap`: the largest difference between the groups of a column, in the candidate. */
#ifndef STOCHGATE_GATE_CHECKS_GAP_H
#define STOCHGATE_GATE_CHECKS_GAP_H

#include "gate/samples/finding.h"

/* Numbers the groups of a metric that has a gap, and refuses a gap that could not be judged. */
bool gap_bind(struct bound_metric *bound, const struct grouping *grouping, struct error *error);

/* Whether the task has a gap. A slice of the gap's own column has none. */
bool gap_applies(const struct task *task);

/* Adds the gap, and a finding for any groups that it leaves out. The candidate must have values. */
void gap_measure(struct work *work);

#endif
