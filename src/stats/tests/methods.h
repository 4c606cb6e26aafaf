/* The two-sample methods that choose.c picks from, a file each. Each is given an outcome that has
 * its statistic and values, and takes pairs as independent sides unless it says otherwise. */
#ifndef STOCHGATE_STATS_TESTS_METHODS_H
#define STOCHGATE_STATS_TESTS_METHODS_H

#include "stats/comparison/comparison.h"

typedef void method_function(struct outcome *outcome, const struct comparison *comparison);

/* Means, of independent sides or pairs. Data without any noise have an exact p in both. */
method_function student_compare, bootstrap_compare;

/* Needs positive values and a relative scale. */
method_function logarithms_compare;

/* The share of values that are 1, of independent sides or pairs. A value between 0 and 1 counts as
 * that much of a success, which overstates the noise. */
method_function rate_compare;

method_function quantile_compare;

/* The interval alone: of the outcome's quantile, or of the mean. */
method_function quantile_set_interval, student_set_interval;

/* The fewest values that bound the quantile on both sides at a one-sided `level`. */
size_t quantile_least_count(double quantile, double level);

method_function sd_compare;

/* The standard error of the logarithm of one sample's sd, which must be positive. */
double sd_log_error(const struct sample *sample);

/* Allows for values that were rounded to a grid, unless the comparison pins METHOD_KS. */
method_function ks_compare;

#endif
