/* The choice of a test: the table under THE RULE in stochgate-methods(7). The thresholds were tuned
 * by simulation, with scripts/calibration, and that page has what they achieve. */
#include "stats/choose.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/shape.h"
#include "stats/tests/ks.h"
#include "stats/tests/methods.h"
#include "stats/tests/permutation.h"
#include "stats/tests/student.h"

/* A tail is heavy by its L-kurtosis, whose limit widens by its sampling error so that normal data
 * seldom cross it by chance. Spikes or a far second mode show instead in an sd that is large beside
 * the interval that holds half the values. */
struct tail_limits {
    double kurtosis, kurtosis_error, sd_ratio;
};

static const struct tail_limits HEAVY = {0.20, 0.2, 1.7};
static const struct tail_limits PLAINLY_HEAVY = {0.20, 0.5, 3}; /* for the baseline alone */
static const double SKEWED = 0.08, SKEWNESS_ERROR = 0.7;

enum {
    FEW = 8,                  /* a side with fewer values says too little about its own shape */
    NORMAL_MEAN_COUNT = 5000, /* fewer values may hide a skewed tail */
};

/* A mean whose own skewness is below this is as good as normal. */
static const double NORMAL_MEAN_SKEWNESS = 0.05;

/* What may be true of a comparison. The shape is that of both sides' residuals, or of the
 * differences of pairs. */
enum fact {
    ASKS_SD = 1 << 0,
    ASKS_QUANTILE = 1 << 1,
    ASKS_ANY = 1 << 2, /* independent values, with no statistic pinned */
    PINS_T = 1 << 3,
    PINS_BOOTSTRAP = 1 << 4,
    PINS_KS = 1 << 5,
    IS_SUMMARY = 1 << 6,
    IS_RATE = 1 << 7,
    IS_PAIRED = 1 << 8,
    IS_HEAVY = 1 << 9,
    IS_SKEWED = 1 << 10,
    IS_TIED = 1 << 11,
    HAS_FEW = 1 << 12,
    HAS_LOGARITHMS = 1 << 13, /* all values are positive, and the scale is relative */
    HAS_NORMAL_MEAN = 1 << 14,
    KS_CAN_PROVE = 1 << 15,
};

struct rule {
    unsigned needs, bars; /* it fits if all of the first facts hold, and none of the second */
    method_function *method;
    unsigned guard_if; /* any of these facts */
    bool doubt_variance;
    const char *why; /* NULL for the shape, in words */
};

enum { OUTLIERS = IS_HEAVY | IS_TIED };

/* The first row that fits is taken. */
static const struct rule RULES[] = {
    {ASKS_SD, 0, sd_compare, 0, false, ""},
    {IS_SUMMARY, 0, student_compare, 0, false, "only n, mean and sd are known"},
    {PINS_KS, 0, ks_compare, 0, false, "the test is pinned"},
    {ASKS_QUANTILE, 0, quantile_compare, 0, false, "the stat is a quantile: order statistics"},
    {PINS_T, 0, student_compare, 0, false, "the test is pinned"},
    {PINS_BOOTSTRAP, 0, bootstrap_compare, 0, false, "the test is pinned"},
    {IS_RATE, 0, rate_compare, 0, false, ""},
    {IS_HEAVY | KS_CAN_PROVE, 0, ks_compare, OUTLIERS, false, NULL},
    {HAS_NORMAL_MEAN, 0, student_compare, 0, false, "so many values that the mean is normal"},
    {IS_PAIRED | IS_SKEWED, HAS_FEW | IS_TIED, bootstrap_compare, IS_SKEWED, false, NULL},
    {IS_PAIRED, 0, student_compare, OUTLIERS, false, "paired: the mean difference"},
    {HAS_FEW | HAS_LOGARITHMS | ASKS_ANY, IS_TIED, logarithms_compare, 0, false,
     "under 8 values a side, all positive: logarithms"},
    {HAS_FEW, 0, student_compare, OUTLIERS, true, "under 8 values a side"},
    {IS_TIED, 0, bootstrap_compare, OUTLIERS, true, "half of the values are equal"},
    {0, IS_HEAVY | IS_SKEWED, student_compare, 0, false, NULL},
    {0, 0, bootstrap_compare, OUTLIERS, false, NULL},
};

struct facts {
    unsigned true_ones;
    struct shape shape;
};

struct test_plan {
    const struct rule *rule;
    bool guarded;
    struct shares at_zero, at_tolerance; /* of the level, if guarded */
    struct shape shape;
};

static void add_fact(struct facts *facts, enum fact fact, bool holds)
{
    facts->true_ones |= holds ? fact : 0;
}

static bool has_kurtosis_past(const struct shape *shape, struct tail_limits limits)
{
    return shape->l_kurtosis > limits.kurtosis + limits.kurtosis_error / sqrt((double)shape->count);
}

