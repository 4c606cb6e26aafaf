/* Where the keys `cases` and `repeats` apply. They cascade, so they may reach a metric that cannot
 * use them; that one is judged as without them, and a note says so. */
#ifndef STOCHGATE_GATE_PLAN_REPEAT_KEYS_H
#define STOCHGATE_GATE_PLAN_REPEAT_KEYS_H

#include "gate/plan/bound_metric.h"

/* Refuses a key that none of the metrics could use. */
bool repeat_keys_fit(const struct settings *settings, const struct bound_metric *bound,
                     const struct bound_metrics *metrics, const struct grouping *grouping,
                     struct error *error);

/* Whether each row of the metric is 0 or 1, so that `repeats` can be all or any. */
bool repeats_can_reduce(const struct bound_metric *bound);

/* Why `cases: fixed` could not apply to paired cases, as a clause; NULL if it could. */
const char *fixed_cases_obstacle(const struct settings *settings, const struct bound_metric *bound,
                                 const struct grouping *grouping);

#endif
