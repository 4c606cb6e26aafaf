/* The slices to which the policy gives a tolerance or an `ignore` of their own. That holds for
 * their rows inside other checks too, such as that of all rows. */
#ifndef STOCHGATE_GATE_PLAN_OWN_TERMS_H
#define STOCHGATE_GATE_PLAN_OWN_TERMS_H

#include "gate/plan/bound_metric.h"
#include "stats/comparison/comparison.h"

/* Why a row is left out of a check. */
enum row_excuse {
    EXCUSE_IGNORED,   /* of every check of the metric */
    EXCUSE_TOLERATED, /* of the comparisons with the baseline; limits still count it */
    EXCUSE_COUNT,
};

/* What one metric is allowed in one slice. */
struct slice_terms {
    bool is_own[EXCUSE_COUNT]; /* whether an item of `slices` set `ignore`, or a tolerance */
    bool ignore;
    struct tolerance fail, warn; /* infinite where they are off */
    double size; /* of the baseline's mean, for a share to be compared with an amount */
};

/* One metric's terms in the slices of one slicing, by key; NULL if none has any of its own. The
 * caller frees them. */
struct slice_terms *terms_of_slicing(const struct bound_metric *bound, const struct policy *policy,
                                     const struct grouping *grouping,
                                     const struct slicing *slicing);

struct slice_terms terms_of_slice(const struct bound_metric *bound, const struct policy *policy,
                                  const struct slice *slice);

/* Whether the rows of a slice with the terms `own` are excused from a check with `other`. */
bool terms_excuse(const struct slice_terms *own, const struct slice_terms *other,
                  enum row_excuse excuse);

#endif
