/* The Kolmogorov-Smirnov test, for heavy tails, with two guards. KS cannot see a few values getting
 * far worse, so a permutation test of the mean shares its significance level:
 *     p = min(p_ks / 0.8, p_mean / 0.2, max(p_ks, p_mean))
 * KS also fires when only the best values get worse, so p is 1 unless the observed median or mean
 * is past the margin too. The interval of a quantile is Doksum's (1974) band: all the changes that
 * KS does not reject. It holds for every quantile at once, so the one shown may be picked from the
 * data. Nothing is assumed of the shape. */
#include "stats/tests/methods.h"

#include <math.h>

#include "stats/tests/ks.h"
#include "stats/tests/permutation.h"

/* Of the significance level. KS has most, since it is the more powerful test on heavy tails. */
static const double KS_SHARE = 0.8, MEAN_SHARE = 1 - 0.8;

/* The mean is shown instead of the median if its own test at the tolerance has a p this small. */
static const double DOUBTFUL_MEAN_P = 0.15;

/* Where Smirnov's limit is above this, the exact p is too large to matter to any verdict. */
static const double LARGE_P = 0.6;

/* A shown quantile is rounded to as few of these decimal places as will do. */
enum { FEWEST_PLACES = 2, MOST_PLACES = 6 };

/* What one claim's tests found, each p divided by its share of the level. Where both tests agree
 * they have the whole level, as in Simes's (1986) rule. */
struct tested_claim {
    struct claim claim;
    struct ks_lead lead;
    double ks_p, mean_p;
};

struct guarded_ks {
    const struct comparison *comparison;
    struct outcome *outcome;
    bool guarded;
    struct rounding_grid grid;
    struct permutation permutation;
    struct tested_claim tested[4]; /* each direction, at zero and at the tolerance */
    size_t tested_count;
};

bool guarded_ks_can_reach(const struct comparison *comparison, double level)
{
    return ks_least_p(comparison->baseline.count, comparison->candidate.count) <= KS_SHARE * level;
}

static struct ranks ranks_for(const struct guarded_ks *test, struct claim claim)
{
    return (struct ranks){&test->comparison->baseline, &test->comparison->candidate, test->outcome,
                          claim, test->grid};
}

/* Whether the observed median or mean is past the claimed change. A claim of any change at all
 * matters only beyond `warn`, so that is its margin. */
static bool centre_is_past(const struct guarded_ks *test, struct claim claim)
{
    const struct sample *b = &test->comparison->baseline, *c = &test->comparison->candidate;
    const struct outcome *outcome = test->outcome;
    double sign = direction_sign(claim.direction);
    double margin = claim.change == 0 ? sign * outcome->warn : claim.change;
    return clearly_above(sign * c->median, sign * outcome_move(outcome, b->median, margin)) ||
           clearly_above(sign * c->mean, sign * outcome_move(outcome, b->mean, margin));
}

static double lead_p(const struct guarded_ks *test, const struct ranks *ranks, struct ks_lead lead)
{
    if (test->comparison->precision.verdict_only &&
        ks_smirnov_p(lead.distance, ranks->baseline->count, ranks->candidate->count) > LARGE_P)
        return 1;
    return ks_p(ranks, lead);
}

static struct claim_result test_claim(void *state, struct claim claim)
{
    struct guarded_ks *test = state;
    struct ranks ranks = ranks_for(test, claim);
    struct tested_claim found = {claim, ks_find_lead(&ranks), 1, 1};
    if (!test->guarded) {
        found.ks_p = lead_p(test, &ranks, found.lead);
    } else if (centre_is_past(test, claim)) {
        double ks = lead_p(test, &ranks, found.lead);
        double mean = permutation_test_claim(&test->permutation, claim).p;
        found.ks_p = fmin(ks / KS_SHARE, fmax(ks, mean));
        found.mean_p = mean / MEAN_SHARE;
    }
    test->tested[test->tested_count++] = found;
    return (struct claim_result){found.lead.distance, fmin(fmin(found.ks_p, found.mean_p), 1)};
}

/* The baseline's share of the variance of the KS distance. */
static double baseline_share(const struct comparison *comparison)
{
    double m = (double)comparison->baseline.count, n = (double)comparison->candidate.count;
    return n / (m + n);
}

