/* Means by Student's t: Welch's test, and its paired form. */
#ifndef STOCHGATE_STATS_TESTS_STUDENT_H
#define STOCHGATE_STATS_TESTS_STUDENT_H

#include "stats/comparison/comparison.h"

/* The candidate's mean against the moved baseline's. */
struct contrast {
    const struct outcome *outcome;
    const struct comparison *comparison;
    double change;                          /* of the means, on the outcome's scale */
    double baseline_error, candidate_error; /* standard errors of the two means */

    /* For pairs: the slope of the differences regressed on the baseline, and the standard error of
     * the residuals. Kept apart, they give the error at any tolerance without cancellation. */
    double slope, residual_error;
    double least_p; /* 2^-k, if only k pairs changed and those are at most half; else 0 */
};

/* The contrast borrows both arguments. */
struct contrast contrast_make(const struct outcome *outcome, const struct comparison *comparison);

/* The difference from the baseline moved by `change`, in standard errors. */
double contrast_statistic(const struct contrast *contrast, double change);
double contrast_degrees(const struct contrast *contrast, double change);

/* The standard error of the estimate, on the outcome's scale. */
double contrast_error(const struct contrast *contrast);

struct noise contrast_noise(const struct contrast *contrast);

/* Whether there is no noise to measure the change against. */
bool contrast_is_constant(const struct contrast *contrast);

/* The t-test, for a `struct claim_test` whose state is the contrast. */
struct claim_result contrast_test_claim(void *state, struct claim claim);

#endif
