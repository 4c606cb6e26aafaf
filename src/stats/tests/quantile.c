/* If both q-quantiles were some value v, the number of each side's values below v would be
 * binomial. Each count gives a normal deviate, z_b against the baseline's quantile being as high as
 * v, and z_c against the candidate's being as low. The test takes the v that fits best:
 * z = min sqrt(z_b^2 + z_c^2). This is a likelihood ratio with exact tails. It assumes nothing of
 * the two shapes, and errs on the safe side with ties and few values. */
#include "stats/tests/methods.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "stats/comparison/ranks.h"
#include "stats/numeric/distributions.h"

/* Further out than this, p is 0 in any case. */
static const double FARTHEST_DEVIATE = 38;

size_t quantile_least_count(double quantile, double level)
{
    return (size_t)ceil(log(level) / log(fmax(quantile, 1 - quantile)));
}

static double mirrored_quantile(const struct ranks *ranks)
{
    double quantile = ranks->outcome->question.quantile;
    return ranks->claim.direction == UP ? quantile : 1 - quantile;
}

/* The normal deviate of `count` or more successes in `total` trials. It is that of the mid-p,
 * unless all are successes: that count decides whether a bound exists at all, so its p is exact. */
static double count_deviate(size_t count, size_t total, double chance)
{
    double k = (double)count + (count < total ? 0.5 : 0);
    return count ? fmax(binomial_deviate(k, (double)total, chance), 0) : 0;
}

/* z_b, for a v that has `below` of the baseline's values under it. */
static double baseline_deviate(const struct ranks *ranks, size_t below)
{
    return count_deviate(below, ranks->baseline->count, mirrored_quantile(ranks));
}

/* z_c, for a v that has `passed` of the candidate's values at or under it. */
static double candidate_deviate(const struct ranks *ranks, size_t passed)
{
    size_t n = ranks->candidate->count;
    return count_deviate(n - passed, n, 1 - mirrored_quantile(ranks));
}

/* The search for v starts just under the baseline's own quantile, below which z_b is 0. */
static size_t first_rank(const struct ranks *ranks)
{
    return (size_t)fmax(mirrored_quantile(ranks) * (double)ranks->baseline->count - 1, 0);
}

static struct claim_result test_claim(void *state, struct claim claim)
{
    struct ranks ranks = *(const struct ranks *)state;
    ranks.claim = claim;
    size_t m = ranks.baseline->count, n = ranks.candidate->count, passed = 0;
    double best = FARTHEST_DEVIATE;
    for (size_t rank = first_rank(&ranks); rank <= m; rank++) {
        double deviate = baseline_deviate(&ranks, rank);
        if (deviate >= best)
            break;
        passed =
            rank < m ? ranks_candidates_up_to(&ranks, ranks_baseline(&ranks, rank), passed, n) : n;
        best = fmin(best, hypot(deviate, candidate_deviate(&ranks, passed)));
    }
    return (struct claim_result){direction_sign(claim.direction) * best,
                                 best > 0 ? gsl_cdf_ugaussian_Q(best) : 1};
}

/* How many of the counts 0, 1, ... have a candidate's deviate of at least `needed`. */
static size_t counts_reaching(const struct ranks *ranks, double needed)
{
    size_t low = 0, high = ranks->candidate->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (candidate_deviate(ranks, middle) >= needed)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double find_bound(struct ranks ranks, enum direction direction, double critical)
{
    ranks.claim = (struct claim){0, direction};
    double sign = direction_sign(direction), bound = INFINITY;
    size_t counts = 0;
    for (size_t rank = first_rank(&ranks); rank <= ranks.baseline->count; rank++) {
        double deviate = baseline_deviate(&ranks, rank);
        if (deviate >= critical)
            break;
        /* Each rank needs less of the candidate than the last, so the count only grows. */
        double needed = sqrt(critical * critical - deviate * deviate);
        counts = counts ? counts : counts_reaching(&ranks, needed);
        while (counts < ranks.candidate->count && candidate_deviate(&ranks, counts) >= needed)
            counts++;
        if (rank == ranks.baseline->count || !counts)
            return ranks_no_bound(&ranks);
        bound = fmin(bound, sign * ranks_change(&ranks, rank, counts - 1));
    }
    return sign * bound;
}

void quantile_set_interval(struct outcome *outcome, const struct comparison *comparison)
{
    /* What is pinned may have too few values, and then the verdict turns on the interval. */
    if (comparison->precision.verdict_only && comparison->question.kind == STAT_AUTO &&
        comparison->method == METHOD_AUTO)
        return;
    struct ranks ranks = {&comparison->baseline, &comparison->candidate, outcome, {0, UP}, {0, 0}};
    double critical = gsl_cdf_ugaussian_Qinv(comparison->precision.alpha / 2);
    outcome->low = find_bound(ranks, UP, critical);
    outcome->high = find_bound(ranks, DOWN, critical);
}

void quantile_compare(struct outcome *outcome, const struct comparison *comparison)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    struct ranks ranks = {b, c, outcome, {0, UP}, grid_find(b, c)};
    size_t least = quantile_least_count(outcome->question.quantile, comparison->precision.level);
    if (b->count < least || c->count < least)
        outcome->least_count = least;
    outcome->method = METHOD_QUANTILE;
    outcome_test(outcome, comparison, (struct claim_test){test_claim, &ranks});
}
