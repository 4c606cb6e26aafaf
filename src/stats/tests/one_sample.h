/* One side's statistic against a fixed value. */
#ifndef STOCHGATE_STATS_TESTS_ONE_SAMPLE_H
#define STOCHGATE_STATS_TESTS_ONE_SAMPLE_H

#include "stats/comparison/comparison.h"

struct one_sample {
    const struct sample *rows;  /* the statistic is that of all these */
    const struct sample *units; /* the same by id or cluster, to measure its noise; or NULL */
    bool clustered; /* the units hold the statistic itself; else they are means of repeats */
    struct question question; /* not STAT_AUTO */
    double min, max;          /* NaN if there is none */
    struct precision precision;
};

/* An absolute outcome whose estimate is the statistic itself. p_beyond is for the claim that it
 * lies below `min` or above `max`. With under two values, or units, it has METHOD_NONE and no
 * interval. */
struct outcome one_sample_test(const struct one_sample *limits);

/* Sets p_beyond and the statistic at each limit that there is, by any test. */
void one_sample_test_limits(struct outcome *outcome, const struct one_sample *limits,
                            struct claim_test test);

/* As one_sample_test(), for a KS distance against a maximum. The noise is that of two samples of
 * the comparison's sizes. */
struct outcome one_sample_test_distance(const struct comparison *comparison, double max,
                                        double distance);

#endif
