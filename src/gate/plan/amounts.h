/* A policy's amounts and limits in one metric's own unit. */
#ifndef STOCHGATE_GATE_PLAN_AMOUNTS_H
#define STOCHGATE_GATE_PLAN_AMOUNTS_H

#include "gate/plan/bound_metric.h"
#include "stats/comparison/comparison.h"

/* Whether the settings can apply to the metric's data. What follows assumes that they can. */
bool amounts_fit(const struct settings *settings, const struct bound_metric *bound,
                 const struct grouping *grouping, struct error *error);

/* The first setting that n, mean and sd cannot serve, or SETTING_COUNT if there is none. */
enum setting setting_that_needs_values(const struct settings *settings);

struct tolerance amounts_tolerance(const struct amount *amount, const struct bound_metric *bound);

/* What the tests are run at: `fail`, or `warn` where `fail` is off. */
struct tolerance amounts_fail(const struct settings *settings, const struct bound_metric *bound);

/* Half of `fail` unless it is set. */
struct tolerance amounts_warn(const struct settings *settings, const struct bound_metric *bound);

/* NaN if the limit is not set. */
double amounts_limit(const struct limit *limit, const struct bound_metric *bound);

#endif
