/* With the baseline scaled by k, t = (c - k b) / sqrt(se_c^2 + k^2 se_b^2), on Welch's (1947) and
 * Satterthwaite's degrees of freedom; the k that are not rejected are Fieller's (1954) interval.
 * It holds where the means are near normal: light tails, or many values. */
#include "stats/tests/student.h"

#include <math.h>

#include "stats/numeric/distributions.h"
#include "stats/tests/methods.h"

/* An error this small beside the values is rounding, not noise. */
static const double NO_NOISE = 1e-15;

/* Constant sides that differ by more than this factor, but are too few to prove it, count as too
 * few rather than pass. Smaller differences are common with coarse timers and small counts. */
static const double LARGE_FACTOR = 3;

static double standard_error(const struct sample *sample)
{
    return sample->sd / sqrt((double)sample->count);
}

static double mean_size(const struct contrast *contrast)
{
    const struct comparison *comparison = contrast->comparison;
    return fmax(fabs(comparison->baseline.mean), fabs(comparison->candidate.mean));
}

static void describe_pairs(struct contrast *contrast, const struct comparison *comparison)
{
    const struct sample *baseline = &comparison->baseline, *candidate = &comparison->candidate;
    double n = (double)baseline->count, scale = fmax(baseline->sd, candidate->sd);
    double products = 0, squares = 0, residuals = 0, changed = 0;
    for (int pass = 0; pass < 2 && scale > 0; pass++) {
        for (size_t i = 0; i < baseline->count; i++) {
            struct pair pair = comparison->pairs[i];
            double b = (pair.baseline - baseline->mean) / scale;
            double d = (pair.candidate - candidate->mean) / scale - b;
            if (pass == 1) {
                residuals += (d - contrast->slope * b) * (d - contrast->slope * b);
                continue;
            }
            products += d * b;
            squares += b * b;
            changed += !nearly_equal(pair.baseline, pair.candidate);
        }
        contrast->slope = baseline->sd > 0 && squares > 0 ? products / squares : 0;
    }
    contrast->residual_error = scale * sqrt(residuals / (n * (n - 1)));
    /* If most pairs are unchanged, k changed ones prove no more than their k signs do. */
    if (scale > 0 && 2 * changed <= n)
        contrast->least_p = exp2(-changed);
}

struct contrast contrast_make(const struct outcome *outcome, const struct comparison *comparison)
{
    struct pair means = {comparison->baseline.mean, comparison->candidate.mean};
    struct contrast contrast = {
        .outcome = outcome,
        .comparison = comparison,
        .change = outcome_change(outcome, means),
        .baseline_error = standard_error(&comparison->baseline),
        .candidate_error = standard_error(&comparison->candidate),
    };
    if (comparison->pairs)
        describe_pairs(&contrast, comparison);
    return contrast;
}

static double moved_baseline_error(const struct contrast *contrast, double change)
{
    return contrast->baseline_error * (contrast->outcome->relative ? 1 + change : 1);
}

/* Student's error, for sides that have the same variance. */
static double pooled_error(const struct sample *b, const struct sample *c, double baseline_sd)
{
    double m = (double)b->count, n = (double)c->count;
    return hypot(baseline_sd * sqrt(m - 1), c->sd * sqrt(n - 1)) *
           sqrt((1 / m + 1 / n) / (m + n - 2));
}

static double error_after(const struct contrast *contrast, double change)
{
    const struct sample *b = &contrast->comparison->baseline, *c = &contrast->comparison->candidate;
    double moved_error = moved_baseline_error(contrast, change);
    if (contrast->comparison->doubt_variance)
        return fmax(hypot(contrast->candidate_error, moved_error),
                    pooled_error(b, c, moved_error * sqrt((double)b->count)));
    if (!contrast->comparison->pairs)
        return hypot(contrast->candidate_error, moved_error);
    double stretch = contrast->slope - (contrast->outcome->relative ? change : 0);
    return hypot(contrast->residual_error, stretch * contrast->baseline_error);
}

static bool is_noiseless(const struct contrast *contrast, double change)
{
    return error_after(contrast, change) <= NO_NOISE * mean_size(contrast);
}

bool contrast_is_constant(const struct contrast *contrast)
{
    return is_noiseless(contrast, contrast->change);
}

double contrast_statistic(const struct contrast *contrast, double change)
{
    double mean = contrast->comparison->candidate.mean;
    double moved = outcome_move(contrast->outcome, contrast->comparison->baseline.mean, change);
    if (!is_noiseless(contrast, change))
        return (mean - moved) / error_after(contrast, change);
    if (nearly_equal(mean, moved))
        return 0;
    return mean > moved ? INFINITY : -INFINITY;
}

