/* A sample's quantile function without its accidental clumps. */
#ifndef STOCHGATE_CALIBRATE_POWER_SMOOTH_H
#define STOCHGATE_CALIBRATE_POWER_SMOOTH_H

#include <stddef.h>

/* Writes `copies` rising values for each of the `count` rising ones. */
void smooth_values(double *smoothed, const double *values, size_t count, size_t copies);

#endif