static bool is_heavy(const struct shape *shape, struct tail_limits limits)
{
    return !shape->tied && (has_kurtosis_past(shape, limits) || shape->sd_ratio > limits.sd_ratio);
}

static bool is_skewed(const struct shape *shape)
{
    return fabs(shape->l_skewness) > fmax(SKEWED, SKEWNESS_ERROR / sqrt((double)shape->count));
}

static void explain_shape(struct outcome *outcome, const struct shape *shape, bool paired)
{
    if (paired)
        outcome_explain(outcome, "paired, with skewed differences: L-skewness %.2f",
                        shape->l_skewness);
    else if (has_kurtosis_past(shape, HEAVY))
        outcome_explain(outcome, "heavy tail: L-kurtosis %.2f", shape->l_kurtosis);
    else if (is_heavy(shape, HEAVY))
        outcome_explain(outcome, "spikes or a second mode: the sd is %.3g times the densest half",
                        shape->sd_ratio);
    else if (is_skewed(shape))
        outcome_explain(outcome, "skewed: L-skewness %.2f", shape->l_skewness);
    else
        outcome_explain(outcome, "light tail: L-kurtosis %.2f, L-skewness %.2f", shape->l_kurtosis,
                        round(100 * shape->l_skewness) / 100 + 0.0);
}

static bool asks_any_statistic(const struct comparison *comparison)
{
    return comparison->question.kind == STAT_AUTO && !comparison->rate && !comparison->pairs;
}

static bool has_normal_mean(const struct sample *sample)
{
    if (sample->count <= NORMAL_MEAN_COUNT)
        return false;
    return sample->sd == 0 || fabs(sample_moment(sample, sample->mean, sample->sd, 3)) <
                                  NORMAL_MEAN_SKEWNESS * sqrt((double)sample->count);
}

/* `other` is NULL if `one` is the differences of pairs. */
static void add_shape(struct facts *facts, const struct sample *one, const struct sample *other)
{
    facts->shape = shape_measure(one, other);
    add_fact(facts, IS_SKEWED, is_skewed(&facts->shape));
    add_fact(facts, IS_TIED, facts->shape.tied);
    add_fact(facts, IS_HEAVY, is_heavy(&facts->shape, HEAVY));
    bool goes_to_ks = facts->true_ones & IS_HEAVY && facts->true_ones & KS_CAN_PROVE;
    if (facts->true_ones & (OUTLIERS | IS_SKEWED) && !goes_to_ks)
        add_fact(facts, HAS_NORMAL_MEAN,
                 has_normal_mean(one) && (!other || has_normal_mean(other)));
}

static void add_pairs(struct facts *facts, const struct comparison *comparison)
{
    size_t count = comparison->baseline.count;
    double *values = memory_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = comparison->pairs[i].candidate - comparison->pairs[i].baseline;
    sort_values(values, count);
    struct sample differences = sample_describe(values, count);
    add_shape(facts, &differences, NULL);
    add_fact(facts, IS_PAIRED, true);
    free(values);
}

/* One value out of place multiplies the least p of KS by about the number of values. Two sides of
 * few values must be able to bear that, or else one spike would choose KS and disarm it. */
static bool ks_can_prove(const struct comparison *comparison)
{
    size_t m = comparison->baseline.count, n = comparison->candidate.count;
    double least = ks_least_p(m, n) * (m < FEW && n < FEW ? (double)(m + n) : 1);
    return least <= comparison->precision.level && !comparison->averages_only;
}

/* Means of several 0s and 1s are ordinary numbers, unless they show no noise at all. */
static bool suits_rate_test(const struct comparison *comparison, const struct outcome *outcome)
{
    if (comparison->chances ||
        (sample_is_binary(&comparison->baseline) && sample_is_binary(&comparison->candidate)))
        return true;
    struct contrast contrast = contrast_make(outcome, comparison);
    return contrast_is_constant(&contrast);
}

static void add_values(struct facts *facts, const struct comparison *comparison,
                       const struct outcome *outcome)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    add_fact(facts, IS_RATE, comparison->rate && suits_rate_test(comparison, outcome));
    if (facts->true_ones & IS_RATE)
        return;
    add_fact(facts, KS_CAN_PROVE, asks_any_statistic(comparison) && ks_can_prove(comparison));
    if (comparison->pairs)
        add_pairs(facts, comparison);
    else
        add_shape(facts, b, c);
    add_fact(facts, ASKS_ANY, asks_any_statistic(comparison));
    add_fact(facts, HAS_FEW, b->count < FEW || c->count < FEW);
    add_fact(facts, HAS_LOGARITHMS, outcome->relative && b->values[0] > 0 && c->values[0] > 0);
}

