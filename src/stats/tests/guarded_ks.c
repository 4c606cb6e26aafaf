/* KS cannot see a few values getting far worse, so a permutation test of the mean shares its level.
 * KS fires when only the best values get worse, so it counts only if the median or the mean is past
 * the margin too. The interval of a quantile is Doksum's (1974) band: all the changes that KS does
 * not reject. It holds for every quantile at once, so the one shown may be picked from the data. */
#include "stats/tests/guarded_ks.h"

#include <math.h>

#include "stats/tests/ks.h"
#include "stats/tests/permutation.h"

static const double KS_SHARE = 0.8, MEAN_SHARE = 1 - 0.8;

/* The mean is suspect at this p, or if it is past the tolerance by as much as the whole baseline.
 */
static const double SUSPECT_P = 0.15;

/* Where Smirnov's limit is above this, the exact p is too large to matter to any verdict. */
static const double PLAINLY_LARGE = 0.6;

/* A shown quantile is rounded to as few of these decimal places as will do. */
enum { FEWEST_PLACES = 2, MOST_PLACES = 6 };

/* What one claim's tests found, each p divided by its share of the level. Where both tests agree
 * they have the whole level, as in Simes's (1986) rule. */
struct trial {
    struct claim claim;
    struct ks_lead lead;
    double ks_p, mean_p;
};

struct heavy {
    const struct comparison *comparison;
    struct outcome *outcome;
    bool guarded;
    struct grid grid;
    struct permutation permutation;
    struct trial trials[4];
    size_t trial_count;
};

bool guarded_ks_can_reach(const struct comparison *comparison, double level)
{
    return ks_least_p(comparison->baseline.count, comparison->candidate.count) <= KS_SHARE * level;
}

static struct ranks ranks_for(const struct heavy *heavy, struct claim claim)
{
    return (struct ranks){&heavy->comparison->baseline, &heavy->comparison->candidate,
                          heavy->outcome, claim, heavy->grid};
}

/* A mere move matters only once it passes `warn`, so that is its margin. */
static bool centre_is_past(const struct heavy *heavy, struct claim claim)
{
    const struct sample *b = &heavy->comparison->baseline, *c = &heavy->comparison->candidate;
    const struct outcome *outcome = heavy->outcome;
    double sign = direction_sign(claim.direction);
    double margin = claim.change == 0 ? sign * outcome->warn : claim.change;
    return clearly_above(sign * c->median, sign * outcome_move(outcome, b->median, margin)) ||
           clearly_above(sign * c->mean, sign * outcome_move(outcome, b->mean, margin));
}

static double lead_p(const struct heavy *heavy, const struct ranks *ranks, struct ks_lead lead)
{
    if (heavy->comparison->precision.verdict_only &&
        ks_smirnov_p(lead.distance, ranks->baseline->count, ranks->candidate->count) >
            PLAINLY_LARGE)
        return 1;
    return ks_p(ranks, lead);
}

static struct evidence weigh(void *state, struct claim claim)
{
    struct heavy *heavy = state;
    struct ranks ranks = ranks_for(heavy, claim);
    struct trial trial = {claim, ks_find_lead(&ranks), 1, 1};
    if (!heavy->guarded) {
        trial.ks_p = lead_p(heavy, &ranks, trial.lead);
    } else if (centre_is_past(heavy, claim)) {
        double ks = lead_p(heavy, &ranks, trial.lead);
        double mean = permutation_weigh(&heavy->permutation, claim).p;
        trial.ks_p = fmin(ks / KS_SHARE, fmax(ks, mean));
        trial.mean_p = mean / MEAN_SHARE;
    }
    heavy->trials[heavy->trial_count++] = trial;
    return (struct evidence){trial.lead.distance, fmin(fmin(trial.ks_p, trial.mean_p), 1)};
}

/* The share of a lead that the baseline's own noise accounts for. */
static double baseline_share(const struct comparison *comparison)
{
    double m = (double)comparison->baseline.count, n = (double)comparison->candidate.count;
    return n / (m + n);
}

