/* A score, and its draws: the values that it takes in the resamples of a Bayesian bootstrap. */
#ifndef STOCHGATE_STATS_SCORES_DRAWS_H
#define STOCHGATE_STATS_SCORES_DRAWS_H

#include "stats/scores/formula.h"
#include "stats/tests/one_sample.h"

/* Only their mean, spread and skewness are used, so this is no floor under a p-value. */
enum { DRAW_COUNT = 1000 };

struct draws {
    enum formula_kind kind;
    double value; /* NaN if the score is undefined */
    size_t unit_count;
    double effective_count; /* fewer, where the units differ in size */

    /* By direction: the draws with an imagined row that lowers the score, for lower bounds, and
     * with one that raises it. NULL if none were made. */
    double *leaning[2];
};

/* The class of a mix whose share changed most. */
struct changed_class {
    size_t code;
    struct pair shares;
};

struct drawing {
    struct draws sides[SCORED_SIDES];
    struct changed_class most_changed;
};

/* Overwrites the rows. Draws are made if `resample` is set, for each side whose score is defined
 * and that has two units or more. If the sides are paired, their draws of one index share their
 * weights. */
struct drawing drawing_make(struct scored *scored, bool resample, uint64_t seed);
void drawing_release(struct drawing *drawing);

/* Tests and intervals, in inference.c. Without draws, each gives only the estimate. */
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
