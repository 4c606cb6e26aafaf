/* The smallest worsening that one check catches, and the n that its tolerance needs. */
#ifndef STOCHGATE_CALIBRATE_POWER_POWER_H
#define STOCHGATE_CALIBRATE_POWER_POWER_H

#include "calibrate/result/calibration.h"
#include "gate/samples/build_samples.h"
#include "stats/comparison/comparison.h"
#include "stats/numeric/random.h"

/* More values a side than this are simulated with this many, and the answer is scaled. */
enum { POWER_MOST_SIMULATED = 1000 };

/* A larger sample is thinned to this many evenly spaced quantiles, which keep its shape. */
enum { LARGEST_POPULATION = 20000 };

/* The repeats of one fixed case, from both sides. */
struct case_pool {
    double *values;
    size_t count;
};

/* The noise of a change in a resampled score, at the n of the real sample; see score_noise.c. */
struct score_noise {
    bool used, paired, observed;
    double sd, lean, step;
    double effective_share; /* of the units, where they differ in size */
};

/* What one check's samples are drawn from: values, statistics of clusters, or pairs. */
struct population {
    const struct bound_metric *bound;
    struct settings settings;
    double *values;
    struct pair *pairs; /* NULL unless the sides are paired */
    size_t size;        /* of `values` or `pairs`, which may be thinned or smoothed */
    size_t n;           /* of the real sample */

    struct case_pool *pools; /* NULL unless the cases are fixed; they are then what is drawn from */
    size_t pool_count;
    size_t repeats; /* the rows drawn for each value or pair */
    enum repeats_rule rule;
    bool unrepeated; /* the policy asks for repeats that the halves do not have */

    bool binary, relative;
    bool by_mean;           /* the gate picks t or the bootstrap for these values */
    double value, mean, sd; /* `value` is the statistic that the check compares */
    double noise;           /* the sd of a difference between the sides at n = 1 */
    double fail, warn;      /* tolerances; `fail` is `warn` where it is off */
    enum direction worse;
    struct score_noise score; /* if it is used, there are no values to draw */
};

/* Appends a check with no sizes yet to the calibration for each task, up to CALIBRATE_MOST_CHECKS,
 * and gives their populations, which live in its arena. `*test_count` gets the number of tests that
 * share alpha, over all the tasks. */
struct population *populations_gather(struct calibration *calibration, const struct plan *plan,
                                      size_t *test_count);

/* Gives it more values, still rising, without the sample's accidental clumps. */
void population_smooth(struct population *population, struct arena *arena);

/* Gives it pools, from a work whose cases are fixed. */
void population_pool_repeats(struct population *population, const struct work *work,
                             struct arena *arena);

/* Gives it the tolerances and noise of a resampled score. Its n stays 0 if that is undefined. */
void population_measure_score(struct population *population, const struct work *work);

struct score_question {
    size_t n;
    double alpha, floor;
    bool tested; /* the change must be proven beyond the floor, and not only seen beyond it */
};

/* The smallest worsening of such a score that is caught; infinite if there is none. */
double score_size(const struct population *population, struct score_question question);

/* One of the values that the `drawn` before it left. It reorders the pool. */
double case_pool_draw(struct case_pool *pool, size_t drawn, struct random *random);

/* What one of its `n` counts for in the report: the repeats of a fixed case, or else 1. */
static inline size_t population_weight(const struct population *population)
{
    return population->rule == REPEATS_MEAN && population->n >= CALIBRATE_FEWEST
               ? population->repeats
               : 1;
}

/* The greatest worsening that makes sense. */
double population_room(const struct population *population);

struct simulation_terms {
    size_t n;
    double alpha;
    bool by_t;          /* rather than the test that the gate would pick */
    bool any_worsening; /* warns, rather than only one beyond the population's `warn` */
};

/* One check on its own, gated again and again on samples drawn from its values, with a known
 * worsening put into the candidate. */
struct simulation {
    const struct population *population;
    size_t n;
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

struct power_terms {
    double alpha;  /* this check's share, if it is the only one that changed */
    size_t trials; /* for each size */
    uint64_t seed;
    bool proven_only;
    bool many_checks; /* so a quicker test may stand in for the bootstrap */
};

/* Sets `proven`, `warns`, `fails` and `needed`. */
void power_measure(struct sensitivity *sensitivity, const struct population *population,
                   const struct power_terms *terms);

#endif
