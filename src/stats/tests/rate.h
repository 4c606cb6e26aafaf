/* Rates: the share of values that are 1. */
#ifndef STOCHGATE_STATS_TESTS_RATE_H
#define STOCHGATE_STATS_TESTS_RATE_H

#include "stats/comparison/comparison.h"

/* For independent sides or pairs. A value between 0 and 1 counts as that much of a success, which
 * overstates the noise. */
void rate_compare(struct outcome *outcome, const struct comparison *comparison);

#endif
