/* The bootstrap distribution of a t statistic, resampled only as far as each question needs. */
#ifndef STOCHGATE_STATS_TESTS_BOOTSTRAP_T_H
#define STOCHGATE_STATS_TESTS_BOOTSTRAP_T_H

#include "stats/comparison/comparison.h"
#include "stats/fast/resample.h"

/* Beyond the resamples, the tail at t is Student's tail at `student * (t / from)^power`. */
struct far_tail {
    bool fitted;
    double from, student, power;
};

struct bootstrap_t {
    struct resampling resampling;
    double degrees;
    double large_p; /* a p above this needs no more digits */
    size_t threads;
    double *statistics;
    size_t count, most; /* resamples drawn so far, and the limit */
    struct far_tail far[2];
};

/* Borrows the pool. `degrees` are those of the Student's t that the far tail is fitted to. The
 * caller frees `statistics`. */
struct bootstrap_t bootstrap_t_make(struct resampling resampling, double degrees,
                                    const struct precision *precision);

/* The chance of a statistic at least as far out in `direction`. It never rises further out. */
double bootstrap_t_tail(struct bootstrap_t *distribution, double statistic,
                        enum direction direction);

/* How far out, in `direction`, the tail falls to `level`, which is at least precision.level. */
double bootstrap_t_critical(struct bootstrap_t *distribution, double level,
                            enum direction direction);

#endif
