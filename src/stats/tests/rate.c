/* Score tests with a margin: Farrington and Manning's (1990) for independent sides, Tango's (1998)
 * for pairs. Each divides the distance from the margin by its standard error under the likeliest
 * rates that lie on the margin, so no interval has zero width. At small counts the statistic is
 * not normal, and p sums the chances, under those rates, of every table that is as extreme (Storer
 * and Kim, 1990). It is never less than that of Fisher's exact test, or the exact McNemar test,
 * which it equals at a margin of zero. */
#include "stats/tests/rate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "stats/numeric/distributions.h"

/* With fewer of any outcome than this, the normal tail is too thin where Holm needs it. */
static const double SMALL_COUNT = 40;

/* Tables further than this many sds, and as many counts, from the expected one add nothing. */
static const double REACH = 9;
static const double SAME_STATISTIC = 1e-9;
enum { BISECTIONS = 50 };

/* Turned so that the claim is a rise. Independent: x of m in the baseline, y of n in the
 * candidate, whose rate is claimed to exceed slope * baseline + shift. Paired: of n pairs, x fell
 * and y rose, and the mean difference is claimed to exceed shift. */
struct tally {
    bool paired;
    double x, m, y, n;
    double slope, shift;
};

/* The chances behind x and y. */
struct chances {
    double x, y;
};

static double ratio(double count, double chance)
{
    return count > 0 ? count / chance : 0;
}

static double clamp_chance(double chance)
{
    return fmin(fmax(chance, 0), 1);
}

/* The likelihood is concave along the margin, so its slope has one root. */
static struct chances fit_independent(const struct tally *t)
{
    double low = clamp_chance(-t->shift / t->slope), high = clamp_chance((1 - t->shift) / t->slope);
    double p = (low + high) / 2;
    for (int i = 0; i < BISECTIONS && high - low > SAME_STATISTIC * p * (1 - p); i++) {
        double q = clamp_chance(t->slope * p + t->shift);
        double slope = ratio(t->x, p) - ratio(t->m - t->x, 1 - p) +
                       t->slope * (ratio(t->y, q) - ratio(t->n - t->y, 1 - q));
        *(slope > 0 ? &low : &high) = p;
        p = (low + high) / 2;
    }
    return (struct chances){p, clamp_chance(t->slope * p + t->shift)};
}

static struct chances fit_paired(const struct tally *t)
{
    double a = 2 * t->n, b = (2 * t->n - t->y + t->x) * t->shift - t->x - t->y;
    double c = -t->x * t->shift * (1 - t->shift);
    double fell = (sqrt(fmax(b * b - 4 * a * c, 0)) - b) / (2 * a);
    return (struct chances){clamp_chance(fell), clamp_chance(fell + t->shift)};
}

static struct chances fit(const struct tally *tally)
{
    return tally->paired ? fit_paired(tally) : fit_independent(tally);
}

static double score(const struct tally *t)
{
    struct chances p = fit(t);
    double excess = t->paired ? (t->y - t->x) / t->n - t->shift
                              : t->y / t->n - t->slope * t->x / t->m - t->shift;
    double variance = t->paired
                          ? (p.x + p.y - t->shift * t->shift) / t->n
                          : p.y * (1 - p.y) / t->n + pow(t->slope, 2) * p.x * (1 - p.x) / t->m;
    if (fabs(excess) < SAME_STATISTIC / t->n)
        return 0;
    return variance > 0 ? excess / sqrt(variance) : copysign(INFINITY, excess);
}

/* The least y, from `low` on, that is as extreme as `observed`; `most + 1` if there is none. */
static double least_extreme(struct tally tally, double observed, double low, double most)
{
    double high = most + 1;
    for (int doublings = 0; low < high; doublings++) {
        tally.y = fmin(low + ldexp(1, doublings) - 1, floor((low + high) / 2));
        if (score(&tally) >= observed - SAME_STATISTIC * fmax(fabs(observed), 1))
            high = tally.y;
        else
            low = tally.y + 1;
    }
    return low;
}

