/* Failed runs in the baseline. Those of the candidate are a limit like any other. */
#ifndef STOCHGATE_GATE_CHECKS_FAILED_RUNS_H
#define STOCHGATE_GATE_CHECKS_FAILED_RUNS_H

#include "gate/result/result.h"

/* A baseline whose runs failed holds only the survivors, so it gets a check, by `missing_values`,
 * unless the policy names the column and its `min` allows as many. `baseline` may be NULL. */
void failed_runs_judge_baseline(const struct table *baseline, const struct policy *policy,
                                struct result *result);

#endif
