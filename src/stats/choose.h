/* Chooses the method for a comparison, and runs it. */
#ifndef STOCHGATE_STATS_CHOOSE_H
#define STOCHGATE_STATS_CHOOSE_H

#include "stats/comparison/comparison.h"

/* The statistic that a tested comparison shows. It never depends on the candidate's values. */
struct question choose_statistic(const struct comparison *comparison);

/* A side that has only its summary allows the mean, by t, and the sd. */
struct outcome choose_and_compare(const struct comparison *comparison);

/* The change as observed, with no test and no interval. One value a side is enough. */
struct outcome choose_and_observe(const struct comparison *comparison);

#endif
