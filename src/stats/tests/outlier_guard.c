/* One value far out inflates the standard error as much as the mean, so that t stays near 1 even if
 * every other value doubled. A test of order is not misled. It counts only where the mean, as
 * observed, is past the margin too, and it is shown only where it alone proves the change. */
#include "stats/tests/outlier_guard.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/tests/guarded_ks.h"
#include "stats/tests/ks.h"
#include "stats/tests/one_sample.h"
#include "stats/tests/permutation.h"

static const double GUARD_SHARE = 0.2;

static struct comparison with_share(const struct comparison *comparison, double share)
{
    struct comparison shared = *comparison;
    shared.precision.alpha *= share;
    shared.precision.level *= share;
    return shared;
}

/* A rise from zero is the largest there is, but must stay a number. */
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

/* The outcome holds the first test's, for its scale. What is shown is the middle pair. */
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
    struct test test = {permutation_weigh, &permutation};
    outcome->method = METHOD_EXACT;
    outcome_explain(outcome, "a mean with outliers: a permutation test");
    outcome_test(outcome, comparison, test);
    outcome_invert(outcome, &comparison->precision, test, permutation_step(&permutation));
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

static void join(struct outcome *first, struct outcome second, enum direction way, double level)
{
    if (direction_sign(way) * first->estimate <= first->fail)
        second.p_beyond[way] = 1;
    double beyond = fmin(first->p_beyond[way], second.p_beyond[way]);
    double moved = fmin(first->p_moved[way], second.p_moved[way]);
    if (beyond < first->p_beyond[way] || moved < first->p_moved[way])
        first->noise = (struct noise){0, 0};
    second.noise = first->noise;
    second.least_count = first->least_count;
    if (strength(&second, way, level) > strength(first, way, level))
        *first = second;
    first->p_beyond[way] = beyond;
    first->p_moved[way] = moved;
}

void outlier_guard_compare(struct outcome *outcome, const struct comparison *comparison,
                           method_function *method)
{
    size_t m = comparison->baseline.count, n = comparison->candidate.count;
    double least = comparison->pairs ? exp2(-(double)n) : ks_least_p(m, n);
    if (least > GUARD_SHARE * comparison->precision.level) {
        method(outcome, comparison);
        return;
    }
    struct comparison most = with_share(comparison, 1 - GUARD_SHARE);
    struct comparison rest = with_share(comparison, GUARD_SHARE);
    method(outcome, &most);
    divide_p(outcome, 1 - GUARD_SHARE);
    enum direction way = outcome->estimate > 0 ? UP : DOWN;
    if (!direction_is_worse(way, comparison->better) || fabs(outcome->estimate) <= outcome->warn)
        return;
    struct outcome second = *outcome;
    rest.better = way == UP ? BETTER_LOWER : BETTER_HIGHER;
    compare_by_order(&second, &rest);
    divide_p(&second, GUARD_SHARE);
    join(outcome, second, way, comparison->precision.alpha / 2);
}