static double sum_tables(struct tally tally, double observed)
{
    struct chances chances = fit(&tally);
    double expected = tally.m * chances.x;
    double reach = REACH * (sqrt(expected * (1 - chances.x)) + 1), p = 0, least = 0;
    size_t last = (size_t)fmin(expected + reach, tally.m);
    for (size_t x = (size_t)fmax(expected - reach, 0); x <= last; x++) {
        tally.x = (double)x;
        double trials = tally.paired ? tally.n - tally.x : tally.n;
        double chance = tally.paired ? clamp_chance(ratio(chances.y, 1 - chances.x)) : chances.y;
        least = least_extreme(tally, observed, least, trials);
        p += gsl_ran_binomial_pdf((unsigned)x, chances.x, (unsigned)tally.m) *
             binomial_tail(least, trials, chance);
    }
    return fmin(p, 1);
}

static double conditional_p(const struct tally *tally)
{
    if (tally->paired)
        return binomial_tail(tally->y, tally->x + tally->y, 0.5);
    return hypergeometric_tail(
        (struct counts){(size_t)tally->y, (size_t)tally->n, (size_t)tally->x, (size_t)tally->m});
}

struct rate {
    const struct outcome *outcome;
    struct tally tally; /* for a rise */
    bool exact;
    bool verdict_only;
};

/* A paired relative margin is taken as that share of the baseline's rate as observed. */
static struct tally turn(const struct rate *rate, struct claim claim)
{
    struct tally tally = rate->tally;
    bool scales = rate->outcome->relative && !tally.paired;
    tally.slope = scales ? 1 + claim.change : 1;
    tally.shift =
        scales ? 0 : claim.change * (rate->outcome->relative ? rate->outcome->baseline : 1);
    if (claim.direction == UP)
        return tally;
    tally.x = tally.paired ? rate->tally.y : tally.m - tally.x;
    tally.y = tally.paired ? rate->tally.x : tally.n - tally.y;
    tally.shift = 1 - tally.slope - tally.shift;
    return tally;
}

static struct evidence weigh(void *state, struct claim claim)
{
    const struct rate *rate = state;
    struct tally tally = turn(rate, claim);
    if (tally.shift >= 1 || tally.slope + tally.shift <= 0)
        return (struct evidence){NAN, tally.shift >= 1};
    double z = score(&tally), sign = direction_sign(claim.direction);
    double p = gsl_cdf_ugaussian_Q(z);
    if (rate->exact && z > 0) {
        double least = sign * claim.change >= 0 ? conditional_p(&tally) : 0;
        bool plain = rate->verdict_only && (least > 0.25 || z < 1);
        p = claim.change == 0 ? least : fmax(least, plain ? p : sum_tables(tally, z));
    } else if (rate->exact && claim.change == 0) {
        p = conditional_p(&tally);
    }
    return (struct evidence){isinf(z) ? NAN : sign * z, p};
}

static struct tally count_outcomes(const struct comparison *comparison)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    struct tally tally = {
        .paired = comparison->pairs, .m = (double)b->count, .n = (double)c->count};
    for (size_t i = 0; i < b->count; i++)
        tally.x += tally.paired
                       ? fmax(comparison->pairs[i].baseline - comparison->pairs[i].candidate, 0)
                       : b->values[i];
    for (size_t i = 0; i < c->count; i++)
        tally.y += tally.paired
                       ? fmax(comparison->pairs[i].candidate - comparison->pairs[i].baseline, 0)
                       : c->values[i];
    return tally;
}

void rate_compare(struct outcome *outcome, const struct comparison *comparison)
{
    struct rate rate = {outcome, count_outcomes(comparison), false,
                        comparison->precision.verdict_only};
    const struct tally *t = &rate.tally;
    double fewest =
        t->paired ? t->x + t->y : fmin(fmin(t->x, t->m - t->x), fmin(t->y, t->n - t->y));
    rate.exact = fewest < SMALL_COUNT && sample_is_binary(&comparison->baseline) &&
                 sample_is_binary(&comparison->candidate);
    outcome->method = rate.exact ? METHOD_EXACT : METHOD_SCORE;
    outcome->question = (struct question){.kind = STAT_RATE};
    if (t->paired)
        outcome_explain(outcome, "paired rate: %.6g rose and %.6g fell", t->y, t->x);
    else
        outcome_explain(outcome, "a rate%s", rate.exact ? " with small counts" : "");
    outcome_set_values(outcome, comparison,
                       (struct pair){comparison->baseline.mean, comparison->candidate.mean});
    struct test test = {weigh, &rate};
    outcome_test(outcome, comparison, test);
    double step = sqrt(fewest + 1) / fmin(t->m, t->n);
    outcome_invert(outcome, &comparison->precision, test,
                   outcome->relative ? step / outcome->baseline : step);
}
