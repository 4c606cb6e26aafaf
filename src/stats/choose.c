/* The decision rule: the shape of the pooled residuals picks t, the bootstrap or KS, as in the
 * table under CHOOSING THE TEST in stochgate-methods(7). The thresholds were tuned by simulation,
 * with scripts/calibration, and that page has what they achieve. */
#include "stats/choose.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/shape.h"
#include "stats/tests/methods.h"
#include "stats/tests/student.h"

/* Each limit widens by its sampling error, so that normal data seldom cross it by chance. */
static const double HEAVY_KURTOSIS = 0.20, KURTOSIS_ERROR = 0.2;
static const double SKEWED = 0.08, SKEWNESS_ERROR = 0.7;

/* Spikes or a far second mode stretch the sd, but not the interval that holds half the values. */
static const double HEAVY_SD_RATIO = 1.7;

enum {
    FEWEST_TO_RESAMPLE = 8,   /* a side; fewer values say too little about their own shape */
    LARGER_SIDE_RATIO = 2,    /* a side this many times larger shows the shape for both */
    NORMAL_MEAN_COUNT = 5000, /* fewer values may hide a skewed tail */
};

/* A mean whose own skewness is below this is as good as normal. */
static const double NORMAL_MEAN_SKEWNESS = 0.05;

static size_t smaller_count(const struct comparison *comparison)
{
    size_t m = comparison->baseline.count, n = comparison->candidate.count;
    return m < n ? m : n;
}

static size_t total_count(const struct comparison *comparison)
{
    return comparison->baseline.count + comparison->candidate.count;
}

static bool has_normal_mean(const struct sample *sample)
{
    if (sample->count <= NORMAL_MEAN_COUNT)
        return false;
    return sample->sd == 0 || fabs(sample_moment(sample, sample->mean, sample->sd, 3)) <
                                  NORMAL_MEAN_SKEWNESS * sqrt((double)sample->count);
}

static bool is_skewed(const struct shape *shape, size_t count)
{
    return fabs(shape->l_skewness) > fmax(SKEWED, SKEWNESS_ERROR / sqrt((double)count));
}

/* If the tail is heavy, also writes the reason into the outcome. */
static bool is_heavy_tailed(struct outcome *outcome, const struct shape *shape, size_t count)
{
    if (shape->l_kurtosis > HEAVY_KURTOSIS + KURTOSIS_ERROR / sqrt((double)count))
        outcome_explain(outcome, "heavy tail: L-kurtosis %.2f", shape->l_kurtosis);
    else if (shape->sd_ratio > HEAVY_SD_RATIO)
        outcome_explain(outcome, "spikes or a second mode: the sd is %.3g times the densest half",
                        shape->sd_ratio);
    else
        return false;
    return true;
}

static bool takes_logarithms(const struct comparison *comparison)
{
    struct outcome scratch = outcome_blank();
    outcome_set_values(&scratch, comparison,
                       (struct pair){comparison->baseline.mean, comparison->candidate.mean});
    return comparison->question.kind == STAT_AUTO && !comparison->rate && scratch.relative &&
           comparison->baseline.values[0] > 0 && comparison->candidate.values[0] > 0;
}

static void student_doubting_variance(struct outcome *outcome, const struct comparison *comparison)
{
    struct comparison doubting = *comparison;
    doubting.doubt_variance = true;
    student_compare(outcome, &doubting);
}

static void bootstrap_doubting_variance(struct outcome *outcome,
                                        const struct comparison *comparison)
{
    struct comparison doubting = *comparison;
    doubting.doubt_variance = true;
    bootstrap_compare(outcome, &doubting);
}

/* The method for the mean, or for the geometric mean. If `heavy_tailed`, the outcome already has
 * that as its reason. */
static method_function *choose_for_mean(struct outcome *outcome,
                                        const struct comparison *comparison,
                                        const struct shape *shape, bool heavy_tailed)
{
    size_t total = total_count(comparison), smaller = smaller_count(comparison);
    bool irregular = heavy_tailed || shape->tied || is_skewed(shape, total);
    bool other_shows_shape = irregular && total - smaller >= LARGER_SIDE_RATIO * smaller &&
                             total - smaller >= FEWEST_TO_RESAMPLE;
    if (smaller < FEWEST_TO_RESAMPLE && !shape->tied && takes_logarithms(comparison)) {
        outcome_explain(outcome, "under %d values a side, all positive: logarithms",
                        FEWEST_TO_RESAMPLE);
        return student_compare_logarithms;
    }
    if (smaller < FEWEST_TO_RESAMPLE && !other_shows_shape) {
        outcome_explain(outcome, "under %d values a side", FEWEST_TO_RESAMPLE);
        return student_doubting_variance;
    }
    if (!irregular) {
        outcome_explain(outcome, "light tail: L-kurtosis %.2f, L-skewness %.2f", shape->l_kurtosis,
                        round(100 * shape->l_skewness) / 100 + 0.0);
        return student_compare;
    }
    if (has_normal_mean(&comparison->baseline) && has_normal_mean(&comparison->candidate)) {
        outcome_explain(outcome, "so many values that the mean is normal");
        return student_compare;
    }
    if (shape->tied)
        outcome_explain(outcome, "half of the values are equal");
    else if (!heavy_tailed)
        outcome_explain(outcome, "skewed: L-skewness %.2f", shape->l_skewness);
    return shape->tied ? bootstrap_doubting_variance : bootstrap_compare;
}

