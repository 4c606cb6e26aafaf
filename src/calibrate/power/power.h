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

/* What t_power.c needs besides a population's `sd` and `noise`. Variances are at n = 1. */
struct t_noise {
    bool used, observed;
    double effective_share; /* of the units, where they differ in size */
    double log_sd;          /* if the test is of logarithms; else 0 */
    bool scales;            /* a worsening multiplies the candidate's noise */

    /* Else a change d adds d * step - d * d * curve to the variance of the sides' difference, and
     * the same with `side_step` to that of the candidate. */
    double step, side_step, curve;
    double lean; /* what the test takes from any change, times n */
};

/* What one check's samples are drawn from: values, statistics of clusters, or pairs. */
struct population {
    const struct bound_metric *bound;
    struct settings settings;
    double *values;
    struct pair *pairs; /* NULL unless `paired` */
    size_t size;        /* of `values` or `pairs`, which may be thinned or smoothed */
    size_t n;           /* of the real sample */

    struct case_pool *pools; /* NULL unless the cases are fixed; they are then what is drawn from */
    size_t pool_count;
    size_t repeats; /* the rows drawn for each value or pair */
    enum repeats_rule rule;
    bool unrepeated; /* the policy asks for repeats that the halves do not have */

    bool binary, relative, paired;
    double value, mean, sd; /* `value` is the statistic that the check compares */
    double noise;           /* the sd of a difference between the sides at n = 1 */
    double fail, warn;      /* tolerances; `fail` is `warn` where it is off */
    enum direction worse;
    struct t_noise t; /* if it is used, there are no values to draw */
};

/* One for each of the calibration's checks. Free `items`; the rest is in the calibration's arena.
 */
struct populations {
    struct population *items;
    size_t count, simulated;
    size_t test_count; /* that share alpha, over all the tasks */
};

/* Appends a check with no sizes yet to the calibration for each task. Past
 * CALIBRATE_MOST_SIMULATED, those that need a simulation are only counted, as `unsized`. With
 * `widest_only`, slices are left out where all rows have a check. */
struct populations populations_gather(struct calibration *calibration, const struct plan *plan,
                                      bool widest_only);

/* Gives it more values, still rising, without the sample's accidental clumps. */
void population_smooth(struct population *population, struct arena *arena);

/* Gives it pools, from a work whose cases are fixed. */
void population_pool_repeats(struct population *population, const struct work *work,
                             struct arena *arena);

/* Gives it the tolerances and noise of a resampled score. Its n stays 0 if that is undefined. */
void population_measure_score(struct population *population, const struct work *work);

struct power_question {
    size_t n;
    double level;  /* one-sided */
    double margin; /* the worsening must be proven past this, */
    double floor;  /* and seen past this, which is no less */
};

/* For a population whose `t` is used: the smallest worsening that is caught, which is infinite if
 * there is none; and whether one of a given size is. */
double t_power_size(const struct population *population, struct power_question question);
bool t_power_catches(const struct population *population, struct power_question question,
                     double size);

/* One of the values that the `drawn` before it left. It reorders the pool. */
double case_pool_draw(struct case_pool *pool, size_t drawn, struct random *random);

/* What one of its `n` counts for in the report: the repeats of a fixed case, or else 1. */
static inline size_t population_weight(const struct population *population)
{
    return population->rule == REPEATS_MEAN && population->n >= CALIBRATE_FEWEST
               ? population->repeats
               : 1;
}

static inline bool population_is_constant(const struct population *population)
{
    return !population->binary && !(population->noise > 0) && !(population->t.step > 0);
}

/* Of binary values, the share of the rarer outcome; of their pairs, the share that differ. */
static inline double population_rarer_share(const struct population *population)
{
    return population->paired ? population->noise * population->noise
                              : fmin(population->mean, 1 - population->mean);
}

/* The greatest worsening that makes sense. */
double population_room(const struct population *population);

struct simulation_terms {
    size_t n;
    double alpha;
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
};

/* Sets `proven`, `warns`, `fails` and `needed`. */
void power_measure(struct sensitivity *sensitivity, const struct population *population,
                   const struct power_terms *terms);

#endif
