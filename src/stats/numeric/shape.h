/* The shape of the noise, from which a test is chosen, and whether neighbouring values share it. */
#ifndef STOCHGATE_STATS_NUMERIC_SHAPE_H
#define STOCHGATE_STATS_NUMERIC_SHAPE_H

#include "stats/numeric/sample.h"

struct shape {
    double l_skewness; /* 0 if symmetric; 0.33 for the exponential */
    double l_kurtosis; /* 0.12 for the normal */
    double sd_ratio;   /* the sd over the shortest interval that holds half; 0.74 for the normal */
    bool tied;         /* half of a side's values are equal */
};

/* Of both sides' residuals about their own medians, pooled. `other` may be NULL. */
struct shape shape_measure(const struct sample *one, const struct sample *other);

/* The lag-1 autocorrelation of being above the median, if it is both strong and beyond chance. Else
 * 0, as it is for values that are merely sorted. No value may be NaN. */
double lag_one_autocorrelation(const double *values, size_t count);

#endif
