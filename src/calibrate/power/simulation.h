/* One check on its own, gated again and again on samples drawn from its values, with a known
 * worsening put into the candidate. */
#ifndef STOCHGATE_CALIBRATE_POWER_SIMULATION_H
#define STOCHGATE_CALIBRATE_POWER_SIMULATION_H

#include "gate/plan/bound_metric.h"
#include "stats/comparison/comparison.h"
#include "stats/numeric/random.h"

/* What one check's samples are drawn from: values, statistics of clusters, or pairs. */
struct population {
    const struct bound_metric *bound;
    struct settings settings;
    double *values;
    struct pair *pairs; /* NULL unless the sides are paired */
    size_t size;        /* of `values` or `pairs`, which may be thinned or smoothed */
    size_t n;           /* of the real sample */

    bool binary, relative;
    bool by_mean;           /* the gate picks t or the bootstrap for these values */
    double value, mean, sd; /* `value` is the statistic that the check compares */
    double noise;           /* the sd of a difference between the sides at n = 1 */
    double fail, warn;      /* tolerances; `fail` is `warn` where it is off */
    enum direction worse;
};

/* The greatest worsening that makes sense. */
double population_room(const struct population *population);

struct simulation_terms {
    size_t n;
    double alpha;
    bool by_t;          /* rather than the test that the gate would pick */
    bool any_worsening; /* warns, rather than only one beyond the population's `warn` */
};

struct simulation {
    const struct population *population;
    struct metric metric;
    struct policy policy;
    struct gate *gate;
    struct table tables[SIDE_COUNT];
};

/* Do not move the simulation until it is closed. */
void simulation_open(struct simulation *simulation, const struct population *population,
                     struct simulation_terms terms);
enum status simulation_run(struct simulation *simulation, double worsening, struct random *random);
void simulation_close(struct simulation *simulation);

#endif
