/* p = P(candidate's draw is not past the moved baseline's draw), taking for each side the draws
 * that are biased against the claim. It is computed from the mean, sd and skewness of that
 * difference rather than by counting, so it is smooth and has no floor. A long tail is taken as a
 * gamma's (Wilson and Hilferty, 1931) and a short one as normal, and Student's t allows for few
 * units. It needs two units a side. */
#include "stats/scores/draws.h"

#include <float.h>
#include <math.h>

#include "stats/numeric/distributions.h"

/* The draws are finite in number, so their sd is worth no more degrees of freedom than this. */
static const double MOST_DEGREES = 500;

/* A skewness this small is rounding, and so is a spread this small beside the score. */
static const double NO_SKEWNESS = 1e-6, NO_NOISE = 1e-13;

struct moments {
    double mean, sd, skewness;
};

static struct moments measure_draws(const double *values)
{
    struct moments moments = {0};
    double squares = 0, cubes = 0;
    for (size_t i = 0; i < DRAW_COUNT; i++)
        moments.mean += values[i];
    moments.mean /= DRAW_COUNT;
    for (size_t i = 0; i < DRAW_COUNT; i++) {
        double deviation = values[i] - moments.mean;
        squares += deviation * deviation;
        cubes += deviation * deviation * deviation;
    }
    double sd = sqrt(squares / DRAW_COUNT), cubed = sd * sd * sd;
    moments.sd = sd > NO_NOISE * fabs(moments.mean) ? sd : 0;
    moments.skewness = cubed > 0 ? cubes / DRAW_COUNT / cubed : 0;
    return moments;
}

/* Tests the claim that a quantity with these moments is past zero in `direction`. */
static struct claim_result test_moments(struct moments moments, enum direction direction,
                                        double degrees)
{
    double sign = direction_sign(direction);
    degrees = fmin(degrees, MOST_DEGREES);
    if (moments.sd == 0)
        return (struct claim_result){NAN, sign * moments.mean > 0 ? exp2(-degrees - 1) : 1};
    double z = sign * moments.mean / moments.sd, skewness = -sign * moments.skewness;
    if (z > 0 && skewness > NO_SKEWNESS)
        z = fmin(z, 6 / skewness * (cbrt(1 + skewness * z / 2) - 1) + skewness / 6);
    return (struct claim_result){moments.mean / moments.sd, student_tail(z, degrees)};
}

double draws_error(const struct draws *draws)
{
    return fmax(measure_draws(draws->leaning[DOWN]).sd, measure_draws(draws->leaning[UP]).sd);
}

struct change_test {
    struct draws_pair sides;
    const struct outcome *outcome;
    double baseline_error, candidate_error;
};

/* Satterthwaite's, for independent sides. */
static double change_degrees(const struct change_test *test, double change)
{
    double m = test->sides.baseline->effective_count - 1;
    double n = test->sides.candidate->effective_count - 1;
    double error = hypot(test->candidate_error,
                         test->baseline_error * (test->outcome->relative ? 1 + change : 1));
    if (test->sides.paired || error == 0)
        return fmin(m, n);
    return satterthwaite_degrees(pow(test->candidate_error / error, 2), n, m);
}

/* The noise of an RMSE is in proportion to it, so a small group that is low by luck would also look
 * sure. Its logarithm has no such fault. A shift goes to the side that it keeps positive. */
static double log_excess(const struct outcome *outcome, struct pair draw, double change)
{
    if (outcome->relative || change > 0)
        draw.baseline = outcome_move(outcome, draw.baseline, change);
    else
        draw.candidate -= change;
    return log(fmax(draw.candidate, DBL_MIN)) - log(fmax(draw.baseline, DBL_MIN));
}

/* Normal errors give that logarithm a variance of 1 / 2n. A few rows show too little of it, so the
 * share that five more would have in the sample is added. */
static double unseen_log_error(const struct draws *draws)
{
    static const double IMAGINED_ROWS = 5;
    double n = draws->effective_count;
    return sqrt(IMAGINED_ROWS / (n + IMAGINED_ROWS) / (2 * n));
}

