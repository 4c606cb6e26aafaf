/* The metrics to gate, each bound to its columns on the two sides. */
#ifndef STOCHGATE_GATE_PLAN_BOUND_METRIC_H
#define STOCHGATE_GATE_PLAN_BOUND_METRIC_H

#include "gate/result/result.h"
#include "gate/scores/scoring.h"

struct metric_side {
    const struct column *column;     /* NULL if this side lacks it */
    const struct column *count, *sd; /* NULL unless each row is a summary */
    double factor;                   /* turns its numbers into the metric's unit */
    size_t values, missing;          /* over all rows */
    double least, greatest;
    uint32_t not_binary; /* the first row that is neither 0 nor 1, or NO_ROW */
};

struct bound_metric {
    const struct metric *metric;
    struct metric_side sides[SIDE_COUNT];
    struct scoring *scoring;   /* holds the columns of a score; NULL for a plain metric */
    struct group_index groups; /* of its `max_gap`, in the candidate */
    const char *unit;          /* the baseline's, if both sides declare one */
    enum better better;
    enum exactness exactness;
    bool rate;    /* every value is 0 or 1, or it is a resampled score from 0 to 1 */
    bool success; /* the policy does not name it, and every value must be true */
};

struct bound_metrics {
    struct bound_metric *items;
    size_t count;
};

/* The policy's metrics, or the input's own if it names none. Notes and skipped columns go to the
 * result. Release the metrics whatever the outcome. */
bool bound_metrics_find(struct bound_metrics *metrics, const struct policy *policy,
                        const struct grouping *grouping, struct check_kinds kinds,
                        struct result *result, struct error *error);
void bound_metrics_release(struct bound_metrics *metrics);

static inline bool bound_metric_is_summary(const struct bound_metric *bound)
{
    return bound->sides[BASELINE].count || bound->sides[CANDIDATE].count;
}

/* The settings for one slice. */
struct settings bound_metric_settings(const struct bound_metric *bound, const struct policy *policy,
                                      const struct slice *slice);

#endif
