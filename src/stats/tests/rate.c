/* Score tests with a margin: Farrington and Manning's (1990) for independent sides, Tango's (1998)
 * for pairs. Each divides the distance from the margin by its standard error under the likeliest
 * rates that lie on the margin, so no interval has zero width. At small counts the statistic is
 * not normal, and p sums the chances, under those rates, of every table that is as extreme (Storer
 * and Kim, 1990). It is never less than that of Fisher's exact test, or the exact McNemar test,
 * which it equals at a margin of zero. */
#include "stats/tests/methods.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "stats/numeric/distributions.h"

/* With fewer of any outcome than this, the normal tail understates the small p-values that the
 * correction over many checks asks for. */
static const double SMALL_COUNT = 40;

/* Tables add nothing to p if their x is over REACH * (sd + 1) from its expected value, or if their
 * chance is this share of the normal tail. */
static const double REACH = 9, NEGLIGIBLE = 1e-8;

/* With a p above this, or a z below this, the sum over tables cannot change a verdict. */
static const double LARGE_P = 0.25, SMALL_DEVIATE = 1;

static const double SAME_STATISTIC = 1e-9; /* a relative difference that is only rounding */

/* Newton's method squares its error, so a step of this share leaves only rounding. At a double root
 * it gains one bit a step. */
static const double LAST_STEP = 1e-6;
enum { MOST_STEPS = 60 };

/* The counts and the claim, mirrored if need be so that the claim is a rise. Independent: x of m in
 * the baseline, y of n in the candidate, whose rate is claimed to exceed slope * baseline + shift.
 * Paired: of n pairs, x fell and y rose, and the mean difference is claimed to exceed shift. */
struct rate_table {
    bool paired;
    double x, m, y, n;
    double slope, shift;
};

/* The likeliest probabilities of what x and y count, given that the truth is on the margin. */
struct fitted_rates {
    double x, y;
};

static double ratio(double count, double chance)
{
    return count > 0 ? count / chance : 0;
}

static double clamp_chance(double chance)
{
    return chance > 1 ? 1 : chance > 0 ? chance : 0;
}

/* Along the margin q = slope * p + shift, the likelihood is greatest at the middle one of the three
 * real roots of
 *
 *     (x - m p) q (1 - q) + slope (y - n q) p (1 - p).
 *
 * A cubic is steepest at the mean of its roots, so Newton's steps from there never overshoot. */
static struct fitted_rates fit_independent(const struct rate_table *t)
{
    double s = t->slope, h = t->shift;
    double p = (s * (t->x + t->n) + t->m * (1 - 2 * h) + t->y - t->n * h) / (3 * s * (t->m + t->n));
    for (int i = 0; i < MOST_STEPS; i++) {
        double q = s * p + h, over_p = t->x - t->m * p, over_q = t->y - t->n * q;
        double cubic = over_p * q * (1 - q) + s * over_q * p * (1 - p);
        double fall = t->m * q * (1 - q) + s * s * t->n * p * (1 - p) -
                      s * (over_p * (1 - 2 * q) + over_q * (1 - 2 * p));
        if (!(fall > 0))
            break;
        p += cubic / fall;
        if (fabs(cubic) <= fall * (LAST_STEP * p * (1 - p) + DBL_EPSILON))
            break;
    }
    return (struct fitted_rates){clamp_chance(p), clamp_chance(s * p + h)};
}

static struct fitted_rates fit_paired(const struct rate_table *t)
{
    double a = 2 * t->n, b = (2 * t->n - t->y + t->x) * t->shift - t->x - t->y;
    double c = -t->x * t->shift * (1 - t->shift);
    double fell = (sqrt(fmax(b * b - 4 * a * c, 0)) - b) / (2 * a);
    return (struct fitted_rates){clamp_chance(fell), clamp_chance(fell + t->shift)};
}

static struct fitted_rates fit_rates(const struct rate_table *table)
{
    return table->paired ? fit_paired(table) : fit_independent(table);
}

