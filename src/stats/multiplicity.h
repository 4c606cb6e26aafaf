/* Corrections over many tests: Holm's, and in variance_prior.c, one for the many small samples of
 * one metric, which say something about each other's noise. */
#ifndef STOCHGATE_STATS_MULTIPLICITY_H
#define STOCHGATE_STATS_MULTIPLICITY_H

#include "stats/comparison/comparison.h"

/* Replaces each p with its adjusted value. A NaN is no test: it stays, and is not counted. Each
 * test's share of alpha goes by its positive weight; with NULL `weights` the shares are equal. */
void holm_adjust(double *p, const double *weights, size_t count);

/* The noise that the samples have in common, and how many degrees of freedom it is worth: few if
 * they differ widely, and 0 if they are too few to say. */
struct variance_prior {
    struct noise noise;
    double most_inflation;
};

struct variance_prior variance_prior_fit(const struct noise *samples, size_t count);

/* A one-sided p from a sample with its `own` noise, raised if that is below the common noise. */
double variance_prior_adjust(double p, struct noise own, struct variance_prior prior);

#endif
