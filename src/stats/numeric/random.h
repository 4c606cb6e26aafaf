/* SplitMix64 (Steele, Lea and Flood, 2014), for resampling. It is inlined and any stream starts in
 * constant time, so each resample has its own and no result depends on which thread drew it. GSL's
 * quickest generator costs several times as much a draw, and ignores seed bits above 32. */
#ifndef STOCHGATE_STATS_NUMERIC_RANDOM_H
#define STOCHGATE_STATS_NUMERIC_RANDOM_H

#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

/* One of the unrelated streams of a seed. */
static inline struct random random_stream(uint64_t seed, uint64_t index)
{
    struct random first = {seed}, second = {random_next(&first) + index};
    return (struct random){random_next(&second)};
}

/* Maps 32 random bits below `bound`. No outcome's chance is off by more than bound / 2^32 of it. */
static inline uint32_t random_scale(uint32_t bits, uint32_t bound)
{
    return (uint32_t)((uint64_t)bits * bound >> 32);
}

static inline uint32_t random_below(struct random *random, uint32_t bound)
{
    return random_scale((uint32_t)random_next(random), bound);
}

/* Strictly between 0 and 1. */
static inline double random_unit(struct random *random)
{
    return ((double)(random_next(random) >> 12) + 0.5) * 0x1p-52;
}

#endif
