/* One series as flat levels with noise and spikes. Method: stochgate-history(7). */
#ifndef STOCHGATE_HISTORY_LEVELS_LEVELS_H
#define STOCHGATE_HISTORY_LEVELS_LEVELS_H

#include <stdbool.h>
#include <stddef.h>

/* With fewer values, noise cannot be told from a step. */
enum { LEVELS_FEWEST_VALUES = 8 };

/* Positions are those of the array that was fitted. */
struct segment {
    size_t first, last;      /* both have a value */
    size_t earliest, latest; /* a 95% range for `first` */
    double level;            /* the mean without the spikes */
    double noise;            /* the sd round it */
    double error;            /* of the level, allowing for correlation between runs */
};

struct levels {
    struct segment *segments; /* the caller frees them */
    size_t count;
    double noise;   /* over all segments */
    double degrees; /* of freedom of the noise */
    double bar;     /* chance takes no value this many sds from its level */
};

/* `values` has NaN for holes, and at least one number. The numbers must be of a size near 1, or be
 * logarithms. A flat series shows a step with a chance of at most `alpha`. Too few values give one
 * segment. */
struct levels levels_fit(const double *values, size_t count, double alpha);

/* For values without noise, where every difference is a step. */
struct levels levels_fit_exact(const double *values, size_t count);

/* The last segment that starts at or before this position, or else the first. */
const struct segment *levels_at(const struct levels *levels, size_t position);

#endif
