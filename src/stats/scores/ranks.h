/* What each row counts for in a score of ranks. Both take one side's rows, by rising value. */
#ifndef STOCHGATE_STATS_SCORES_RANKS_H
#define STOCHGATE_STATS_SCORES_RANKS_H

#include "stats/scores/formula.h"

/* Replaces each value by the row's placement. A tie counts as half. */
void ranks_set_placements(struct scored_row *rows, size_t count);

/* Replaces each value by the row's credit, and sets the rows to imagine. The credits are NaN unless
 * there are rows of both classes. */
void ranks_set_credits(struct scored_row *rows, size_t count, struct terms extremes[2]);

#endif
