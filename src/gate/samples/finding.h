/* Checks that are measured but not yet decided, and the work in hand that measures them. */
#ifndef STOCHGATE_GATE_SAMPLES_FINDING_H
#define STOCHGATE_GATE_SAMPLES_FINDING_H

#include "gate/plan/plan.h"

enum basis {
    BASIS_LITERAL,  /* the status and the message are final */
    BASIS_PROOF,    /* a change or a limit, to be decided by the p-values over all checks */
    BASIS_OBSERVED, /* a change or a limit, to be decided by the estimate alone */
    BASIS_TOO_FEW,  /* a change or a limit that could not be tested */
    BASIS_ALARM,    /* kept, with its status, only if p_beyond is proven over all such checks */
};

/* The alarms of one family are corrected together. */
enum alarm_family { ALARM_TAIL, ALARM_MISSING_VALUES, ALARM_FAMILY_COUNT };

/* What a finding says that one side lacks. */
enum absence {
    ABSENT_NOTHING,
    ABSENT_METRIC,
    ABSENT_SLICE,
    ABSENT_NEW_METRIC,
    ABSENT_NEW_SLICE,
    ABSENT_NAMED_SLICE,
    ABSENT_LABELS,
    ABSENT_VALUES,
    ABSENT_CASES,
    ABSENT_CLUSTERS,
    ABSENT_NEW_CASES,
    ABSENT_ON_BOTH_SIDES,
};

/* How a task's values are cut up, where neighbours are alike. Zeroed, they are not. */
struct batching {
    size_t count;       /* of batches on the smaller side; 0 if the values are tested as they are */
    double correlation; /* of the ranks of neighbours */
    bool is_sure;       /* it is far beyond chance, even among thousands of checks */
};

/* What is made of the repeats of a task's paired cases. Zeroed, they are averaged. */
struct repeating {
    enum repeats_rule rule;
    bool fixed;           /* the test is that of `cases: fixed` */
    bool could_be_fixed;  /* it would be, if that key were set */
    bool rule_unused;     /* `repeats` is set, but the values are not 0 and 1 */
    bool unrepeated;      /* either key is set, but no case is repeated on each side */
    bool uneven;          /* a reduced case has more repeats on one side */
    const char *obstacle; /* why `cases: fixed` is set and does not apply; or NULL */
};

/* Whether a test's n is the number of repeats, and more of them would narrow its interval. */
static inline bool repeating_counts_repeats(struct repeating repeating)
{
    return repeating.fixed && repeating.rule == REPEATS_MEAN;
}

/* What decides a status, beside the check's own numbers. Each p is one-sided. */
struct grounds {
    enum basis basis;
    const struct task *task;
    double p_beyond, p_worse, p_better;
    struct noise noise; /* this and the next are as in struct outcome */
    double log_spread;
    enum alarm_family family;
    enum absence absence;
    bool direction_unknown, spread_grew;
    struct batching batching;
    struct repeating repeating;
    bool rare_failures;  /* its warning level is a doubling of them */
    const char *opening; /* what was found, where the usual words cannot say it; or NULL */
    enum action unsure, too_few;
    size_t min_samples; /* an unsure check with fewer a side has too few */
};

struct finding {
    struct check check;
    struct grounds grounds;
};

/* A zeroed list is empty. */
struct findings {
    struct finding *items;
    size_t count;
    struct arena arena;
    size_t alarms_tried[ALARM_FAMILY_COUNT]; /* kept or not */
};

/* One task while it is measured. */
struct work {
    const struct plan *plan;
    const struct task *task;
    struct settings settings;
    struct rows rows[SIDE_COUNT];
    struct precision precision;
    struct findings *findings;
    const struct samples *samples; /* empty if the candidate has no values */
    struct outcome change; /* for the checks that follow it; holds only if `change_is_tested` */
    bool change_is_tested;
    struct batching batching;
    struct repeating repeating; /* that of `samples` */
};

/* Whether it asks its change's question again, of the statistic that the change does not show. */
static inline bool finding_is_second_look(const struct finding *finding)
{
    return finding->check.kind->follows_change && finding->grounds.basis == BASIS_PROOF;
}

/* Whether the metric is a score that only a bootstrap of whole rows can test. */
static inline bool work_is_resampled(const struct work *work)
{
    return score_is_resampled(work->task->bound->metric->score.kind);
}

/* For a finding about a metric as a whole. It has no rows or samples. */
struct work work_of_all_rows(const struct plan *plan, const struct bound_metric *bound,
                             struct findings *findings);

/* A passing, literal finding about the work's metric and slice, with the threshold's source from
 * `setting`. Its address holds until the next one is added. */
struct finding *work_add_finding(struct work *work, const struct check_kind *kind,
                                 enum setting setting);

/* Copies an outcome's test, values and interval to the check. */
void finding_show(struct finding *finding, const struct outcome *outcome, struct arena *arena);

/* Moves all of `other` to the end of `findings`. */
void findings_adopt(struct findings *findings, struct findings *other);

/* Moves the checks to a result that has none yet, and leaves the findings empty. */
void findings_hand_over(struct findings *findings, struct result *result);

#endif