static double band_bound(const struct heavy *heavy, double quantile, enum direction direction)
{
    const struct comparison *comparison = heavy->comparison;
    struct ranks ranks = ranks_for(heavy, (struct claim){0, direction});
    double level = comparison->precision.alpha / 2 * (heavy->guarded ? KS_SHARE : 1);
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

static void show_values(struct heavy *heavy, struct question question)
{
    struct outcome *outcome = heavy->outcome;
    struct pair values = {sample_stat(&heavy->comparison->baseline, question),
                          sample_stat(&heavy->comparison->candidate, question)};
    outcome->question = question;
    outcome->baseline = values.baseline;
    outcome->candidate = values.candidate;
    if (outcome->relative && !isfinite(outcome_change(outcome, values))) {
        outcome->relative = false;
        outcome->fail = outcome->warn = 0;
    }
    outcome->estimate = outcome_change(outcome, values);
}

static void show_quantile(struct heavy *heavy, double quantile)
{
    show_values(heavy, (struct question){STAT_QUANTILE, quantile});
    heavy->outcome->low = band_bound(heavy, quantile, UP);
    heavy->outcome->high = band_bound(heavy, quantile, DOWN);
}

/* A round quantile among those that lie inside the lead on both sides. */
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

static void show_lead(struct heavy *heavy, const struct trial *trial)
{
    struct outcome *outcome = heavy->outcome;
    double quantile = quantile_of_lead(heavy->comparison, trial->lead);
    show_quantile(heavy, trial->claim.direction == UP ? quantile : 1 - quantile);
    struct ranks ranks = ranks_for(heavy, trial->claim);
    double bound =
        ranks_change(&ranks, trial->lead.baseline_count - 1, trial->lead.candidate_count);
    if (trial->claim.direction == UP)
        outcome->low = fmax(outcome->low, bound);
    else
        outcome->high = fmin(outcome->high, bound);
}

static void show_mean(struct heavy *heavy)
{
    struct outcome *outcome = heavy->outcome;
    show_values(heavy, (struct question){.kind = STAT_MEAN});
    outcome->low = outcome->high = NAN;
    outcome_invert(outcome, &heavy->comparison->precision,
                   (struct test){permutation_weigh, &heavy->permutation},
                   permutation_step(&heavy->permutation));
}

/* A calm median must not read as a pass while a few values have taken the mean well past the
 * tolerance, proven or not. */
static bool mean_is_suspect(const struct heavy *heavy)
{
    double baseline = heavy->comparison->baseline.mean,
           candidate = heavy->comparison->candidate.mean;
    for (const struct trial *trial = heavy->trials; trial < heavy->trials + heavy->trial_count;
         trial++) {
        double sign = direction_sign(trial->claim.direction);
        double moved = outcome_move(heavy->outcome, baseline, trial->claim.change);
        if (heavy->guarded && trial->claim.change == sign * heavy->outcome->fail &&
            direction_is_worse(trial->claim.direction, heavy->comparison->better) &&
            (trial->mean_p <= SUSPECT_P / MEAN_SHARE ||
             sign * (candidate - moved) > fabs(baseline)))
            return true;
    }
    return false;
}

/* The proven claim that the status will rest on: a failure, else a worsening, else any change. */
static const struct trial *deciding_trial(const struct heavy *heavy)
{
    const struct trial *deciding = NULL;
    double best = 0;
    for (size_t i = 0; i < heavy->trial_count; i++) {
        const struct trial *trial = &heavy->trials[i];
        double p = fmin(trial->ks_p, trial->mean_p);
        double rank = 2 - p +
                      direction_is_worse(trial->claim.direction, heavy->comparison->better) +
                      (trial->claim.change != 0);
        if (p <= heavy->comparison->precision.alpha / 2 && rank > best) {
            best = rank;
            deciding = trial;
        }
    }
    return deciding;
}

/* Whether what is shown is proven past the claim, and large enough to matter. */
static bool shown_carries(const struct outcome *outcome, struct claim claim)
{
    double sign = direction_sign(claim.direction);
    double bound = claim.direction == UP ? outcome->low : outcome->high;
    return sign * bound > sign * claim.change && sign * outcome->estimate > outcome->warn;
}

/* Tries the percentiles outwards from the median. */
static bool show_nearest_carrier(struct heavy *heavy, struct claim claim)
{
    const struct outcome median = *heavy->outcome;
    for (int step = 2; step < 100; step++) {
        int percent = step % 2 ? 50 - step / 2 : 50 + step / 2;
        show_quantile(heavy, percent / 100.0);
        if (shown_carries(heavy->outcome, claim))
            return true;
        *heavy->outcome = median;
    }
    return false;
}

static void choose_shown(struct heavy *heavy)
{
    struct outcome *outcome = heavy->outcome;
    show_quantile(heavy, 0.5);
    const struct trial *trial = deciding_trial(heavy);
    if ((!trial || !direction_is_worse(trial->claim.direction, heavy->comparison->better)) &&
        mean_is_suspect(heavy)) {
        show_mean(heavy);
        return;
    }
    if (!trial || shown_carries(outcome, trial->claim))
        return;
    double level = heavy->comparison->precision.alpha / 2;
    const struct outcome median = *outcome;
    if (trial->mean_p <= level) {
        show_mean(heavy);
        if (direction_sign(trial->claim.direction) * outcome->estimate > outcome->warn)
            return;
        *outcome = median;
    }
    if (trial->ks_p <= level) {
        show_lead(heavy, trial);
        if (trial->claim.change != 0 || outcome->fail == 0 || shown_carries(outcome, trial->claim))
            return;
        *outcome = median;
    }
    /* A move that is proven only where it is too small to matter is no ground for a warning. */
    if (trial->claim.change == 0 && !show_nearest_carrier(heavy, trial->claim) &&
        direction_sign(trial->claim.direction) * outcome->estimate > outcome->warn)
        outcome->p_moved[trial->claim.direction] = 1;
}

static void compare(struct outcome *outcome, const struct comparison *comparison, bool guarded,
                    struct grid grid)
{
    const struct sample *baseline = &comparison->baseline, *candidate = &comparison->candidate;
    struct heavy heavy = {
        .comparison = comparison,
        .outcome = outcome,
        .guarded = guarded,
        .grid = grid,
        .permutation = {.outcome = outcome, .baseline = baseline, .candidate = candidate},
    };
    outcome->method = METHOD_KS;
    outcome->question = (struct question){STAT_QUANTILE, 0.5};
    outcome_set_values(outcome, comparison, (struct pair){baseline->median, candidate->median});
    outcome_test(outcome, comparison, (struct test){weigh, &heavy});
    choose_shown(&heavy);
    permutation_release(&heavy.permutation);
}

void guarded_ks_compare(struct outcome *outcome, const struct comparison *comparison)
{
    if (comparison->method != METHOD_KS) {
        compare(outcome, comparison, true,
                grid_find(&comparison->baseline, &comparison->candidate));
        return;
    }
    compare(outcome, comparison, false, (struct grid){0, 0});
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
