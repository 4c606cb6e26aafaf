/* Whether neighbouring values depend on each other. */
#ifndef STOCHGATE_STATS_NUMERIC_AUTOCORRELATION_H
#define STOCHGATE_STATS_NUMERIC_AUTOCORRELATION_H

#include <stddef.h>

/* The lag-1 autocorrelation of being above the median, if it is both strong and beyond chance. Else
 * 0, as it is for values that are merely sorted. No value may be NaN. */
double lag_one_autocorrelation(const double *values, size_t count);

#endif
