/* The monotonic clock. */
#ifndef STOCHGATE_BASE_SYSTEM_CLOCK_H
#define STOCHGATE_BASE_SYSTEM_CLOCK_H

#include <time.h>

static inline double clock_seconds(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

#endif
