/* With a guard, p = min(p_test / share, p_guard / share), by Bonferroni's rule. Neither test proves
 * a claim unless the statistic shown is past it, as observed.
 *
 * An interval is found by inverting a test: each bound is the root of p(change) = level. Steps
 * outwards from the estimate bracket it, and Brent's method narrows it. This holds for any test
 * whose p falls as the claim gets easier to prove. */
#include "stats/comparison/comparison.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory/memory.h"

/* The search starts just past the usual bound, in standard errors, and widens fourfold each time. A
 * bound that it does not reach does not exist. One that it does is found to nine digits, or to four
 * if p may move in steps, each of which costs a bisection. */
enum { WIDENING = 4, MOST_WIDENINGS = 20, MOST_ITERATIONS = 100 };
static const double FIRST_DISTANCE = 2.5, BOUND_ACCURACY = 1e-9, STEP_ACCURACY = 1e-4;
static const double LEAST_P = 1e-300; /* keeps log p finite */

/* A p under this share of the least level is proof enough for any verdict. */
static const double AMPLE_PROOF = 1e-3;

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
    return tolerance_at(tolerance, size);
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

bool outcome_is_past(const struct outcome *outcome, struct claim claim)
{
    double sign = direction_sign(claim.direction);
    return clearly_above(sign * outcome->candidate,
                         sign * outcome_move(outcome, outcome->baseline, claim.change));
}

/* A method's test together with its guard, at one pair of shares. */
struct decision {
    const struct outcome *outcome;
    const struct comparison *comparison;
    struct claim_test test;
    struct shares shares;
    double enough;       /* with a p this small, the guard is not asked */
    bool rests_on_guard; /* some claim so far was proven best by it */
};

static struct claim_result decide_claim(void *state, struct claim claim)
{
    struct decision *decision = state;
    const struct comparison *comparison = decision->comparison;
    struct claim_test guard = comparison->guard.test;
    struct claim_result result = decision->test.run(decision->test.state, claim);
    if (guard.run)
        result.p = fmin(result.p / decision->shares.test, 1);
    if (comparison->method != METHOD_KS && !outcome_is_past(decision->outcome, claim)) {
        result.p = fmax(result.p, 0.5);
    } else if (guard.run && result.p > decision->enough) {
        double p = guard.run(guard.state, claim).p / decision->shares.guard;
        decision->rests_on_guard |= p < result.p && p <= comparison->precision.alpha / 2;
        result.p = fmin(result.p, p);
    }
    return result;
}

struct bound_search {
    struct claim_test test;
    enum direction direction;
    double level;
    double accuracy; /* as a share of the error */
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
        if (width <= search->accuracy * error)
            break;
    }
    gsl_root_fsolver_free(solver);
    return fabs(root) <= BOUND_ACCURACY * error ? 0 : root;
}

/* The bound past which the change is proven to lie in the search's direction, looked for outwards
 * from `inside`. */
