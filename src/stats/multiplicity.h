/* Holm's correction for many tests. */
#ifndef STOCHGATE_STATS_MULTIPLICITY_H
#define STOCHGATE_STATS_MULTIPLICITY_H

#include <stddef.h>

/* Replaces each p with its adjusted value. A NaN is no test: it stays, and is not counted. Each
 * test's share of alpha goes by its positive weight; with NULL `weights` the shares are equal. */
void holm_adjust(double *p, const double *weights, size_t count);

#endif
