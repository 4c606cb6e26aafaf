/* The repeats of paired cases, for the keys `repeats` and `cases`. */
#ifndef STOCHGATE_GATE_SAMPLES_REPEATS_H
#define STOCHGATE_GATE_SAMPLES_REPEATS_H

#include "gate/samples/finding.h"

/* The values of one case on one side. */
struct repeats {
    double count, mean;
    double sd;   /* 0 for one value */
    double step; /* the least gap between two different values; infinite if all are equal */
};

/* What the settings ask of the work's repeats, before any is counted. */
struct repeating repeats_plan(const struct work *work);

struct repeats repeats_describe(const struct sample *values);

/* The repeats that keep all of them from being 1, or any: their zeros, or their ones. */
double repeats_count_decisive(struct repeats repeats, enum repeats_rule rule);

/* The chance that `drawn` of `count` repeats, taken at random, hold none of the `decisive` ones. */
double repeats_chance_of_none(double count, double decisive, double drawn);

/* The chance that all, or any, of `drawn` of the repeats are 1. With all drawn, it is 0 or 1. */
double repeats_reduce(struct repeats repeats, enum repeats_rule rule, size_t drawn);

#endif
