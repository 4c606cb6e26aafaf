/* The bootstrap's inner loop. */
#ifndef STOCHGATE_STATS_FAST_RESAMPLE_H
#define STOCHGATE_STATS_FAST_RESAMPLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Resamples are drawn this many at a time. */
enum { RESAMPLE_LANES = 8 };

struct resampling {
    const float *pool; /* residuals with mean 0 and variance 1, fewer than 2^31 */
    size_t pool_count;
    size_t baseline_count; /* 0 for one sample alone */
    size_t candidate_count;
    uint64_t seed;
    bool portable; /* use no vector instructions; the results are the same, bit for bit */
};

/* Writes the t statistics of resamples `first` to `first + count - 1`. Each depends only on the
 * seed and its number. A resample without any spread gives 0 or an infinity. */
void resample_statistics(const struct resampling *resampling, size_t first, size_t count,
                         double *statistics);

#endif
