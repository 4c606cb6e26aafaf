/* An interval is found by inverting a test: each bound is the root of p(change) = alpha / 2. Steps
 * outwards from the estimate bracket it, and Brent's method narrows it. This holds for any test
 * whose p falls as the claim gets easier to prove. */
#include "stats/comparison/comparison.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory/memory.h"

/* The search starts just past the usual bound, in standard errors, and widens fourfold each time. A
 * bound that it does not reach does not exist. One that it does is found to nine digits. */
enum { WIDENING = 4, MOST_WIDENINGS = 20, MOST_ITERATIONS = 100 };
static const double FIRST_DISTANCE = 2.5, BOUND_ACCURACY = 1e-9;
static const double LEAST_P = 1e-300; /* keeps log p finite */

struct outcome outcome_blank(void)
{
    return (struct outcome){
        .method = METHOD_NONE,
        .question = {.kind = STAT_MEAN},
        .baseline = NAN,
        .candidate = NAN,
        .estimate = NAN,
        .low = NAN,
        .high = NAN,
        .statistic = {NAN, NAN},
        .p_beyond = {1, 1},
        .p_moved = {1, 1},
    };
}

void outcome_explain(struct outcome *outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(outcome->why, sizeof outcome->why, format, arguments);
    va_end(arguments);
}

static bool has_negative(const struct sample *sample)
{
    return (sample->values && sample->count ? sample->values[0] : sample->mean) < 0;
}

static bool relative_is_larger(struct tolerance tolerance, double size)
{
    return !isnan(tolerance.relative) && !(tolerance.absolute > tolerance.relative * size);
}

static double tolerance_size(struct tolerance tolerance, double size, bool relative)
{
    if (relative)
        return fmax(tolerance.relative, tolerance.absolute / size);
    return fmax(tolerance.relative * size, tolerance.absolute);
}

void outcome_set_values(struct outcome *outcome, const struct comparison *comparison,
                        struct pair values)
{
    double size = fabs(values.baseline);
    bool scales = outcome->question.kind == STAT_SD ||
                  (!has_negative(&comparison->baseline) && !has_negative(&comparison->candidate));
    outcome->baseline = values.baseline;
    outcome->candidate = values.candidate;
    outcome->relative = scales && values.baseline > 0 && isfinite(values.candidate / size) &&
                        relative_is_larger(comparison->fail, size);
    outcome->fail = tolerance_size(comparison->fail, size, outcome->relative);
    outcome->warn = fmin(tolerance_size(comparison->warn, size, outcome->relative), outcome->fail);
    outcome->estimate = outcome_change(outcome, values);
}

double outcome_change(const struct outcome *outcome, struct pair values)
{
    double difference = values.candidate - values.baseline;
    if (!isnan(difference) && nearly_equal(values.baseline, values.candidate))
        return 0;
    return outcome->relative ? difference / values.baseline : difference;
}

double outcome_move(const struct outcome *outcome, double value, double change)
{
    return outcome->relative ? value * (1 + change) : value + change;
}

void outcome_test(struct outcome *outcome, const struct comparison *comparison,
                  struct claim_test test)
{
    for (enum direction direction = DOWN; direction <= UP; direction++) {
        bool worse = direction_is_worse(direction, comparison->better);
        if (!worse && comparison->precision.verdict_only)
            continue;
        if (!comparison->precision.failures_only)
            outcome->p_moved[direction] = test.run(test.state, (struct claim){0, direction}).p;
        struct claim beyond = {direction_sign(direction) * outcome->fail, direction};
        if (!worse || (outcome->relative && beyond.change <= -1))
            continue;
        struct claim_result result = test.run(test.state, beyond);
        outcome->statistic[direction] = result.statistic;
        outcome->p_beyond[direction] = result.p;
    }
}

struct bound_search {
    struct claim_test test;
    enum direction direction;
    double level;
};

/* Negative where the claim is proven. For a normal tail sqrt(-log p) is nearly linear in the
 * change, so the root finder needs few steps. */
