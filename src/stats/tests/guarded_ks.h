/* Comparing heavy-tailed data: KS with its two guards, and the statistic to show for it. */
#ifndef STOCHGATE_STATS_TESTS_GUARDED_KS_H
#define STOCHGATE_STATS_TESTS_GUARDED_KS_H

#include "stats/comparison/comparison.h"

/* Whether KS can reach `level` at these sizes. */
bool guarded_ks_can_reach(const struct comparison *comparison, double level);

/* Guarded, unless the comparison pins METHOD_KS. Pairs are taken as independent sides. */
void guarded_ks_compare(struct outcome *outcome, const struct comparison *comparison);

/* KS alone, but minding the grid of rounded values. */
void guarded_ks_compare_ranks(struct outcome *outcome, const struct comparison *comparison);

#endif
