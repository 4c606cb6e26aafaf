/* Every metric on every slice, counted and vetted before any is measured. The number of tests sets
 * the precision that each needs, and no error can arise while measuring. */
#ifndef STOCHGATE_GATE_PLAN_PLAN_H
#define STOCHGATE_GATE_PLAN_PLAN_H

#include "gate/plan/own_terms.h"

/* One side of a task. */
struct row_counts {
    uint32_t rows;            /* in the slice, whatever they are about */
    uint32_t values, missing; /* of the metric, warm-ups included */
    uint32_t first_missing;   /* a row, if `missing` is not 0 */
    uint32_t rows_before;     /* in the earlier slices of its slicing */
};

/* One metric in one slice. */
struct task {
    const struct bound_metric *bound;
    const struct slice *slice;
    struct row_counts sides[SIDE_COUNT];
    bool lacks_tolerated_rows; /* those of slices with a wider tolerance are left out */
};

struct tasks {
    struct task *items;
    size_t count;
};

struct plan {
    const struct policy *policy;
    const struct rule_set *rules; /* set only while the gate judges */
    struct check_kinds kinds;
    struct grouping grouping;
    struct bound_metrics metrics;
    struct tasks *tasks;        /* by slicing; those that the policy ignores are left out */
    struct slice_terms **terms; /* see plan_terms() */
    size_t ignored_count;
    size_t test_count; /* the most tests that the tasks can run */
    struct precision precision;
};

/* The kinds, the grouping and the metrics must be set. */
bool plan_tasks(struct plan *plan, struct error *error);

/* What terms_of_slicing() gave for one of the plan's metrics and slicings. */
const struct slice_terms *plan_terms(const struct plan *plan, const struct bound_metric *bound,
                                     const struct slicing *slicing);

/* Whether both sides have values that are to be compared. */
bool task_is_compared(const struct task *task);

bool task_is_judged_as_observed(const struct task *task, const struct settings *settings);
void plan_release(struct plan *plan);

#endif
