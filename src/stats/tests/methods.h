/* The two-sample methods that choose.c picks from, a file each; Student's are in student.h. Each
 * fills in a blank outcome, and takes pairs as independent sides unless it says otherwise. */
#ifndef STOCHGATE_STATS_TESTS_METHODS_H
#define STOCHGATE_STATS_TESTS_METHODS_H

#include "stats/comparison/comparison.h"

typedef void method_function(struct outcome *outcome, const struct comparison *comparison);

/* Means, of independent sides or pairs. Data without any noise go to student_compare(). */
method_function bootstrap_compare;

/* The share of values that are 1, of independent sides or pairs. A value between 0 and 1 counts as
 * that much of a success, which overstates the noise. */
method_function rate_compare;

method_function quantile_compare;

/* The fewest values that bound the quantile on both sides at a one-sided `level`. */
size_t quantile_least_count(double quantile, double level);

method_function sd_compare;

/* The standard error of the logarithm of one sample's sd, which must be positive. */
double sd_log_error(const struct sample *sample);

/* KS with its two guards, or the textbook test if the comparison pins METHOD_KS. */
method_function guarded_ks_compare;

/* KS without the guards, but allowing for values that were rounded to a grid. */
method_function guarded_ks_compare_ranks;

/* Whether samples of these sizes can give a p as small as `level`. */
bool guarded_ks_can_reach(const struct comparison *comparison, double level);

/* Compares means by `method`, and gives part of the significance level to a test that outliers
 * cannot mislead: the sign test for pairs, KS if no statistic is pinned, or else a permutation
 * test. If the samples are too small for that test to prove anything, `method` is used alone. */
void outlier_guard_compare(struct outcome *outcome, const struct comparison *comparison,
                           method_function *method);

#endif