static void compare_independent(struct outcome *outcome, const struct comparison *comparison)
{
    struct shape shape = shape_measure(&comparison->baseline, &comparison->candidate);
    bool heavy_tailed = !shape.tied && is_heavy_tailed(outcome, &shape, total_count(comparison));
    bool any_statistic =
        comparison->question.kind == STAT_AUTO && !comparison->rate && !comparison->averages_only;
    if (heavy_tailed && any_statistic &&
        guarded_ks_can_reach(comparison, comparison->precision.level)) {
        guarded_ks_compare(outcome, comparison);
        return;
    }
    method_function *method = choose_for_mean(outcome, comparison, &shape, heavy_tailed);
    bool noisy = comparison->baseline.sd > 0 || comparison->candidate.sd > 0;
    if (method != student_compare_logarithms && !comparison->rate &&
        (heavy_tailed || (shape.tied && any_statistic && noisy)))
        outlier_guard_compare(outcome, comparison, method);
    else
        method(outcome, comparison);
}

static void compare_pairs(struct outcome *outcome, const struct comparison *comparison)
{
    size_t count = comparison->baseline.count;
    double *values = memory_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = comparison->pairs[i].candidate - comparison->pairs[i].baseline;
    sort_values(values, count);
    struct sample differences = sample_describe(values, count);
    struct shape shape = shape_measure(&differences, NULL);
    bool skewed = count >= FEWEST_TO_RESAMPLE && !shape.tied && is_skewed(&shape, count) &&
                  !has_normal_mean(&differences);
    bool outlying = differences.sd > 0 && (skewed || is_heavy_tailed(outcome, &shape, count));
    method_function *method = skewed ? bootstrap_compare : student_compare;
    if (skewed)
        outcome_explain(outcome, "paired, with skewed differences: L-skewness %.2f",
                        shape.l_skewness);
    else
        outcome_explain(outcome, "paired: the mean difference");
    if (outlying && !comparison->rate)
        outlier_guard_compare(outcome, comparison, method);
    else
        method(outcome, comparison);
    free(values);
}

/* Means of several 0s and 1s are ordinary numbers, unless they show no noise at all. */
static bool suits_rate_test(const struct comparison *comparison)
{
    if (!comparison->rate)
        return false;
    if (sample_is_binary(&comparison->baseline) && sample_is_binary(&comparison->candidate))
        return true;
    struct outcome scratch = outcome_blank();
    struct contrast contrast = contrast_make(&scratch, comparison);
    return contrast_is_constant(&contrast);
}

static void compare_pinned(struct outcome *outcome, const struct comparison *comparison)
{
    outcome_explain(outcome, "the test is pinned");
    if (comparison->method == METHOD_KS)
        guarded_ks_compare(outcome, comparison);
    else if (comparison->method == METHOD_BOOTSTRAP)
        bootstrap_compare(outcome, comparison);
    else
        student_compare(outcome, comparison);
}

struct outcome choose_and_compare(const struct comparison *comparison)
{
    struct outcome outcome = outcome_blank();
    if (comparison->question.kind == STAT_SD) {
        sd_compare(&outcome, comparison);
    } else if (!comparison->baseline.values || !comparison->candidate.values) {
        outcome_explain(&outcome, "only n, mean and sd are known");
        student_compare(&outcome, comparison);
    } else if (comparison->question.kind == STAT_QUANTILE && comparison->method != METHOD_KS) {
        quantile_compare(&outcome, comparison);
    } else if (comparison->method != METHOD_AUTO) {
        compare_pinned(&outcome, comparison);
    } else if (suits_rate_test(comparison)) {
        rate_compare(&outcome, comparison);
    } else if (comparison->pairs) {
        compare_pairs(&outcome, comparison);
    } else {
        compare_independent(&outcome, comparison);
    }
    outcome_finish(&outcome, comparison);
    return outcome;
}

struct outcome choose_and_observe(const struct comparison *comparison)
{
    struct outcome outcome = outcome_blank();
    outcome.question = comparison->question;
    if (outcome.question.kind == STAT_AUTO)
        outcome.question.kind = comparison->rate ? STAT_RATE : STAT_MEAN;
    outcome_set_values(&outcome, comparison,
                       (struct pair){sample_stat(&comparison->baseline, outcome.question),
                                     sample_stat(&comparison->candidate, outcome.question)});
    outcome_finish(&outcome, comparison);
    return outcome;
}
