/* Sorting numbers by radix. A count must be below 2^32. */
#ifndef STOCHGATE_STATS_FAST_RADIX_SORT_H
#define STOCHGATE_STATS_FAST_RADIX_SORT_H

#include <stddef.h>

/* Into rising order. No value may be NaN. Needs about 8 MiB beside the values. */
void sort_values(double *values, size_t count);

/* Copies the values that are not NaN to `sorted`, in rising order, and returns their number. */
size_t sort_copy(double *sorted, const double *values, size_t count);

#endif
