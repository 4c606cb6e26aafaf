/* Textbook intervals for describing one sample. No verdict rests on them. */
#ifndef STOCHGATE_STATS_NUMERIC_INTERVAL_H
#define STOCHGATE_STATS_NUMERIC_INTERVAL_H

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "stats/numeric/distributions.h"

struct interval {
    double low, high;
};

/* Student's, for the mean of n values; NaN for fewer than two. */
static inline struct interval interval_of_mean(double mean, double sd, double n, double alpha)
{
    double half = n > 1 ? student_critical(alpha / 2, n - 1) * sd / sqrt(n) : NAN;
    return (struct interval){mean - half, mean + half};
}

/* Wilson's (1927), for a share p of n trials. */
static inline struct interval interval_of_share(double p, double n, double alpha)
{
    double z = gsl_cdf_ugaussian_Qinv(alpha / 2), prior = z * z / n;
    double centre = p + prior / 2, half = z * sqrt((p * (1 - p) + prior / 4) / n);
    return (struct interval){p > 0 ? (centre - half) / (1 + prior) : 0,
                             p < 1 ? (centre + half) / (1 + prior) : 1};
}

#endif
