/* p = min(p_mean / 0.8, p_order / 0.2): Bonferroni's rule over a test of the mean and a test of
 * order, for means of heavy-tailed or tied data. One value far out inflates the standard error as
 * much as the mean, so that t stays near 1 even if every other value doubled. A test of order is
 * not misled. It counts only where the mean, as observed, is past the margin too, and it is shown
 * only where it alone proves the change. */
#include "stats/tests/methods.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/tests/ks.h"
#include "stats/tests/one_sample.h"
#include "stats/tests/permutation.h"

static const double ORDER_SHARE =
    0.2; /* of the level; the mean, which was asked about, keeps most */

static struct comparison with_share_of_level(const struct comparison *comparison, double share)
{
    struct comparison shared = *comparison;
    shared.precision.alpha *= share;
    shared.precision.level *= share;
    return shared;
}

/* A relative rise from zero is infinite; it is capped so that differences of changes are
 * numbers. */
static double pair_change(const struct outcome *outcome, struct pair pair)
{
    return fmin(outcome_change(outcome, pair), SAMPLE_LARGEST_VALUE);
}

static struct outcome test_signs(const struct sample *changes, const struct comparison *comparison,
                                 double margin)
{
    return one_sample_test(&(struct one_sample){
        .rows = changes,
        .question = {STAT_QUANTILE, 0.5},
        .min = direction_is_worse(DOWN, comparison->better) ? -margin : NAN,
        .max = direction_is_worse(UP, comparison->better) ? margin : NAN,
        .precision = comparison->precision,
    });
}

/* The sign test. On entry the outcome is that of the test of the mean, whose scale and tolerances
 * are kept. The values shown are those of the pair with the median change. */
static void compare_signs(struct outcome *outcome, const struct comparison *comparison)
{
    size_t count = comparison->baseline.count;
    double *values = memory_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = pair_change(outcome, comparison->pairs[i]);
    sort_values(values, count);
    struct sample changes = {.values = values, .count = count};
    struct outcome beyond = test_signs(&changes, comparison, outcome->fail);
    struct outcome moved = test_signs(&changes, comparison, 0);
    const struct pair *middle = comparison->pairs;
    while (pair_change(outcome, *middle) != values[count / 2])
        middle++;
    beyond.relative = outcome->relative;
    beyond.fail = outcome->fail;
    beyond.warn = outcome->warn;
    beyond.baseline = middle->baseline;
    beyond.candidate = middle->candidate;
    beyond.estimate = values[count / 2];
    beyond.high = beyond.high < SAMPLE_LARGEST_VALUE ? beyond.high : INFINITY;
    beyond.low = outcome->relative ? fmax(beyond.low, -1) : beyond.low;
    beyond.p_moved[DOWN] = moved.p_beyond[DOWN];
    beyond.p_moved[UP] = moved.p_beyond[UP];
    if (beyond.estimate == SAMPLE_LARGEST_VALUE) {
        beyond.relative = false;
        beyond.estimate = middle->candidate;
        beyond.fail = beyond.warn = beyond.low = 0;
    }
    *outcome = beyond;
    outcome_explain(outcome,
                    "paired, with outlying differences: the sign test, and the middle pair");
    free(values);
}

static void compare_permuted(struct outcome *outcome, const struct comparison *comparison)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    struct permutation permutation = {.outcome = outcome, .baseline = b, .candidate = c};
    struct claim_test test = {permutation_test_claim, &permutation};
    outcome->method = METHOD_EXACT;
    outcome_explain(outcome, "a mean with outliers: a permutation test");
    outcome_test(outcome, comparison, test);
    outcome_invert(outcome, &comparison->precision, test, permutation_error(&permutation));
    permutation_release(&permutation);
}

static void compare_by_order(struct outcome *outcome, const struct comparison *comparison)
{
    if (comparison->pairs) {
        compare_signs(outcome, comparison);
    } else if (comparison->question.kind == STAT_AUTO && !comparison->averages_only) {
        guarded_ks_compare_ranks(outcome, comparison);
        outcome_explain(outcome, "half of the values are equal, and their order proves the change");
    } else {
        compare_permuted(outcome, comparison);
    }
}

/* 2 for a proven failure, 1 for a proven worsening, else 0. */
static int strength(const struct outcome *outcome, enum direction direction, double level)
{
    return outcome->p_beyond[direction] <= level ? 2 : outcome->p_moved[direction] <= level;
}

static void divide_p(struct outcome *outcome, double share)
{
    for (enum direction direction = DOWN; direction <= UP; direction++) {
        outcome->p_beyond[direction] = fmin(outcome->p_beyond[direction] / share, 1);
        outcome->p_moved[direction] = fmin(outcome->p_moved[direction] / share, 1);
    }
}

/* Keeps the smaller of each p, and shows the test that proves more. A p from the test of order has
 * no variance behind it, so its noise is cleared and the variance prior leaves it alone. */
static void combine_tests(struct outcome *by_mean, struct outcome by_order,
                          enum direction direction, double level)
{
    if (direction_sign(direction) * by_mean->estimate <= by_mean->fail)
        by_order.p_beyond[direction] = 1;
    double beyond = fmin(by_mean->p_beyond[direction], by_order.p_beyond[direction]);
    double moved = fmin(by_mean->p_moved[direction], by_order.p_moved[direction]);
    if (beyond < by_mean->p_beyond[direction] || moved < by_mean->p_moved[direction])
        by_mean->noise = (struct noise){0, 0};
    by_order.noise = by_mean->noise;
    by_order.least_count = by_mean->least_count;
    if (strength(&by_order, direction, level) > strength(by_mean, direction, level))
        *by_mean = by_order;
    by_mean->p_beyond[direction] = beyond;
    by_mean->p_moved[direction] = moved;
}

void outlier_guard_compare(struct outcome *outcome, const struct comparison *comparison,
                           method_function *method)
{
    size_t m = comparison->baseline.count, n = comparison->candidate.count;
    double least = comparison->pairs ? exp2(-(double)n) : ks_least_p(m, n);
    if (least > ORDER_SHARE * comparison->precision.level) {
        method(outcome, comparison);
        return;
    }
    struct comparison for_mean = with_share_of_level(comparison, 1 - ORDER_SHARE);
    struct comparison for_order = with_share_of_level(comparison, ORDER_SHARE);
    method(outcome, &for_mean);
    divide_p(outcome, 1 - ORDER_SHARE);
    enum direction direction = outcome->estimate > 0 ? UP : DOWN;
    if (!direction_is_worse(direction, comparison->better) ||
        fabs(outcome->estimate) <= outcome->warn)
        return;
    struct outcome by_order = *outcome;
    for_order.better = direction == UP ? BETTER_LOWER : BETTER_HIGHER;
    compare_by_order(&by_order, &for_order);
    divide_p(&by_order, ORDER_SHARE);
    combine_tests(outcome, by_order, direction, comparison->precision.alpha / 2);
}
