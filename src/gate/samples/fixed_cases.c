/* Tests about these very cases, whose only noise is that of their repeats.
 *
 * A change is tested by z = (sum of d - step) / sqrt(sum of V) over the cases, where d is the
 * candidate's mean less the moved baseline's. V is the variance of d if the case's repeats were
 * dealt to the sides at random, as in Cochran, Mantel and Haenszel's test:
 *
 *     V = (2 v_b + 2 v_c + d^2) / (2 n - 1),
 *
 * with v a side's mean squared deviation and n the repeats of the side that has fewer. Its
 * expectation is at least the variance of d, whatever each case's true change, and it is not zero
 * for a case that went from all passes to all failures. `step` corrects for continuity. The repeats
 * must be independent, within a case and between cases. */
#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/samples/fixed_cases.h"
#include "stats/numeric/distributions.h"

/* Where nothing varies, the search for a bound starts at this share of the values' size. */
static const double LEAST_ERROR = 1e-6;

/* Values and sds are divided by the test's `scale`, so that their squares are finite. */
struct fixed_case {
    struct pair value, deviation;
    double fewer_repeats;
    double least_variance;
};

struct fixed_test {
    const struct outcome *outcome;
    struct fixed_case *cases;
    size_t count;
    double scale;
    double step;
    double one_repeat; /* how far one repeat of a rate can move the sum; 0 for other values */
};

static double scale_of(const struct bound_metric *bound)
{
    double scale = 0;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (bound->sides[side].values)
            scale = fmax(scale, fmax(-bound->sides[side].least, bound->sides[side].greatest) *
                                    bound->sides[side].factor);
    return scale > 0 ? scale : 1;
}

static double deviation_of(struct repeats repeats)
{
    return repeats.sd * sqrt(1 - 1 / repeats.count);
}

/* Whether all of some repeats are 1 varies by at most the chance that exactly one is not, and
 * likewise for any. This is the unbiased estimate of that chance. */
static double chance_of_one(struct repeats repeats, enum repeats_rule rule, double drawn)
{
    double decisive = repeats_count_decisive(repeats, rule);
    if (decisive == 0)
        return 0;
    return drawn * decisive / repeats.count *
           repeats_chance_of_none(repeats.count - 1, decisive - 1, drawn - 1);
}

/* For all and any: the chance that exactly one side has a decisive repeat, if they are dealt at
 * random. A case that has changed may vary by more than that. */
static double reduced_variance(struct repeats before, struct repeats after, enum repeats_rule rule)
{
    double count = before.count + after.count, drawn = fmin(before.count, after.count);
    double decisive = repeats_count_decisive(before, rule) + repeats_count_decisive(after, rule);
    double if_unchanged = 2 * (repeats_chance_of_none(count, decisive, drawn) -
                               repeats_chance_of_none(count, decisive, 2 * drawn));
    return fmax(if_unchanged,
                chance_of_one(before, rule, drawn) + chance_of_one(after, rule, drawn));
}

/* Half of the least that a case's difference moves when two repeats change sides; 0 if none can. */
static double half_step(struct repeats before, struct repeats after, enum repeats_rule rule)
{
    double step = fmin(before.step, after.step);
    if (isinf(step))
        step = nearly_equal(before.mean, after.mean) ? 0 : fabs(after.mean - before.mean);
    return rule == REPEATS_MEAN ? step / fmin(before.count, after.count) : step;
}

static void gather_cases(struct fixed_test *test, const struct samples *samples, bool rate)
{
    struct groups b = samples->sides[BASELINE].cases, c = samples->sides[CANDIDATE].cases;
    enum repeats_rule rule = samples->repeating.rule;
    double steps = 0, varying = 0, reach = 0, scale = test->scale;
    test->cases = memory_array(samples->pairing.matched, sizeof *test->cases);
    for (size_t i = 0; i < c.count; i++) {
        const struct group *other = match_find(samples, BASELINE, c.items[i].key);
        if (!other)
            continue;
        struct repeats before = b.repeats[other - b.items], after = c.repeats[i];
        struct fixed_case *entry = &test->cases[test->count++];
        *entry = (struct fixed_case){.value = {other->value / scale, c.items[i].value / scale},
                                     .fewer_repeats = fmin(before.count, after.count)};
        if (rule == REPEATS_MEAN)
            entry->deviation =
                (struct pair){deviation_of(before) / scale, deviation_of(after) / scale};
        else
            entry->least_variance = reduced_variance(before, after, rule);
        double step = half_step(before, after, rule) / scale;
        steps += step;
        varying += step > 0;
        reach += rule == REPEATS_MEAN ? 1 / entry->fewer_repeats : 1;
    }
    test->step = varying > 0 ? steps / varying : 0;
    test->one_repeat = rate ? reach / (double)test->count : 0;
}

struct case_sums {
    double excess, variance; /* of the candidate over the moved baseline */
};

/* A rate that changed by more than was seen would have had more variance than was seen, by that of
 * a count of rare events (Wilson, 1927). So cases that all agree still leave an interval. */
