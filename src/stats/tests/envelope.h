/* Whether the candidate holds too many of the worst values. */
#ifndef STOCHGATE_STATS_TESTS_ENVELOPE_H
#define STOCHGATE_STATS_TESTS_ENVELOPE_H

#include "stats/comparison/comparison.h"

/* The tail that looks worst. */
struct envelope {
    double p; /* one-sided, corrected for the tails tried; NaN if none could have reached `level` */
    enum direction direction;
    double share;            /* of the pooled values that the tail was cut at */
    size_t count, candidate; /* the values in it, and how many of them are the candidate's */
};

/* The baseline is moved by the outcome's `fail` tolerance, in each direction that is worse. */
struct envelope envelope_test(const struct comparison *comparison, const struct outcome *outcome,
                              double level);

#endif
