/* Whether values that were taken one after another are alike. */
#ifndef STOCHGATE_STATS_NUMERIC_NEIGHBOURS_H
#define STOCHGATE_STATS_NUMERIC_NEIGHBOURS_H

#include "stats/numeric/sample.h"

/* The correlation of each value's rank with the next one's, and the values that it rests on. */
struct likeness {
    double correlation, count;
};

/* `values` are in the order taken, and are ranked among those of `sorted`. The correlation is NaN
 * if they are constant or nearly sorted, since their order then says nothing of when. */
struct likeness neighbours_measure(const double *values, size_t count, const struct sample *sorted);

/* Whether the baseline's neighbours are plainly not alike. If the candidate's then are, that is a
 * change, not noise. */
bool neighbours_are_cleared(struct likeness baseline);

/* The two sides' correlation together, in standard errors. It is 0 if the baseline is cleared, and
 * otherwise NaN if either's is. */
double neighbours_evidence(struct likeness baseline, struct likeness candidate);

#endif