static struct case_sums sum_cases(const struct fixed_test *test, double change)
{
    bool relative = test->outcome->relative;
    double factor = relative ? 1 + change : 1, shift = relative ? 0 : change / test->scale;
    struct case_sums sums = {0, 0};
    double claimed = 0;
    for (const struct fixed_case *at = test->cases; at < test->cases + test->count; at++) {
        double moved = factor * at->value.baseline + shift;
        double d = nearly_equal(moved, at->value.candidate) ? 0 : at->value.candidate - moved;
        double b = factor * at->deviation.baseline, c = at->deviation.candidate;
        sums.excess += d;
        sums.variance +=
            fmax((2 * b * b + 2 * c * c + d * d) / (2 * at->fewer_repeats - 1), at->least_variance);
        claimed += moved - at->value.baseline;
    }
    double seen = claimed + sums.excess;
    double unseen = fmax(fmax(claimed - fmax(seen, 0), fmin(seen, 0) - claimed), 0);
    sums.variance += test->one_repeat * unseen;
    return sums;
}

static struct claim_result test_change(void *state, struct claim claim)
{
    const struct fixed_test *test = state;
    struct case_sums sums = sum_cases(test, claim.change);
    if (!(sums.variance > 0))
        return (struct claim_result){NAN, 1};
    double error = sqrt(sums.variance), towards = direction_sign(claim.direction) * sums.excess;
    return (struct claim_result){sums.excess / error,
                                 gsl_cdf_ugaussian_Q((towards - test->step) / error)};
}

struct outcome fixed_cases_compare(const struct work *work, const struct comparison *comparison)
{
    struct outcome outcome = outcome_blank();
    outcome.method = METHOD_SCORE;
    outcome.question.kind = comparison->rate ? STAT_RATE : STAT_MEAN;
    outcome_explain(&outcome, "the cases are fixed, so only their repeats are noise");
    outcome_set_values(&outcome, comparison,
                       (struct pair){comparison->baseline.mean, comparison->candidate.mean});
    struct fixed_test fixed = {.outcome = &outcome, .scale = scale_of(work->task->bound)};
    gather_cases(&fixed, work->samples, comparison->rate);
    struct claim_test test = {test_change, &fixed};
    double sum_error = sqrt(sum_cases(&fixed, outcome.estimate).variance) + fixed.one_repeat;
    double error = fmax(sum_error / (double)fixed.count, LEAST_ERROR) * fixed.scale;
    outcome_invert(&outcome, &comparison->precision, test,
                   outcome.relative ? error / outcome.baseline : error);
    outcome_test(&outcome, comparison, test);
    outcome_finish(&outcome, comparison);
    free(fixed.cases);
    return outcome;
}

/* A limit has Student's test of a stratified mean, or for a rate Wilson's. */
struct fixed_limit {
    double value, error, degrees;
    double count; /* of the values that are averaged */
    bool rate;
};

/* A case with no repeat is taken to vary as much as all the rows do. */
static double case_variance(struct repeats repeats, enum repeats_rule rule,
                            const struct sample *rows, double scale)
{
    if (rule != REPEATS_MEAN)
        return chance_of_one(repeats, rule, repeats.count);
    return repeats.count * pow((repeats.count > 1 ? repeats.sd : rows->sd) / scale, 2);
}

static struct fixed_limit measure_limit(const struct work *work, const struct sample *rows)
{
    struct groups cases = work->samples->sides[CANDIDATE].cases;
    double scale = scale_of(work->task->bound), variance = 0, uncertainty = 0;
    for (size_t i = 0; i < cases.count; i++) {
        double own = case_variance(cases.repeats[i], work->samples->repeating.rule, rows, scale);
        variance += own;
        uncertainty += own * own / fmax(cases.repeats[i].count - 1, 1);
    }
    return (struct fixed_limit){.value = rows->mean,
                                .error = scale * sqrt(variance) / (double)rows->count,
                                .degrees = variance * variance / uncertainty,
                                .count = (double)rows->count,
                                .rate = work->task->bound->rate};
}

static struct claim_result test_limit(void *state, struct claim claim)
{
    const struct fixed_limit *limit = state;
    double sign = direction_sign(claim.direction), excess = limit->value - claim.change;
    if (nearly_equal(limit->value, claim.change))
        return (struct claim_result){0, 0.5};
    if (limit->rate) {
        double error = sqrt(limit->error * limit->error + fabs(excess) / limit->count);
        return (struct claim_result){
            excess / error, gsl_cdf_ugaussian_Q((sign * excess - 0.5 / limit->count) / error)};
    }
    if (!(limit->error > 0))
        return (struct claim_result){NAN, sign * excess > 0 ? exp2(-limit->count) : 1};
    double t = excess / limit->error;
    return (struct claim_result){t, student_tail(sign * t, limit->degrees)};
}

struct outcome fixed_cases_test_limits(const struct work *work, const struct one_sample *limits)
{
    struct fixed_limit limit = measure_limit(work, limits->rows);
    struct claim_test test = {test_limit, &limit};
    struct outcome outcome = outcome_blank();
    outcome.method = limit.rate ? METHOD_SCORE : METHOD_T;
    outcome.question = limits->question;
    outcome.estimate = outcome.candidate = limit.value;
    one_sample_test_limits(&outcome, limits, test);
    double least_error = limit.rate ? 1 / limit.count : LEAST_ERROR * scale_of(work->task->bound);
    outcome_invert(&outcome, &limits->precision, test, fmax(limit.error, least_error));
    if (limit.rate) {
        outcome.low = fmax(outcome.low, 0);
        outcome.high = fmin(outcome.high, 1);
    }
    return outcome;
}
