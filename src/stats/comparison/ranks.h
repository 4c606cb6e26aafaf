/* Two sides as a rank method sees them for one claim: the baseline moved by the claimed change, and
 * both mirrored if the claim is a fall. Every rank method then only asks whether the candidate is
 * higher. */
#ifndef STOCHGATE_STATS_COMPARISON_RANKS_H
#define STOCHGATE_STATS_COMPARISON_RANKS_H

#include "stats/comparison/comparison.h"

/* The spacing of values that were rounded, such as whole milliseconds. `step` is 0 for none. */
struct rounding_grid {
    double origin, step;
};

struct ranks {
    const struct sample *baseline, *candidate;
    const struct outcome *outcome; /* for its scale */
    struct claim claim;

    /* A moved value goes on to the next grid point. Else 10 moved to 10.5 would rank below every
     * 11, though half of what rounds to 11 is within the tolerance. */
    struct rounding_grid grid;
};

/* The grid that both sides share, if rounding to it could matter. */
struct rounding_grid grid_find(const struct sample *baseline, const struct sample *candidate);

/* The value of rank `index`, from 0, after any moving and mirroring. */
double ranks_baseline(const struct ranks *ranks, size_t index);
double ranks_candidate(const struct ranks *ranks, size_t index);

/* How many candidate values are at most `value`, given that it is between `least` and `most`. */
size_t ranks_candidates_up_to(const struct ranks *ranks, double value, size_t least, size_t most);

/* The change from a baseline value to a candidate value, by their ranks. */
double ranks_change(const struct ranks *ranks, size_t baseline_index, size_t candidate_index);

/* The bound to report where the data give none: the lower one for a claim of a rise, else the
 * upper. */
double ranks_no_bound(const struct ranks *ranks);

#endif