/* One bound of Doksum's band at a quantile: the lower for UP, the upper for DOWN. */
static double band_bound(const struct guarded_ks *test, double quantile, enum direction direction)
{
    const struct comparison *comparison = test->comparison;
    struct ranks ranks = ranks_for(test, (struct claim){0, direction});
    double level = comparison->precision.alpha / 2 * (test->guarded ? KS_SHARE : 1);
    double d = ks_smirnov_distance(level, ranks.baseline->count, ranks.candidate->count);
    if (d > 1)
        return ranks_no_bound(&ranks);
    double m = (double)ranks.baseline->count, n = (double)ranks.candidate->count;
    double q = direction == UP ? quantile : 1 - quantile;
    double passed = ceil(m * (q + baseline_share(comparison) * d));
    if (quantile == 0.5)
        passed = fmin(fmax(passed, ceil(m * d)), m);
    double candidates = floor(n * (passed / m - d));
    if (passed > m || candidates < 0)
        return ranks_no_bound(&ranks);
    return ranks_change(&ranks, (size_t)passed - 1, (size_t)candidates);
}

static void show_values(struct guarded_ks *test, struct question question)
{
    struct outcome *outcome = test->outcome;
    struct pair values = {sample_stat(&test->comparison->baseline, question),
                          sample_stat(&test->comparison->candidate, question)};
    outcome->question = question;
    outcome->baseline = values.baseline;
    outcome->candidate = values.candidate;
    if (outcome->relative && !isfinite(outcome_change(outcome, values))) {
        outcome->relative = false;
        outcome->fail = outcome->warn = 0;
    }
    outcome->estimate = outcome_change(outcome, values);
}

static void show_quantile(struct guarded_ks *test, double quantile)
{
    show_values(test, (struct question){STAT_QUANTILE, quantile});
    test->outcome->low = band_bound(test, quantile, UP);
    test->outcome->high = band_bound(test, quantile, DOWN);
}

/* A round quantile near where the two distribution functions are farthest apart. */
static double quantile_of_lead(const struct comparison *comparison, struct ks_lead lead)
{
    double low = (double)lead.candidate_count / (double)(comparison->candidate.count - 1);
    double high = (double)(lead.baseline_count - 1) / (double)(comparison->baseline.count - 1);
    double middle = high - baseline_share(comparison) * (high - low);
    for (int places = FEWEST_PLACES; places <= MOST_PLACES; places++) {
        double unit = pow(10, places), rounded = round(middle * unit) / unit;
        if (rounded >= low && rounded <= high && rounded > 0 && rounded < 1)
            return rounded;
    }
    return middle;
}

static void show_lead(struct guarded_ks *test, const struct tested_claim *found)
{
    struct outcome *outcome = test->outcome;
    double quantile = quantile_of_lead(test->comparison, found->lead);
    show_quantile(test, found->claim.direction == UP ? quantile : 1 - quantile);
    struct ranks ranks = ranks_for(test, found->claim);
    double bound =
        ranks_change(&ranks, found->lead.baseline_count - 1, found->lead.candidate_count);
    if (found->claim.direction == UP)
        outcome->low = fmax(outcome->low, bound);
    else
        outcome->high = fmin(outcome->high, bound);
}

static void show_mean(struct guarded_ks *test)
{
    struct outcome *outcome = test->outcome;
    show_values(test, (struct question){.kind = STAT_MEAN});
    outcome->low = outcome->high = NAN;
    outcome_invert(outcome, &test->comparison->precision,
                   (struct claim_test){permutation_test_claim, &test->permutation},
                   permutation_error(&test->permutation));
}

/* An unchanged median must not read as a pass while a few values have taken the mean past the
 * tolerance: either with a smallish p, or by more than the size of the baseline's mean. */
static bool mean_may_have_failed(const struct guarded_ks *test)
{
    double baseline = test->comparison->baseline.mean, candidate = test->comparison->candidate.mean;
    for (const struct tested_claim *found = test->tested; found < test->tested + test->tested_count;
         found++) {
        double sign = direction_sign(found->claim.direction);
        double moved = outcome_move(test->outcome, baseline, found->claim.change);
        if (test->guarded && found->claim.change == sign * test->outcome->fail &&
            direction_is_worse(found->claim.direction, test->comparison->better) &&
            (found->mean_p <= DOUBTFUL_MEAN_P / MEAN_SHARE ||
             sign * (candidate - moved) > fabs(baseline)))
            return true;
    }
    return false;
}

