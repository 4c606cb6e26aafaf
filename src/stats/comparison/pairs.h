/* Putting paired values in an order that does not depend on the order of their rows. */
#ifndef STOCHGATE_STATS_COMPARISON_PAIRS_H
#define STOCHGATE_STATS_COMPARISON_PAIRS_H

#include "stats/comparison/comparison.h"

/* By baseline and then by candidate, in place. No value may be NaN, and the count is below 2^32. */
void pairs_sort(struct pair *pairs, size_t count);

#endif
