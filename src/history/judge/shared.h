/* What the series of one run have in common, as when a runner is slow. */
#ifndef STOCHGATE_HISTORY_JUDGE_SHARED_H
#define STOCHGATE_HISTORY_JUDGE_SHARED_H

#include "history/judge/track.h"

struct tracks {
    struct track **items;
    size_t count;
};

/* Sets the loadings of logarithmic tracks, and takes each run's shift out of their `adjusted`.
 * `shifts` gets that shift for each run, or NaN if the run has too few of them. Returns the number
 * of tracks that follow it; if that is 0, nothing was changed. */
size_t shared_take_out(struct tracks tracks, double *shifts);

#endif
