/* One side's values, in order, with their summary. */
#ifndef STOCHGATE_STATS_NUMERIC_SAMPLE_H
#define STOCHGATE_STATS_NUMERIC_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>

#include "stats/numeric/question.h"

/* Values larger than this could overflow a sum; the gate refuses them. */
#define SAMPLE_LARGEST_VALUE 1e290

struct sample {
    const double *values; /* rising and finite; NULL where only the summary is known */
    size_t count;
    double mean, sd, median; /* the sd of one value is NaN; a constant sample's is exactly 0 */
};

/* Borrows the values, which must be in rising order. */
struct sample sample_describe(const double *values, size_t count);

/* By linear interpolation between order statistics, as NumPy and R do by default. */
double sample_quantile(const struct sample *sample, double quantile);

/* The statistic that the question names: the mean, unless it is a quantile or the sd. */
double sample_stat(const struct sample *sample, struct question question);

/* The mean of ((x - centre) / scale)^power. */
double sample_moment(const struct sample *sample, double centre, double scale, int power);

/* Whether the values are known, and none is other than 0 or 1. */
bool sample_is_binary(const struct sample *sample);

/* Whether two numbers differ by no more than rounding, as 1.05 * 100 does from 105. */
bool nearly_equal(double left, double right);

/* Whether `value` is above `bound` by more than rounding. */
bool clearly_above(double value, double bound);

#endif