static struct claim_result test_change(void *state, struct claim claim)
{
    const struct change_test *test = state;
    const double *baseline = test->sides.baseline->leaning[claim.direction];
    const double *candidate = test->sides.candidate->leaning[direction_opposite(claim.direction)];
    double differences[DRAW_COUNT];
    bool by_logs = test->sides.candidate->kind == FORMULA_RMSE && !test->sides.paired;
    for (size_t i = 0; i < DRAW_COUNT; i++)
        differences[i] =
            by_logs
                ? log_excess(test->outcome, (struct pair){baseline[i], candidate[i]}, claim.change)
                : candidate[i] - outcome_move(test->outcome, baseline[i], claim.change);
    struct moments moments = measure_draws(differences);
    if (by_logs)
        moments.sd = hypot(moments.sd, hypot(unseen_log_error(test->sides.baseline),
                                             unseen_log_error(test->sides.candidate)));
    return test_moments(moments, claim.direction, change_degrees(test, claim.change));
}

static void set_interval(struct outcome *outcome, const struct precision *precision,
                         struct claim_test test, double error)
{
    if (error > 0)
        outcome_invert(outcome, precision, test, error);
    else
        outcome->low = outcome->high = outcome->estimate;
}

static void keep_within(struct outcome *outcome, double least, double most)
{
    if (isnan(outcome->low))
        return;
    outcome->low = fmin(fmax(outcome->low, least), outcome->estimate);
    outcome->high = fmax(fmin(outcome->high, most), outcome->estimate);
}

struct outcome draws_compare(struct draws_pair sides, const struct comparison *comparison)
{
    struct outcome outcome = outcome_blank();
    struct comparison own = *comparison;
    own.baseline = (struct sample){.mean = sides.baseline->value};
    own.candidate = (struct sample){.mean = sides.candidate->value};
    outcome_set_values(&outcome, &own, (struct pair){own.baseline.mean, own.candidate.mean});
    if (isnan(own.baseline.mean) || isnan(own.candidate.mean))
        outcome.estimate = NAN;
    if (!sides.baseline->leaning[UP] || !sides.candidate->leaning[UP])
        return outcome;
    struct change_test state = {sides, &outcome, draws_error(sides.baseline),
                                draws_error(sides.candidate)};
    struct claim_test test = {test_change, &state};
    double error = hypot(state.baseline_error, state.candidate_error);
    outcome.method = METHOD_BOOTSTRAP;
    set_interval(&outcome, &own.precision, test,
                 outcome.relative ? error / outcome.baseline : error);
    outcome_test(&outcome, &own, test);
    outcome_finish(&outcome, &own);
    struct score_range range = formula_range(sides.candidate->kind);
    double width = range.most - range.least;
    if (!outcome.relative && isfinite(width))
        keep_within(&outcome, sides.candidate->kind == FORMULA_MIX ? 0 : -width, width);
    return outcome;
}

struct limit_test {
    const struct draws *draws;
    struct moments leaning[2];
};

/* The arcsine transform, after which a share is about as noisy near 0 or 1 as between. Outside the
 * score's range it goes on as a straight line. */
static double stabilize_variance(const struct draws *draws, double value)
{
    struct score_range range = formula_range(draws->kind);
    if (isinf(range.most - range.least) || draws->kind == FORMULA_ECE)
        return value;
    value = (value - range.least) / (range.most - range.least);
    double share = fmin(fmax(value, 0), 1);
    return asin(sqrt(share)) + (value - share);
}

static struct claim_result test_limit(void *context, struct claim claim)
{
    const struct limit_test *state = context;
    struct moments moments = state->leaning[direction_opposite(claim.direction)];
    moments.mean -= stabilize_variance(state->draws, claim.change);
    return test_moments(moments, claim.direction, state->draws->effective_count - 1);
}

struct outcome draws_test_limits(const struct draws *draws, const struct one_sample *limits)
{
    struct outcome outcome = outcome_blank();
    outcome.estimate = outcome.candidate = draws->value;
    if (!draws->leaning[UP])
        return outcome;
    struct limit_test state = {.draws = draws};
    for (enum direction direction = DOWN; direction <= UP; direction++) {
        double values[DRAW_COUNT];
        for (size_t i = 0; i < DRAW_COUNT; i++)
            values[i] = stabilize_variance(draws, draws->leaning[direction][i]);
        state.leaning[direction] = measure_draws(values);
    }
    struct claim_test test = {test_limit, &state};
    one_sample_test_limits(&outcome, limits, test);
    outcome.method = METHOD_BOOTSTRAP;
    set_interval(&outcome, &limits->precision, test, draws_error(draws));
    keep_within(&outcome, formula_range(draws->kind).least, formula_range(draws->kind).most);
    return outcome;
}
