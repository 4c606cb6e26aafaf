/* How far noise may move any of many series, learnt from how far it moved them in the past. */
#ifndef STOCHGATE_HISTORY_JUDGE_BAND_H
#define STOCHGATE_HISTORY_JUDGE_BAND_H

#include "history/judge/shared.h"

/* Of several runs of the candidate, how many must be beyond the band: three in four. */
size_t band_runs_needed(size_t runs);

/* Each sets the `scale`, `band` and `reach` of tracks that are fitted and have FEWEST_RUNS. The
 * two together raise a false alarm in at most `alpha` of runs. */
void band_set_own(struct tracks tracks, double alpha);
void band_set_shared(struct tracks tracks, double alpha);

#endif