static double score_statistic(const struct rate_table *t)
{
    struct fitted_rates p = fit_rates(t);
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
static double least_extreme(struct rate_table table, double observed, double low, double most)
{
    double high = most + 1;
    for (size_t tries = 0, stride = 0; low < high; stride = 2 * stride + (++tries > 1)) {
        table.y = fmin(low + (double)stride, floor((low + high) / 2));
        if (score_statistic(&table) >= observed - SAME_STATISTIC * fmax(fabs(observed), 1))
            high = table.y;
        else
            low = table.y + 1;
    }
    return low;
}

/* A greater x needs a greater y, so each tail is at most the one before. */
static double sum_tables(struct rate_table table, double observed)
{
    struct fitted_rates chances = fit_rates(&table);
    struct binomial_walk tails = {.p = table.paired ? clamp_chance(ratio(chances.y, 1 - chances.x))
                                                    : chances.y};
    double expected = table.m * chances.x, reach = REACH * (sqrt(expected * (1 - chances.x)) + 1);
    double negligible = NEGLIGIBLE * gsl_cdf_ugaussian_Q(observed);
    double p = 0, least = 0, tail = 1, mass = 0;
    size_t last = (size_t)fmin(expected + reach, table.m);
    for (size_t x = (size_t)fmax(expected - reach, 0); x <= last; x++) {
        table.x = (double)x;
        mass = isnormal(mass)
                   ? mass * (table.m - table.x + 1) / table.x * chances.x / (1 - chances.x)
                   : gsl_ran_binomial_pdf((unsigned)x, chances.x, (unsigned)table.m);
        if (mass * tail <= negligible)
            continue;
        double trials = table.paired ? table.n - table.x : table.n;
        least = least_extreme(table, observed, least, trials);
        tail = binomial_walk_to(&tails, least, trials);
        p += mass * tail;
    }
    return fmin(p, 1);
}

static double conditional_p(const struct rate_table *table)
{
    if (table->paired)
        return binomial_tail(table->y, table->x + table->y, 0.5);
    return hypergeometric_tail(
        (struct counts){(size_t)table->y, (size_t)table->n, (size_t)table->x, (size_t)table->m});
}

struct rate_test {
    const struct outcome *outcome;
    struct rate_table table; /* for a rise */
    bool exact;
    bool verdict_only;
};

/* A paired relative margin is taken as that share of the baseline's rate as observed. */
static struct rate_table table_for_claim(const struct rate_test *rate, struct claim claim)
{
    struct rate_table table = rate->table;
    bool scales = rate->outcome->relative && !table.paired;
    table.slope = scales ? 1 + claim.change : 1;
    table.shift =
        scales ? 0 : claim.change * (rate->outcome->relative ? rate->outcome->baseline : 1);
    if (claim.direction == UP)
        return table;
    table.x = table.paired ? rate->table.y : table.m - table.x;
    table.y = table.paired ? rate->table.x : table.n - table.y;
    table.shift = 1 - table.slope - table.shift;
    return table;
}

static struct claim_result test_claim(void *state, struct claim claim)
{
    const struct rate_test *rate = state;
    struct rate_table table = table_for_claim(rate, claim);
    if (table.shift >= 1 || table.slope + table.shift <= 0)
        return (struct claim_result){NAN, table.shift >= 1};
    double z = score_statistic(&table), sign = direction_sign(claim.direction);
    double p = gsl_cdf_ugaussian_Q(z);
    if (rate->exact && z > 0) {
        double least = sign * claim.change >= 0 ? conditional_p(&table) : 0;
        bool cannot_matter = rate->verdict_only && (least > LARGE_P || z < SMALL_DEVIATE);
        p = claim.change == 0 ? least : fmax(least, cannot_matter ? p : sum_tables(table, z));
    } else if (rate->exact && claim.change == 0) {
        p = conditional_p(&table);
    }
    return (struct claim_result){isinf(z) ? NAN : sign * z, p};
}

static struct rate_table count_outcomes(const struct comparison *comparison)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    struct rate_table table = {
        .paired = comparison->pairs, .m = (double)b->count, .n = (double)c->count};
    for (size_t i = 0; i < b->count; i++)
        table.x += table.paired
                       ? fmax(comparison->pairs[i].baseline - comparison->pairs[i].candidate, 0)
                       : b->values[i];
    for (size_t i = 0; i < c->count; i++)
        table.y += table.paired
                       ? fmax(comparison->pairs[i].candidate - comparison->pairs[i].baseline, 0)
                       : c->values[i];
    return table;
}

void rate_compare(struct outcome *outcome, const struct comparison *comparison)
{
    struct rate_test rate = {outcome, count_outcomes(comparison), false,
                             comparison->precision.verdict_only};
    const struct rate_table *t = &rate.table;
    double fewest =
        t->paired ? t->x + t->y : fmin(fmin(t->x, t->m - t->x), fmin(t->y, t->n - t->y));
    rate.exact = fewest < SMALL_COUNT && sample_is_binary(&comparison->baseline) &&
                 sample_is_binary(&comparison->candidate);
    outcome->method = rate.exact ? METHOD_EXACT : METHOD_SCORE;
    outcome->p_has_steps = rate.exact;
    if (t->paired)
        outcome_explain(outcome, "paired rate: %.6g rose and %.6g fell", t->y, t->x);
    else
        outcome_explain(outcome, "a rate%s", rate.exact ? " with small counts" : "");
    struct claim_test test = {test_claim, &rate};
    double error = sqrt(fewest + 1) / fmin(t->m, t->n);
    outcome_invert(outcome, &comparison->precision, test,
                   outcome->relative ? error / outcome->baseline : error);
    outcome_test(outcome, comparison, test);
}
