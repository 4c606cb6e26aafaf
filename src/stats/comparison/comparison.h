/* What every method is given, what it gives back, and the steps that the methods share.
 *
 * A method supplies a one-sided test of a claim, such as "the candidate is over 5% higher". The
 * p-values are that test at zero and at the tolerance, and the interval is the changes that it does
 * not reject. Throughout stats/, a "level" is a one-sided significance level, and the "moved
 * baseline" is the baseline after the change that a claim names. */
#ifndef STOCHGATE_STATS_COMPARISON_COMPARISON_H
#define STOCHGATE_STATS_COMPARISON_COMPARISON_H

#include <math.h>
#include <stdint.h>

#include "base/better.h"
#include "base/compiler.h"
#include "stats/comparison/alpha.h"
#include "stats/numeric/sample.h"

enum direction { DOWN, UP };

static inline double direction_sign(enum direction direction)
{
    return direction == UP ? 1 : -1;
}

static inline enum direction direction_opposite(enum direction direction)
{
    return direction == UP ? DOWN : UP;
}

static inline bool direction_is_worse(enum direction direction, enum better better)
{
    return better != (direction == UP ? BETTER_HIGHER : BETTER_LOWER);
}

/* The larger of a share of the baseline and an amount in its unit. A form not given is NaN. */
struct tolerance {
    double relative, absolute;
};

/* The tolerance in the metric's unit, where the baseline is at `level`. */
static inline double tolerance_at(struct tolerance tolerance, double level)
{
    return fmax(tolerance.relative * fabs(level), tolerance.absolute);
}

struct pair {
    double baseline, candidate;
};

/* How much a method must compute, and with what. */
struct precision {
    double alpha; /* two-sided, for intervals */
    double level; /* the smallest one-sided p that the correction over all checks may ask for */
    uint64_t seed;
    size_t threads;
    bool verdict_only;  /* leave out intervals, and the digits of a p that is plainly large */
    bool failures_only; /* leave out p_moved too */
};

/* The alternative hypothesis: the true change, on the outcome's scale, is past `change` in
 * `direction`. */
struct claim {
    double change;
    enum direction direction;
};

struct claim_result {
    double statistic, p;
};

/* A method's one-sided test of any claim. */
struct claim_test {
    struct claim_result (*run)(void *state, struct claim claim);
    void *state;
};

/* A second test of the same claims, and each test's share of the level. */
struct guard {
    struct claim_test test; /* `run` is NULL for none */
    struct shares at_zero, at_tolerance;
};

struct comparison {
    struct sample baseline, candidate; /* at least two values each */
    const struct pair *pairs;          /* the same values case by case; NULL if independent */
    bool rate;                         /* each value is 0 or 1, or a mean of such */
    bool chances;       /* some of a rate's values are chances that stand for a 0 or a 1 */
    bool averages_only; /* the values are statistics of clusters: KS is not for them */
    const struct sample *whole[2]; /* if the values are batches, the two sides that were cut up */
    struct question question;
    struct question shown; /* the statistic to show; STAT_AUTO leaves it to choose_statistic() */
    enum method method;
    enum better better;
    struct tolerance fail, warn;
    struct precision precision;

    /* These two come from the plan. */
    bool doubt_variance; /* a side is too small or too tied for its own variance to be trusted */
    struct guard guard;
};

/* The sd of one value, or of one pair's difference, and the degrees of freedom behind it. */
struct noise {
    double sd, degrees;
};

enum { WHY_SIZE = 176 };

struct outcome {
    enum method method;
    bool p_has_steps;         /* as the claim moves, since p is a sum over tables of counts */
    struct question question; /* the one answered; never STAT_AUTO */
    char why[WHY_SIZE];
    double baseline, candidate; /* its value on each side */

    bool relative; /* whether the next five are shares of the baseline, or in its unit */
    double estimate, low, high;
    double fail, warn;

    /* By direction. Each p is one-sided, and 1 where it was not asked. */
    double statistic[2]; /* at the `fail` tolerance */
    double p_beyond[2];  /* for the claim of a change beyond the `fail` tolerance */
    double p_moved[2];   /* for the claim of any change */

    /* For the correction over all checks; 0 where the method has none. */
    struct noise noise; /* on the outcome's scale, from a t statistic */
    double log_spread;  /* the sd of both sides' logarithms together */

    size_t least_count; /* if a side has too few values for this question, the number needed */
};

/* An outcome in which nothing is known or proven yet. */
struct outcome outcome_blank(void);

void outcome_explain(struct outcome *outcome, const char *format, ...) PRINTF_LIKE(2, 3);

/* Sets both values, and from them the scale, the tolerances and the estimate. The scale is
 * relative where the larger tolerance is, the baseline is positive and no value is negative. */
void outcome_set_values(struct outcome *outcome, const struct comparison *comparison,
                        struct pair values);

/* The change from one value to another on the outcome's scale. A relative rise from 0 is
 * infinite. */
double outcome_change(const struct outcome *outcome, struct pair values);

/* A baseline value after a change on the outcome's scale. */
double outcome_move(const struct outcome *outcome, double value, double change);

/* Whether the statistic shown, as observed, is past the claimed change. */
bool outcome_is_past(const struct outcome *outcome, struct claim claim);

/* A quantile that is shown has an interval before any test runs, and keeps it. */
static inline bool outcome_wants_interval(const struct outcome *outcome,
                                          const struct precision *precision)
{
    return !precision->verdict_only && isnan(outcome->low);
}

/* Sets a wanted interval to the changes that the test does not reject. `error` is a rough standard
 * error on the outcome's scale, which sizes the search. */
void outcome_invert(struct outcome *outcome, const struct precision *precision,
                    struct claim_test test, double error);

/* The last step of every method, and the only one that sets a p. The interval must be set: a bound
 * that contradicts the p-values is found afresh, from the tests that gave them. */
void outcome_test(struct outcome *outcome, const struct comparison *comparison,
                  struct claim_test test);

/* Shows the change of an all-negative baseline as a share of its size. */
void outcome_finish(struct outcome *outcome, const struct comparison *comparison);

#endif