static struct facts find_facts(const struct comparison *comparison, const struct outcome *outcome)
{
    struct facts facts = {0};
    add_fact(&facts, ASKS_SD, comparison->question.kind == STAT_SD);
    add_fact(&facts, ASKS_QUANTILE, comparison->question.kind == STAT_QUANTILE);
    add_fact(&facts, IS_SUMMARY, !comparison->baseline.values || !comparison->candidate.values);
    add_fact(&facts, PINS_T, comparison->method == METHOD_T);
    add_fact(&facts, PINS_BOOTSTRAP, comparison->method == METHOD_BOOTSTRAP);
    add_fact(&facts, PINS_KS, comparison->method == METHOD_KS);
    if (!facts.true_ones)
        add_values(&facts, comparison, outcome);
    return facts;
}

/* A guard is left out where no order of the values could give it the proof that is asked for. */
static bool guard_can_prove(const struct comparison *comparison, double share)
{
    size_t m = comparison->baseline.count, n = comparison->candidate.count;
    double least = comparison->pairs ? exp2(-(double)n) : ks_least_p(m, n);
    return least <= share * comparison->precision.level && !comparison->rate &&
           (comparison->baseline.sd > 0 || comparison->candidate.sd > 0);
}

static struct test_plan make_plan(const struct comparison *comparison,
                                  const struct outcome *outcome)
{
    struct facts facts = find_facts(comparison, outcome);
    bool either_way = comparison->better == BETTER_SAME;
    struct test_plan plan = {.rule = RULES,
                             .shape = facts.shape,
                             .at_zero = alpha_guarded_shares(either_way),
                             .at_tolerance =
                                 alpha_guarded_shares(either_way && outcome->fail == 0)};
    while ((facts.true_ones & plan.rule->needs) != plan.rule->needs ||
           facts.true_ones & plan.rule->bars)
        plan.rule++;
    plan.guarded = facts.true_ones & plan.rule->guard_if &&
                   guard_can_prove(comparison, plan.at_tolerance.guard);
    return plan;
}

static struct question mean_unless_pinned(const struct comparison *comparison)
{
    if (comparison->question.kind == STAT_QUANTILE || comparison->question.kind == STAT_SD)
        return comparison->question;
    return (struct question){.kind = comparison->rate ? STAT_RATE : STAT_MEAN};
}

struct question choose_statistic(const struct comparison *comparison)
{
    const struct question median = {STAT_QUANTILE, 0.5}, usual = mean_unless_pinned(comparison);
    if (comparison->question.kind != STAT_AUTO || comparison->rate || comparison->averages_only ||
        !comparison->baseline.values || !comparison->candidate.values)
        return usual;
    if (comparison->method != METHOD_AUTO || comparison->pairs || comparison->baseline.count < FEW)
        return comparison->method == METHOD_KS ? median : usual;
    struct shape shape = shape_measure(&comparison->baseline, NULL);
    return is_heavy(&shape, PLAINLY_HEAVY) ? median : usual;
}

static struct outcome observe(const struct comparison *comparison, struct question statistic)
{
    struct outcome outcome = outcome_blank();
    outcome.question = statistic;
    outcome_set_values(&outcome, comparison,
                       (struct pair){sample_stat(&comparison->baseline, statistic),
                                     sample_stat(&comparison->candidate, statistic)});
    return outcome;
}

static void follow_plan(struct outcome *outcome, struct comparison comparison,
                        const struct test_plan *plan)
{
    struct permutation permutation = {.outcome = outcome,
                                      .baseline = &comparison.baseline,
                                      .candidate = &comparison.candidate,
                                      .pairs = comparison.pairs};
    comparison.doubt_variance = plan->rule->doubt_variance;
    if (plan->guarded)
        comparison.guard = (struct guard){
            {permutation_test_claim, &permutation}, plan->at_zero, plan->at_tolerance};
    if (plan->rule->why)
        outcome_explain(outcome, "%s", plan->rule->why);
    else
        explain_shape(outcome, &plan->shape, comparison.pairs);
    if (outcome->question.kind == STAT_QUANTILE && !comparison.whole[0])
        quantile_set_interval(outcome, &comparison);
    plan->rule->method(outcome, &comparison);
    permutation_release(&permutation);
}

struct outcome choose_and_compare(const struct comparison *comparison)
{
    struct comparison whole = *comparison;
    if (comparison->whole[0]) {
        whole.baseline = *comparison->whole[0];
        whole.candidate = *comparison->whole[1];
    }
    struct outcome outcome = observe(
        &whole, comparison->shown.kind == STAT_AUTO ? choose_statistic(&whole) : comparison->shown);
    struct test_plan plan = make_plan(comparison, &outcome);
    follow_plan(&outcome, *comparison, &plan);
    outcome_finish(&outcome, &whole);
    return outcome;
}

struct outcome choose_and_observe(const struct comparison *comparison)
{
    struct outcome outcome = observe(comparison, mean_unless_pinned(comparison));
    outcome_finish(&outcome, comparison);
    return outcome;
}
