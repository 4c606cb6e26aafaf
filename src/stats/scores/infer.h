/* Tests and intervals from a score's draws. Without draws, each gives only the estimate. */
#ifndef STOCHGATE_STATS_SCORES_INFER_H
#define STOCHGATE_STATS_SCORES_INFER_H

#include "stats/scores/draws.h"
#include "stats/tests/one_sample.h"

struct draws_pair {
    const struct draws *baseline, *candidate;
    bool paired;
};

/* Of the comparison, only the direction, the tolerances and the precision are read. */
struct outcome draws_compare(struct draws_pair sides, const struct comparison *comparison);

/* As one_sample_test(). Of `limits`, only the minimum, the maximum and the precision are read. */
struct outcome draws_test_limits(const struct draws *draws, const struct one_sample *limits);

/* A rough standard error. There must be draws. */
double draws_error(const struct draws *draws);

#endif