static double distance_from_proof(double change, void *context)
{
    const struct bound_search *search = context;
    double p = search->test.run(search->test.state, (struct claim){change, search->direction}).p;
    return sqrt(-log(search->level)) - sqrt(-log(fmin(fmax(p, LEAST_P), 1)));
}

static double find_root(struct bound_search *search, double from, double to, double error)
{
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    if (!solver)
        memory_exhausted();
    gsl_function function = {distance_from_proof, search};
    double root = to;
    int status = gsl_root_fsolver_set(solver, &function, fmin(from, to), fmax(from, to));
    for (int i = 0; status == GSL_SUCCESS && i < MOST_ITERATIONS; i++) {
        status = gsl_root_fsolver_iterate(solver);
        root = gsl_root_fsolver_root(solver);
        double width = gsl_root_fsolver_x_upper(solver) - gsl_root_fsolver_x_lower(solver);
        if (width <= BOUND_ACCURACY * error)
            break;
    }
    gsl_root_fsolver_free(solver);
    return fabs(root) <= BOUND_ACCURACY * error ? 0 : root;
}

/* The bound past which the change is proven to lie in the search's direction. Welch's degrees of
 * freedom vary with the claim, so p may cross the level more than once. The tolerance is therefore
 * always tried on the way out, and the interval agrees with the test at the tolerance. */
static double find_bound(const struct outcome *outcome, struct bound_search *search, double error)
{
    double away = -direction_sign(search->direction);
    double least = outcome->relative ? -1 : -INFINITY, tolerance = -away * outcome->fail;
    double inside = outcome->estimate, distance = FIRST_DISTANCE * error;
    if (distance_from_proof(inside, search) <= 0)
        return inside;
    for (int i = 0; i < MOST_WIDENINGS; i++) {
        double outside = fmax(outcome->estimate + away * distance, least + BOUND_ACCURACY);
        if (!isfinite(outside) || away * (outside - inside) < 0)
            break;
        if (away * (tolerance - inside) > 0 && away * (outside - tolerance) > 0 &&
            distance_from_proof(tolerance, search) <= 0)
            outside = tolerance;
        if (distance_from_proof(outside, search) <= 0)
            return find_root(search, inside, outside, error);
        inside = outside;
        distance *= WIDENING;
    }
    return away > 0 ? INFINITY : least;
}

void outcome_invert(struct outcome *outcome, const struct precision *precision,
                    struct claim_test test, double error)
{
    if (precision->verdict_only)
        return;
    struct bound_search up = {test, UP, precision->alpha / 2},
                        down = {test, DOWN, precision->alpha / 2};
    outcome->low = find_bound(outcome, &up, error);
    outcome->high = find_bound(outcome, &down, error);
}

static void widen_to_match_tests(struct outcome *outcome, const struct comparison *comparison)
{
    double level = comparison->precision.alpha / 2;
    outcome->low = fmin(outcome->low, outcome->estimate);
    outcome->high = fmax(outcome->high, outcome->estimate);
    if (direction_is_worse(UP, comparison->better) && outcome->p_beyond[UP] > level)
        outcome->low = fmin(outcome->low, outcome->fail);
    if (direction_is_worse(DOWN, comparison->better) && outcome->p_beyond[DOWN] > level)
        outcome->high = fmax(outcome->high, -outcome->fail);
}

static bool is_all_negative(const struct sample *sample)
{
    return (sample->values && sample->count ? sample->values[sample->count - 1] : sample->mean) < 0;
}

void outcome_finish(struct outcome *outcome, const struct comparison *comparison)
{
    if (!isnan(outcome->low))
        widen_to_match_tests(outcome, comparison);
    double size = fabs(outcome->baseline);
    if (outcome->relative || !is_all_negative(&comparison->baseline) || !(outcome->baseline < 0) ||
        !relative_is_larger(comparison->fail, size) || !isfinite(outcome->estimate / size))
        return;
    outcome->relative = true;
    outcome->estimate /= size;
    outcome->low /= size;
    outcome->high /= size;
    outcome->fail /= size;
    outcome->warn /= size;
}
