/* The shape of the noise, from which a test is chosen. */
#ifndef STOCHGATE_STATS_NUMERIC_SHAPE_H
#define STOCHGATE_STATS_NUMERIC_SHAPE_H

#include "stats/numeric/sample.h"

struct shape {
    double l_skewness; /* 0 if symmetric; 0.33 for the exponential */
    double l_kurtosis; /* 0.12 for the normal */
    double sd_ratio;   /* the sd over the shortest interval that holds half; 0.74 for the normal */
    size_t count;
    bool tied; /* half of a side's values are equal */
};

/* Of both sides' residuals about their own medians, pooled. `other` may be NULL. */
struct shape shape_measure(const struct sample *one, const struct sample *other);

#endif
