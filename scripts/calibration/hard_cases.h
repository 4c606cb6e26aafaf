/* Data that tidy draws leave out. Each function makes one run of a row of hard_cases.c, whose table
 * says what the row's `parameter` is. */
#ifndef STOCHGATE_HARNESS_HARD_CASES_H
#define STOCHGATE_HARNESS_HARD_CASES_H

#include "study.h"
#include "trial.h"

struct hard_run {
    const struct study_options *study;
    struct trial trial;
    double parameter;
    struct share share; /* a run that is beside the point is not counted in it */
};

typedef void hard_case(struct hard_run *run);

/* In dependence.c. */
hard_case autoregression_alarms, queue_alarms, hyperfine_alarms, burst_is_flagged;

/* In changes.c. */
hard_case doubling_is_flagged, spike_silences, status_contradicts_interval, advice_leaves_unsure;

#endif
