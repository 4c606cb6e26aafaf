/* Every metric on every slice, counted and vetted before any is measured. The number of tests
 * decides how closely each must work, and a measurement can then no longer fail. */
#ifndef STOCHGATE_GATE_PLAN_PLAN_H
#define STOCHGATE_GATE_PLAN_PLAN_H

#include "gate/plan/bound_metric.h"
#include "stats/comparison/comparison.h"

/* One side of a task. */
struct row_counts {
    uint32_t rows;            /* in the slice, whatever they are about */
    uint32_t values, missing; /* of the metric, warm-ups included */
    uint32_t first_missing;   /* a row, if `missing` is not 0 */
};

struct task {
    const struct bound_metric *bound;
    const struct slice *slice;
    uint32_t key; /* of the slice in its slicing */
    struct row_counts sides[SIDE_COUNT];
};

struct tasks {
    struct task *items;
    size_t count;
};

struct plan {
    const struct policy *policy;
    struct grouping grouping;
    struct bound_metrics metrics;
    struct tasks *tasks; /* by slicing; those that the policy ignores are left out */
    size_t ignored_count;
    struct precision precision;
};

/* The design and the metrics must be set. */
bool plan_tasks(struct plan *plan, struct error *error);

bool task_is_judged_as_observed(const struct task *task, const struct settings *settings);
void plan_release(struct plan *plan);

#endif