/* The proven claim that the status will rest on: a failure, else a worsening, else any change. */
static const struct tested_claim *deciding_claim(const struct guarded_ks *test)
{
    const struct tested_claim *deciding = NULL;
    double best = 0;
    for (size_t i = 0; i < test->tested_count; i++) {
        const struct tested_claim *found = &test->tested[i];
        double p = fmin(found->ks_p, found->mean_p);
        double rank = 2 - p + direction_is_worse(found->claim.direction, test->comparison->better) +
                      (found->claim.change != 0);
        if (p <= test->comparison->precision.alpha / 2 && rank > best) {
            best = rank;
            deciding = found;
        }
    }
    return deciding;
}

/* Whether the statistic now shown has an interval wholly past the claim, and an estimate beyond
 * `warn`. */
static bool shown_supports(const struct outcome *outcome, struct claim claim)
{
    double sign = direction_sign(claim.direction);
    double bound = claim.direction == UP ? outcome->low : outcome->high;
    return sign * bound > sign * claim.change && sign * outcome->estimate > outcome->warn;
}

/* Shows the percentile nearest to the median that supports the claim, if there is one. */
static bool show_nearest_supporting(struct guarded_ks *test, struct claim claim)
{
    const struct outcome median = *test->outcome;
    for (int step = 2; step < 100; step++) {
        int percent = step % 2 ? 50 - step / 2 : 50 + step / 2;
        show_quantile(test, percent / 100.0);
        if (shown_supports(test->outcome, claim))
            return true;
        *test->outcome = median;
    }
    return false;
}

/* Shows the median, unless the verdict rests on the mean or on another quantile. */
static void choose_shown(struct guarded_ks *test)
{
    struct outcome *outcome = test->outcome;
    show_quantile(test, 0.5);
    const struct tested_claim *found = deciding_claim(test);
    if ((!found || !direction_is_worse(found->claim.direction, test->comparison->better)) &&
        mean_may_have_failed(test)) {
        show_mean(test);
        return;
    }
    if (!found || shown_supports(outcome, found->claim))
        return;
    double level = test->comparison->precision.alpha / 2;
    const struct outcome median = *outcome;
    if (found->mean_p <= level) {
        show_mean(test);
        if (direction_sign(found->claim.direction) * outcome->estimate > outcome->warn)
            return;
        *outcome = median;
    }
    if (found->ks_p <= level) {
        show_lead(test, found);
        if (found->claim.change != 0 || outcome->fail == 0 || shown_supports(outcome, found->claim))
            return;
        *outcome = median;
    }
    /* A change that is proven only at quantiles where it is under `warn` is no ground for a
     * warning. */
    if (found->claim.change == 0 && !show_nearest_supporting(test, found->claim) &&
        direction_sign(found->claim.direction) * outcome->estimate > outcome->warn)
        outcome->p_moved[found->claim.direction] = 1;
}

static void compare(struct outcome *outcome, const struct comparison *comparison, bool guarded,
                    struct rounding_grid grid)
{
    const struct sample *baseline = &comparison->baseline, *candidate = &comparison->candidate;
    struct guarded_ks test = {
        .comparison = comparison,
        .outcome = outcome,
        .guarded = guarded,
        .grid = grid,
        .permutation = {.outcome = outcome, .baseline = baseline, .candidate = candidate},
    };
    outcome->method = METHOD_KS;
    outcome->question = (struct question){STAT_QUANTILE, 0.5};
    outcome_set_values(outcome, comparison, (struct pair){baseline->median, candidate->median});
    outcome_test(outcome, comparison, (struct claim_test){test_claim, &test});
    choose_shown(&test);
    permutation_release(&test.permutation);
}

void guarded_ks_compare(struct outcome *outcome, const struct comparison *comparison)
{
    if (comparison->method != METHOD_KS) {
        compare(outcome, comparison, true,
                grid_find(&comparison->baseline, &comparison->candidate));
        return;
    }
    compare(outcome, comparison, false, (struct rounding_grid){0, 0});
    double level = comparison->precision.level;
    if (ks_least_p(comparison->baseline.count, comparison->candidate.count) <= level)
        return;
    for (outcome->least_count = 2; ks_least_p(outcome->least_count, outcome->least_count) > level;)
        outcome->least_count++;
}

void guarded_ks_compare_ranks(struct outcome *outcome, const struct comparison *comparison)
{
    compare(outcome, comparison, false, grid_find(&comparison->baseline, &comparison->candidate));
}