double contrast_degrees(const struct contrast *contrast, double change)
{
    double baseline = (double)contrast->comparison->baseline.count - 1;
    double candidate = (double)contrast->comparison->candidate.count - 1;
    if (contrast->comparison->pairs || is_noiseless(contrast, change))
        return baseline;
    double ratio = contrast->candidate_error /
                   hypot(contrast->candidate_error, moved_baseline_error(contrast, change));
    return satterthwaite_degrees(ratio * ratio, candidate, baseline);
}

double contrast_error(const struct contrast *contrast)
{
    double error = error_after(contrast, contrast_is_constant(contrast) ? 0 : contrast->change);
    return contrast->outcome->relative ? error / contrast->comparison->baseline.mean : error;
}

/* The standard error of the difference, for values whose sd is 1. */
static double unit_error(const struct comparison *comparison)
{
    double baseline = comparison->pairs ? 0 : 1 / (double)comparison->baseline.count;
    return sqrt(baseline + 1 / (double)comparison->candidate.count);
}

/* Relative noise is a share of the average of the two means. As a share of the baseline alone, it
 * would look larger whenever the candidate rose. */
struct noise contrast_noise(const struct contrast *contrast)
{
    const struct comparison *comparison = contrast->comparison;
    double average = (comparison->baseline.mean + comparison->candidate.mean) / 2;
    double error = error_after(contrast, comparison->pairs ? contrast->change : 0);
    return (struct noise){error / (contrast->outcome->relative ? average : 1) /
                              unit_error(comparison),
                          contrast_degrees(contrast, contrast->change)};
}

/* Without noise, t is 0 or infinite. One distribution is likeliest to give two different constant
 * sides if it has two values of equal chance, and then it does so once in 2^N. */
static double constant_p(const struct comparison *comparison, double statistic)
{
    size_t count = comparison->baseline.count;
    if (!comparison->pairs)
        count += comparison->candidate.count;
    return statistic > 0 ? exp2(-(double)count) : 1;
}

struct claim_result contrast_test_claim(void *state, struct claim claim)
{
    const struct contrast *contrast = state;
    double statistic = contrast_statistic(contrast, claim.change);
    double towards = direction_sign(claim.direction) * statistic;
    if (is_noiseless(contrast, claim.change))
        return (struct claim_result){NAN, constant_p(contrast->comparison, towards)};
    double p = student_tail(towards, contrast_degrees(contrast, claim.change));
    if (direction_sign(claim.direction) * claim.change >= 0)
        p = fmax(p, contrast->least_p);
    return (struct claim_result){statistic, p};
}

static void describe_constants(struct outcome *outcome, const struct comparison *comparison)
{
    outcome->method = METHOD_EXACT;
    outcome_explain(outcome, comparison->pairs ? "every pair changed by the same amount"
                                               : "both sides are constant");
    outcome->low = outcome->high = outcome->estimate;
    double larger = fmax(fabs(outcome->baseline), fabs(outcome->candidate));
    if (larger > LARGE_FACTOR * fmin(fabs(outcome->baseline), fabs(outcome->candidate)) &&
        constant_p(comparison, 1) > comparison->precision.level)
        outcome->least_count =
            (size_t)ceil(-log2(comparison->precision.level) / (comparison->pairs ? 1 : 2));
    if (outcome->estimate != 0 && constant_p(comparison, 1) > comparison->precision.alpha / 2) {
        outcome->low = outcome->relative ? -1 : -INFINITY;
        outcome->high = INFINITY;
    }
}

void student_set_interval(struct outcome *outcome, const struct comparison *comparison)
{
    struct contrast contrast = contrast_make(outcome, comparison);
    outcome_invert(outcome, &comparison->precision,
                   (struct claim_test){contrast_test_claim, &contrast}, contrast_error(&contrast));
}

void student_compare(struct outcome *outcome, const struct comparison *comparison)
{
    struct contrast contrast = contrast_make(outcome, comparison);
    struct claim_test test = {contrast_test_claim, &contrast};
    outcome->method = METHOD_T;
    if (!contrast_is_constant(&contrast))
        outcome->noise = contrast_noise(&contrast);
    if (contrast_is_constant(&contrast) && is_noiseless(&contrast, 0))
        describe_constants(outcome, comparison);
    else
        outcome_invert(outcome, &comparison->precision, test, contrast_error(&contrast));
    outcome_test(outcome, comparison, test);
}
