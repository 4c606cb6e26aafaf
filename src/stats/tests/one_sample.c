/* Rates and quantiles have exact binomial tests (Clopper and Pearson, 1934; the sign test). Means
 * have Student's t, and so has any statistic of ids or clusters, by the spread of its values over
 * them. An interval is the values that the test does not reject. */
#include "stats/tests/one_sample.h"

#include <math.h>

#include "stats/comparison/ranks.h"
#include "stats/numeric/distributions.h"
#include "stats/tests/ks.h"
#include "stats/tests/quantile.h"
#include "stats/tests/sd.h"

struct subject {
    const struct sample *sample;
    struct question question;
    double value, error;
};

static struct evidence weigh_mean(void *state, struct claim claim)
{
    const struct subject *subject = state;
    double sign = direction_sign(claim.direction), n = (double)subject->sample->count;
    if (subject->error == 0)
        return (struct evidence){
            NAN, clearly_above(sign * subject->value, sign * claim.change) ? exp2(-n) : 1};
    double t = (subject->value - claim.change) / subject->error;
    return (struct evidence){t, student_tail(sign * t, n - 1)};
}

static struct evidence weigh_sd(void *state, struct claim claim)
{
    const struct subject *subject = state;
    double sign = direction_sign(claim.direction);
    if (claim.change <= 0)
        return (struct evidence){NAN, claim.direction == DOWN};
    double t = log(subject->value / claim.change) * subject->value / subject->error;
    return (struct evidence){t, student_tail(sign * t, (double)subject->sample->count - 1)};
}

static struct evidence weigh_rate(void *state, struct claim claim)
{
    const struct subject *subject = state;
    double n = (double)subject->sample->count, hits = fmin(subject->value * n, n);
    if (fabs(hits - round(hits)) < 1e-6)
        hits = round(hits);
    if (claim.direction == UP)
        return (struct evidence){NAN, claim.change < 0 ? 0 : binomial_tail(hits, n, claim.change)};
    return (struct evidence){NAN,
                             claim.change > 1 ? 0 : binomial_tail(n - hits, n, 1 - claim.change)};
}

/* The chance of so many values past a point that is the quantile. */
static double sign_test(const struct subject *subject, size_t past, enum direction direction)
{
    double quantile = subject->question.quantile;
    return binomial_tail((double)past, (double)subject->sample->count,
                         direction == UP ? 1 - quantile : quantile);
}

static struct evidence weigh_quantile(void *state, struct claim claim)
{
    const struct subject *subject = state;
    size_t count = subject->sample->count;
    struct ranks ranks = {.candidate = subject->sample, .claim = claim};
    size_t passed =
        ranks_candidates_up_to(&ranks, direction_sign(claim.direction) * claim.change, 0, count);
    return (struct evidence){NAN, sign_test(subject, count - passed, claim.direction)};
}

static double quantile_bound(const struct subject *subject, enum direction direction, double level)
{
    size_t count = subject->sample->count, low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sign_test(subject, count - middle, direction) <= level)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return -direction_sign(direction) * INFINITY;
    return subject->sample->values[direction == UP ? low - 1 : count - low];
}

static struct test choose_test(struct outcome *outcome, struct subject *subject, bool by_units)
{
    const struct sample *sample = subject->sample;
    double n = (double)sample->count;
    enum stat_kind kind = subject->question.kind;
    if (kind == STAT_RATE && (sample_is_binary(sample) || sample->sd == 0)) {
        outcome->method = METHOD_EXACT;
        subject->error = sqrt(subject->value * (1 - subject->value) / n) + 1 / n;
        return (struct test){weigh_rate, subject};
    }
    if (kind == STAT_QUANTILE && !by_units) {
        outcome->method = METHOD_QUANTILE;
        return (struct test){weigh_quantile, subject};
    }
    outcome->method = METHOD_T;
    if (kind == STAT_SD && !by_units && sample->sd > 0) {
        subject->error = sd_log_error(sample) * sample->sd;
        return (struct test){weigh_sd, subject};
    }
    subject->error = sample->sd / sqrt(n);
    return (struct test){weigh_mean, subject};
}

static void set_interval(struct outcome *outcome, const struct one_sample *level, struct test test)
{
    const struct subject *subject = test.state;
    double side = level->precision.alpha / 2;
    if (outcome->method == METHOD_QUANTILE) {
        outcome->low = fmin(quantile_bound(subject, UP, side), subject->value);
        outcome->high = fmax(quantile_bound(subject, DOWN, side), subject->value);
        size_t least = quantile_least_count(subject->question.quantile, side);
        outcome->least_count = subject->sample->count < least ? least : 0;
    } else if (subject->error > 0) {
        outcome_invert(outcome, &level->precision, test, subject->error);
    } else {
        size_t least = quantile_least_count(0.5, side);
        bool provable = subject->sample->count >= least;
        outcome->least_count = provable ? 0 : least;
        outcome->low = provable ? subject->value : -INFINITY;
        outcome->high = provable ? subject->value : INFINITY;
    }
    if (subject->question.kind == STAT_RATE && !isnan(outcome->low)) {
        outcome->low = subject->value > 0 ? fmax(outcome->low, 0) : 0;
        outcome->high = subject->value < 1 ? fmin(outcome->high, 1) : 1;
    }
}

struct outcome one_sample_test(const struct one_sample *level)
{
    struct outcome outcome = outcome_blank();
    outcome.question = level->question;
    outcome.estimate = outcome.candidate = sample_stat(level->rows, level->question);
    struct subject subject = {level->units ? level->units : level->rows, level->question,
                              outcome.estimate, 0};
    if (subject.sample->count < 2)
        return outcome;
    struct test test = choose_test(&outcome, &subject, level->units && level->clustered);
    for (enum direction direction = DOWN; direction <= UP; direction++) {
        double limit = direction == UP ? level->max : level->min;
        if (isnan(limit))
            continue;
        struct evidence evidence = test.weigh(&subject, (struct claim){limit, direction});
        outcome.statistic[direction] = evidence.statistic;
        outcome.p_beyond[direction] = evidence.p;
    }
    set_interval(&outcome, level, test);
    return outcome;
}

/* The observed distance is within the two-sided Smirnov distance of the true one. */
struct outcome one_sample_test_distance(const struct comparison *comparison, double max,
                                        double distance)
{
    size_t m = comparison->baseline.count, n = comparison->candidate.count;
    struct outcome outcome = outcome_blank();
    double reach = ks_smirnov_distance(comparison->precision.alpha / 4, m, n);
    outcome.method = METHOD_KS;
    outcome.estimate = outcome.statistic[UP] = distance;
    outcome.low = fmax(distance - reach, 0);
    outcome.high = fmin(distance + reach, 1);
    if (distance > max)
        outcome.p_beyond[UP] = fmin(2 * ks_smirnov_p(distance - max, m, n), 1);
    return outcome;
}
