/* Rates and quantiles have exact binomial tests (Clopper and Pearson, 1934; the sign test). Means
 * have Student's t, which holds where the mean is near normal. So has a statistic of ids or
 * clusters, whose error comes from its spread over them, and the logarithm of an sd. An interval is
 * the values that the test does not reject. Here a claim's `change` is a value of the statistic. */
#include "stats/tests/one_sample.h"

#include <math.h>

#include "stats/comparison/ranks.h"
#include "stats/numeric/distributions.h"
#include "stats/tests/ks.h"
#include "stats/tests/methods.h"

/* A count, got back from a rate, that is this near a whole number is that number. */
static const double COUNT_ROUNDING = 1e-6;

struct observed_statistic {
    const struct sample *sample;
    struct question question;
    double value, error; /* the statistic as observed, and its standard error */
};

static struct claim_result test_mean(void *state, struct claim claim)
{
    const struct observed_statistic *observed = state;
    double sign = direction_sign(claim.direction), n = (double)observed->sample->count;
    if (observed->error == 0)
        return (struct claim_result){
            NAN, clearly_above(sign * observed->value, sign * claim.change) ? exp2(-n) : 1};
    double t = (observed->value - claim.change) / observed->error;
    return (struct claim_result){t, student_tail(sign * t, n - 1)};
}

static struct claim_result test_sd(void *state, struct claim claim)
{
    const struct observed_statistic *observed = state;
    double sign = direction_sign(claim.direction);
    if (claim.change <= 0)
        return (struct claim_result){NAN, claim.direction == DOWN};
    double t = log(observed->value / claim.change) * observed->value / observed->error;
    return (struct claim_result){t, student_tail(sign * t, (double)observed->sample->count - 1)};
}

static struct claim_result test_rate(void *state, struct claim claim)
{
    const struct observed_statistic *observed = state;
    double n = (double)observed->sample->count, hits = fmin(observed->value * n, n);
    if (fabs(hits - round(hits)) < COUNT_ROUNDING)
        hits = round(hits);
    if (claim.direction == UP)
        return (struct claim_result){NAN,
                                     claim.change < 0 ? 0 : binomial_tail(hits, n, claim.change)};
    return (struct claim_result){
        NAN, claim.change > 1 ? 0 : binomial_tail(n - hits, n, 1 - claim.change)};
}

/* The chance that `past` values or more lie beyond the true quantile, in `direction`. */
static double sign_test(const struct observed_statistic *observed, size_t past,
                        enum direction direction)
{
    double quantile = observed->question.quantile;
    return binomial_tail((double)past, (double)observed->sample->count,
                         direction == UP ? 1 - quantile : quantile);
}

static struct claim_result test_quantile(void *state, struct claim claim)
{
    const struct observed_statistic *observed = state;
    size_t count = observed->sample->count;
    struct ranks ranks = {.candidate = observed->sample, .claim = claim};
    size_t passed =
        ranks_candidates_up_to(&ranks, direction_sign(claim.direction) * claim.change, 0, count);
    return (struct claim_result){NAN, sign_test(observed, count - passed, claim.direction)};
}

static double quantile_bound(const struct observed_statistic *observed, enum direction direction,
                             double level)
{
    size_t count = observed->sample->count, low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sign_test(observed, count - middle, direction) <= level)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return -direction_sign(direction) * INFINITY;
    return observed->sample->values[direction == UP ? low - 1 : count - low];
}

static struct claim_test choose_test(struct outcome *outcome, struct observed_statistic *observed,
                                     bool by_units)
{
    const struct sample *sample = observed->sample;
    double n = (double)sample->count;
    enum stat_kind kind = observed->question.kind;
    if (kind == STAT_RATE && (sample_is_binary(sample) || sample->sd == 0)) {
        outcome->method = METHOD_EXACT;
        observed->error = sqrt(observed->value * (1 - observed->value) / n) + 1 / n;
        return (struct claim_test){test_rate, observed};
    }
    if (kind == STAT_QUANTILE && !by_units) {
        outcome->method = METHOD_QUANTILE;
        return (struct claim_test){test_quantile, observed};
    }
    outcome->method = METHOD_T;
    if (kind == STAT_SD && !by_units && sample->sd > 0) {
        observed->error = sd_log_error(sample) * sample->sd;
        return (struct claim_test){test_sd, observed};
    }
    observed->error = sample->sd / sqrt(n);
    return (struct claim_test){test_mean, observed};
}

static void set_interval(struct outcome *outcome, const struct one_sample *limits,
                         struct claim_test test)
{
    const struct observed_statistic *observed = test.state;
    double level = limits->precision.alpha / 2;
    if (outcome->method == METHOD_QUANTILE) {
        outcome->low = fmin(quantile_bound(observed, UP, level), observed->value);
        outcome->high = fmax(quantile_bound(observed, DOWN, level), observed->value);
        size_t least = quantile_least_count(observed->question.quantile, level);
        outcome->least_count = observed->sample->count < least ? least : 0;
    } else if (observed->error > 0) {
        outcome_invert(outcome, &limits->precision, test, observed->error);
    } else {
        size_t least = quantile_least_count(0.5, level);
        bool provable = observed->sample->count >= least;
        outcome->least_count = provable ? 0 : least;
        outcome->low = provable ? observed->value : -INFINITY;
        outcome->high = provable ? observed->value : INFINITY;
    }
    if (observed->question.kind == STAT_RATE && !isnan(outcome->low)) {
        outcome->low = observed->value > 0 ? fmax(outcome->low, 0) : 0;
        outcome->high = observed->value < 1 ? fmin(outcome->high, 1) : 1;
    }
}

void one_sample_test_limits(struct outcome *outcome, const struct one_sample *limits,
                            struct claim_test test)
{
    for (enum direction direction = DOWN; direction <= UP; direction++) {
        double limit = direction == UP ? limits->max : limits->min;
        if (isnan(limit))
            continue;
        struct claim_result result = test.run(test.state, (struct claim){limit, direction});
        outcome->statistic[direction] = result.statistic;
        outcome->p_beyond[direction] = result.p;
    }
}

struct outcome one_sample_test(const struct one_sample *limits)
{
    struct outcome outcome = outcome_blank();
    outcome.question = limits->question;
    outcome.estimate = outcome.candidate = sample_stat(limits->rows, limits->question);
    struct observed_statistic observed = {limits->units ? limits->units : limits->rows,
                                          limits->question, outcome.estimate, 0};
    if (observed.sample->count < 2)
        return outcome;
    struct claim_test test = choose_test(&outcome, &observed, limits->units && limits->clustered);
    one_sample_test_limits(&outcome, limits, test);
    set_interval(&outcome, limits, test);
    return outcome;
}

/* The true distance is within Smirnov's two-sided critical distance of the observed one. */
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