static double find_bound(const struct outcome *outcome, struct bound_search *search, double inside,
                         double error)
{
    double away = -direction_sign(search->direction), least = outcome->relative ? -1 : -INFINITY;
    double start = inside, distance = FIRST_DISTANCE * error;
    if (distance_from_proof(inside, search) <= 0)
        return inside;
    for (int i = 0; i < MOST_WIDENINGS; i++) {
        double outside = fmax(start + away * distance, least + BOUND_ACCURACY);
        if (!isfinite(outside) || away * (outside - inside) < 0)
            break;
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
    if (!outcome_wants_interval(outcome, precision))
        return;
    double accuracy = outcome->p_has_steps ? STEP_ACCURACY : BOUND_ACCURACY;
    struct bound_search up = {test, UP, precision->alpha / 2, accuracy},
                        down = {test, DOWN, precision->alpha / 2, accuracy};
    outcome->low = find_bound(outcome, &up, outcome->estimate, error);
    outcome->high = find_bound(outcome, &down, outcome->estimate, error);
}

/* The guard is slow, and can move a bound only if it proves a claim there. So the test goes first.
 */
static double find_decided_root(struct bound_search *search, double proven, double unproven,
                                double error)
{
    struct decision *decision = search->test.state;
    struct claim_test guard = decision->comparison->guard.test;
    decision->enough = 1;
    if (guard.run && distance_from_proof(proven, search) <= 0) {
        struct claim bound = {find_root(search, proven, unproven, error), search->direction};
        if (guard.run(guard.state, bound).p / decision->shares.guard > search->level)
            return bound.change;
    }
    decision->enough = search->level;
    return find_root(search, proven, unproven, error);
}

/* A statistic's own interval knows nothing of KS, of a guard or of a warning's stricter level. So
 * its bound may lie on the wrong side of the tolerance, or of zero where that decides a status, and
 * is then that of the decision itself. Only a pinned KS can prove what the statistic does not show,
 * and it has no such bound. */
static double agreeing_bound(const struct outcome *outcome, struct decision decision,
                             enum direction direction)
{
    const struct comparison *comparison = decision.comparison;
    bool worse = direction_is_worse(direction, comparison->better);
    double sign = direction_sign(direction), own = direction == UP ? outcome->low : outcome->high;
    double level = comparison->precision.alpha / 2, estimate = sign * outcome->estimate;
    bool beyond = outcome->p_beyond[direction] <= level;
    level *= worse && !beyond ? WARNING_SHARE : 1;
    bool moved = outcome->p_moved[direction] <= level;
    if (!beyond && estimate <= outcome->warn && sign * own <= estimate)
        return own;
    double least = beyond ? outcome->fail : moved ? 0 : -INFINITY;
    double most = fmin(estimate, beyond ? INFINITY : !moved ? 0 : worse ? outcome->fail : INFINITY);
    if (estimate <= least)
        return NAN;
    if ((sign * own > least || isinf(least)) && sign * own <= most)
        return own;
    decision.shares = beyond ? comparison->guard.at_tolerance : comparison->guard.at_zero;
    decision.enough = level;
    struct bound_search search = {{decide_claim, &decision}, direction, level, STEP_ACCURACY};
    double error = fmax(fabs(estimate), outcome->fail);
    return isinf(least) ? find_bound(outcome, &search, sign * most + 0.0, error > 0 ? error : 1)
                        : find_decided_root(&search, sign * least, sign * most, error);
}

static void test_direction(struct outcome *outcome, struct decision *decision,
                           enum direction direction)
{
    const struct comparison *comparison = decision->comparison;
    bool worse = direction_is_worse(direction, comparison->better);
    if (!worse && comparison->precision.verdict_only)
        return;
    decision->shares = comparison->guard.at_zero;
    if (!comparison->precision.failures_only)
        outcome->p_moved[direction] = decide_claim(decision, (struct claim){0, direction}).p;
    struct claim beyond = {direction_sign(direction) * outcome->fail, direction};
    if (!worse || (outcome->relative && beyond.change <= -1))
        return;
    decision->shares = comparison->guard.at_tolerance;
    struct claim_result result = decide_claim(decision, beyond);
    outcome->statistic[direction] = result.statistic;
    outcome->p_beyond[direction] = result.p;
}

/* The guard's p has no variance behind it, for the variance prior to doubt. */
static void credit_guard(struct outcome *outcome)
{
    const struct outcome before = *outcome;
    outcome->noise = (struct noise){0, 0};
    outcome_explain(outcome, "%s; a permutation test of the mean proves more", before.why);
}

void outcome_test(struct outcome *outcome, const struct comparison *comparison,
                  struct claim_test test)
{
    struct decision decision = {.outcome = outcome,
                                .comparison = comparison,
                                .test = test,
                                .enough = AMPLE_PROOF * comparison->precision.level};
    test_direction(outcome, &decision, DOWN);
    test_direction(outcome, &decision, UP);
    if (decision.rests_on_guard)
        credit_guard(outcome);
    if (comparison->precision.verdict_only || isnan(outcome->low))
        return;
    outcome->low = agreeing_bound(outcome, decision, UP);
    outcome->high = agreeing_bound(outcome, decision, DOWN);
    if (isnan(outcome->low) || isnan(outcome->high))
        outcome->low = outcome->high = NAN;
}

static bool is_all_negative(const struct sample *sample)
{
    return (sample->values && sample->count ? sample->values[sample->count - 1] : sample->mean) < 0;
}

void outcome_finish(struct outcome *outcome, const struct comparison *comparison)
{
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
