/* The one-sided two-sample Kolmogorov-Smirnov test. */
#ifndef STOCHGATE_STATS_TESTS_KS_H
#define STOCHGATE_STATS_TESTS_KS_H

#include "stats/comparison/ranks.h"

/* The statistic D: the widest lead of the baseline's distribution function over the candidate's. At
 * the value where it occurs, `baseline_count` and `candidate_count` of their values are at or
 * below. */
struct ks_lead {
    double distance;
    size_t baseline_count, candidate_count;
};

struct ks_lead ks_find_lead(const struct ranks *ranks);

/* The chance of so wide a lead if both sides come from one distribution. Exact, ties included, up
 * to 10,000 values a side, or more where the other side is small; asymptotic beyond. */
double ks_p(const struct ranks *ranks, struct ks_lead lead);

/* The p of two sides that do not overlap, which no data can beat. */
double ks_least_p(size_t baseline_count, size_t candidate_count);

/* Smirnov's limit exp(-2 d^2 n m / (n + m)), which is above the exact p wherever that is small,
 * and the distance d at which it falls to `level`. */
double ks_smirnov_p(double distance, size_t baseline_count, size_t candidate_count);
double ks_smirnov_distance(double level, size_t baseline_count, size_t candidate_count);

/* The usual two-sided distance between the sides as they are. */
double ks_distance(const struct sample *baseline, const struct sample *candidate);

#endif
