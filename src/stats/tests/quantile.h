/* One quantile, by order statistics. */
#ifndef STOCHGATE_STATS_TESTS_QUANTILE_H
#define STOCHGATE_STATS_TESTS_QUANTILE_H

#include "stats/comparison/comparison.h"

/* The fewest values that bound the quantile on both sides at a one-sided `level`. */
size_t quantile_least_count(double quantile, double level);

/* Pairs are taken as independent sides, which overstates the noise. */
void quantile_compare(struct outcome *outcome, const struct comparison *comparison);

#endif
