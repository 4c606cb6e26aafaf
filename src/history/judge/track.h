/* One series as the rule sees it: its level, and how far single runs stray from that. */
#ifndef STOCHGATE_HISTORY_JUDGE_TRACK_H
#define STOCHGATE_HISTORY_JUDGE_TRACK_H

#include <stdbool.h>
#include <stddef.h>

/* A level is the median of this many runs, so one more is the fewest that show any noise. */
enum { LEVEL_RUNS = 7, FEWEST_RUNS = LEVEL_RUNS + 1 };

/* Noise is the size of the error that this share of runs stay within. */
#define NOISE_QUANTILE 0.9

/* A move of over this many times the noise may be a step. */
#define JUMP 2.0

/* Where a series stands. Two runs in a row on one side of the median carry that side's end along,
 * so that a step is not blamed on the runs after it. */
struct level {
    double lower, median, upper;
};

/* Higher is worse. Each array is by run, the past ones first, with NaN where a run lacks it. */
struct track {
    /* The caller sets these, and zeroes the rest. */
    const double *values;
    double *adjusted; /* at first a copy of `values` */
    double *errors;   /* room for the past runs */
    size_t past, count;
    bool logarithmic, two_sided;
    double least_noise; /* above zero */
    double harmless;    /* a smaller move raises no alarm */
    size_t accepted;    /* the newest run whose level was accepted; 0 does nothing */

    double loading; /* how much of what a run shares is in it; 0 if it does not follow the others */

    /* From track_fit(). */
    struct level level;
    double newest;               /* the last past value */
    double noise, noise_but_one; /* the second leaves out the largest error */

    /* From the rule. */
    double scale; /* the noise, allowing for spikes */
    double band;  /* the most that noise may move it, over all checks together */
    double reach; /* the same for this check alone, on the better side */
};

/* Copies the values that are not NaN, sorted, to a new array. The caller frees `values`. */
struct sorted {
    double *values;
    size_t count;
};

struct sorted sorted_present(const double *values, size_t count);

/* NaN if there are no values. */
double sorted_quantile(struct sorted sorted, double quantile);
double quantile_of_present(const double *values, size_t count, double quantile);

size_t count_present(const double *values, size_t count);

/* Whether each value but the last came at least twice in a row. */
bool track_only_steps(const double *values, size_t past);

/* Sets the level, each past run's error, and the noise, from `adjusted`. It needs a past value. An
 * error that was part of a step is 0. */
void track_fit(struct track *track);

/* The end of the level from which a value is a change. */
double track_level_for(const struct track *track, struct level level, double value);

#endif
