/* The permutation test of the mean. */
#ifndef STOCHGATE_STATS_TESTS_PERMUTATION_H
#define STOCHGATE_STATS_TESTS_PERMUTATION_H

#include "stats/comparison/comparison.h"

/* `weight` values that are, or stand near, `value`. */
struct weighted_value {
    double value, weight;
};

struct permutation {
    const struct outcome *outcome; /* for its scale */
    const struct sample *baseline, *candidate;
    const struct pair *pairs;      /* NULL if the sides are independent; else one side must vary */
    struct weighted_value *values; /* made on first use: the baseline's, then the candidate's */
    size_t baseline_count, value_count;
};

/* For a `struct claim_test`. The state is a permutation with its first four fields set. */
struct claim_result permutation_test_claim(void *state, struct claim claim);

void permutation_release(struct permutation *permutation);

#endif
