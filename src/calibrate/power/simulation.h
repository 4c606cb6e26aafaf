/* One check on its own, gated again and again on samples drawn from its values, with a known
 * worsening put into the candidate. */
#ifndef STOCHGATE_CALIBRATE_POWER_SIMULATION_H
#define STOCHGATE_CALIBRATE_POWER_SIMULATION_H

#include "gate/plan/bound_metric.h"
#include "stats/comparison/comparison.h"
#include "stats/numeric/random.h"

/* What a test counts: values or cluster statistics, or else pairs. */
struct pool {
    const struct bound_metric *bound;
    struct settings settings;
    double *values;
    struct pair *pairs; /* NULL unless the sides are paired */
    size_t size;        /* of those; it may be fewer than `n` */
    size_t n;

    bool binary, relative;
    bool by_mean;           /* the gate picks t or the bootstrap for these values */
    double value, mean, sd; /* the first is the question's statistic */
    double noise;           /* the sd of a difference between the sides at n = 1 */
    double fail, warn;      /* tolerances; `fail` is `warn` where it is off */
    enum direction worse;
};

/* The greatest worsening that makes sense. */
double pool_room(const struct pool *pool);

struct trial_terms {
    size_t n;
    double alpha;
    bool by_t;          /* rather than the test that the gate would pick */
    bool any_worsening; /* warns, rather than only one beyond the pool's `warn` */
};

struct trial {
    const struct pool *pool;
    struct metric metric;
    struct policy policy;
    struct gate *gate;
    struct table tables[SIDE_COUNT];
};

/* Do not move the trial until it is closed. */
void trial_open(struct trial *trial, const struct pool *pool, struct trial_terms terms);
enum status trial_run(struct trial *trial, double worsening, struct random *random);
void trial_close(struct trial *trial);

#endif
