/* The permutation test of the mean. */
#ifndef STOCHGATE_STATS_TESTS_PERMUTATION_H
#define STOCHGATE_STATS_TESTS_PERMUTATION_H

#include "stats/comparison/comparison.h"

/* `weight` values that are, or stand near, `value`. */
struct point {
    double value, weight;
};

struct permutation {
    const struct outcome *outcome; /* for its scale */
    const struct sample *baseline, *candidate;
    struct point *points; /* the baseline's, then the candidate's; made when first needed */
    size_t baseline_points, point_count;
};

/* As a `struct test` whose state is a permutation with its first three fields set. */
struct evidence permutation_weigh(void *state, struct claim claim);

/* A rough standard error of the change, for outcome_invert(). */
double permutation_step(const struct permutation *permutation);

void permutation_release(struct permutation *permutation);

#endif
