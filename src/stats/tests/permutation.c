/* The chance that n of the N pooled values, taken at random, sum to as much as the candidate's do.
 * It comes from Skovgaard's (1987) double saddlepoint rather than from shuffling (Davison and
 * Hinkley, 1988), so it is as good at 1e-9 as at 0.01 and needs no seed. Each value joins the
 * candidate with log odds a + b x; (a, b) are fitted so that the expected count and sum are those
 * observed; w is the root of the deviance, u the Wald statistic of b, and p = Q(w + log(u / w) /
 * w). Where a few outliers decide the sum, it errs on the large side.
 *
 * For pairs, it is the chance that the differences sum to as much with random signs. The values are
 * then their sizes, each of which joins the sum of the positive ones with log odds b x. */
#include "stats/tests/permutation.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/tests/ks.h"

enum {
    GROUP_GROWTH = 64, /* a group holds at most 1/64 of the values between it and the nearer end */
    MOST_ITERATIONS = 60, /* these two end a fit whose optimum is at infinity */
    MOST_HALVINGS = 30,
};

/* Under this many standard errors p is too large to matter, and the normal tail will do. */
static const double SMALL_DEVIATE = 1;
/* The approximation is unreliable among this many of the most extreme ways to split the values, so
 * it may give no smaller p than their chance. */
static const double FEW_SPLITS = 5;
static const double CONVERGED = 1e-10; /* a gain in the objective too small to change p */

/* Condenses a side, so that a fit takes time in the logarithm of its size. The values near either
 * end stay as they are. Each group of those between becomes two, which keep its mean and sd. */
static void add_condensed(struct permutation *permutation, const struct sample *sample)
{
    for (size_t first = 0, size; first < sample->count; first += size) {
        size_t from_end = first < sample->count - first ? first : sample->count - first;
        size = from_end / GROUP_GROWTH > 2 ? from_end / GROUP_GROWTH : 1;
        struct weighted_value *item = ARRAY_APPEND(permutation->values, permutation->value_count);
        *item = (struct weighted_value){sample->values[first], 1};
        if (size == 1)
            continue;
        struct sample group = sample_describe(sample->values + first, size);
        double count = (double)size, sd = group.sd * sqrt((count - 1) / count);
        *item = (struct weighted_value){group.mean - sd, count / 2};
        *ARRAY_APPEND(permutation->values, permutation->value_count) =
            (struct weighted_value){group.mean + sd, count / 2};
    }
}

/* Both sides' values, standardized, and negated if the claim is a fall. */
struct pooled_values {
    struct weighted_value *values;
    size_t count;
    double total, taken, sum; /* N, n, and the candidate's sum */
    bool paired;              /* any number of values may be taken, so `a` stays 0 */
};

struct saddlepoint {
    double a, b;
    double objective;  /* K(a, b) - a n - b sum, which the fit minimizes */
    double count, sum; /* its gradient */
    double aa, ab, bb; /* its Hessian */
};

/* The objective sums weight * log(1 + small). Logarithms are most of its cost, so values of one
 * weight share one, of their product. */
static struct saddlepoint evaluate(const struct pooled_values *pool, double a, double b)
{
    struct saddlepoint fit = {a, b, -a * pool->taken - b * pool->sum, -pool->taken, -pool->sum, 0,
                              0, 0};
    double product = 1, small = exp(-fabs(a));
    for (size_t i = 0; i < pool->count; i++) {
        double x = pool->values[i].value, weight = pool->values[i].weight;
        double odds = a + b * x;
        if (b != 0)
            small = exp(-fabs(odds));
        double likelier = 1 / (1 + small);
        double chance = odds > 0 ? likelier : small * likelier;
        double variance = weight * small * likelier * likelier;
        fit.objective += odds > 0 ? weight * odds : 0;
        product *= 1 + small;
        if (i + 1 == pool->count || pool->values[i + 1].weight != weight || product > DBL_MAX / 2) {
            fit.objective += weight * log(product);
            product = 1;
        }
        fit.count += weight * chance;
        fit.sum += weight * chance * x;
        fit.aa += variance;
        fit.ab += variance * x;
        fit.bb += variance * x * x;
    }
    if (pool->paired) {
        fit.count = fit.ab = 0;
        fit.aa = 1;
    }
    return fit;
}

static double determinant(const struct saddlepoint *fit)
{
    return fit->aa * fit->bb - fit->ab * fit->ab;
}

/* Newton's method, halving any step that does not descend. */
static struct saddlepoint descend(const struct pooled_values *pool, struct saddlepoint fit)
{
    for (int i = 0; i < MOST_ITERATIONS && determinant(&fit) > 0; i++) {
        double a = (fit.bb * fit.count - fit.ab * fit.sum) / determinant(&fit);
        double b = (fit.aa * fit.sum - fit.ab * fit.count) / determinant(&fit);
        if (a * fit.count + b * fit.sum < CONVERGED)
            break;
        struct saddlepoint next = evaluate(pool, fit.a - a, fit.b - b);
        for (int halving = 1; !(next.objective < fit.objective); halving++) {
            if (halving > MOST_HALVINGS)
                return fit;
            next = evaluate(pool, fit.a - ldexp(a, -halving), fit.b - ldexp(b, -halving));
        }
        fit = next;
    }
    return fit;
}

/* Near the largest possible sum u vanishes and the formula fails. There p is Chernoff's bound on
 * the sum, divided by the chance that exactly n values join the candidate. */
static double saddlepoint_p(const struct pooled_values *pool, double least)
{
    double odds = pool->paired ? 1 : pool->taken / (pool->total - pool->taken);
    struct saddlepoint null = evaluate(pool, log(odds), 0);
    struct saddlepoint fit = descend(pool, null);
    double w = sqrt(2 * (null.objective - fit.objective));
    double u = fit.b * sqrt(determinant(&fit) / null.aa);
    double bound = fmin(exp(-w * w / 2) * (pool->paired ? 1 : sqrt(2 * M_PI * null.aa)), 1);
    double p = w > 0 && u > 0 ? gsl_cdf_ugaussian_Q(w + log(u / w) / w) : 1;
    return fmax(fmin(fmax(p, FEW_SPLITS * least), bound), least);
}

/* The mean and sd of the moved baseline and the candidate together, and the z of the candidate's
 * mean among all splits. */
struct pooled_moments {
    double mean, sd, deviate;
};

static struct pooled_moments measure_pooled(const struct permutation *permutation,
                                            struct claim claim)
{
    const struct sample *b = permutation->baseline, *c = permutation->candidate;
    double m = (double)b->count, n = (double)c->count, total = m + n;
    double difference = c->mean - outcome_move(permutation->outcome, b->mean, claim.change);
    double moved_sd = b->sd * (permutation->outcome->relative ? 1 + claim.change : 1);
    double within = hypot(moved_sd * sqrt((m - 1) / total), c->sd * sqrt((n - 1) / total));
    double sd = hypot(within, difference * sqrt(m * n) / total);
    double deviate = sd > 0 ? difference / sd * sqrt(m * n * (total - 1)) / total : 0;
    return (struct pooled_moments){c->mean - difference * m / total, sd,
                                   direction_sign(claim.direction) * deviate};
}

static struct pooled_values make_pool(const struct permutation *permutation, struct claim claim,
                                      struct pooled_moments moments)
{
    struct pooled_values pool = {
        .values = memory_array(permutation->value_count, sizeof(struct weighted_value)),
        .count = permutation->value_count};
    for (size_t i = 0; i < pool.count; i++) {
        struct weighted_value item = permutation->values[i];
        if (i < permutation->baseline_count)
            item.value = outcome_move(permutation->outcome, item.value, claim.change);
        item.value = direction_sign(claim.direction) * (item.value - moments.mean) / moments.sd;
        pool.values[i] = item;
        pool.total += item.weight;
        if (i >= permutation->baseline_count) {
            pool.taken += item.weight;
            pool.sum += item.weight * item.value;
        }
    }
    return pool;
}

static struct claim_result test_pairs(const struct permutation *permutation, struct claim claim)
{
    size_t count = permutation->candidate->count;
    struct pooled_values pool = {memory_array(count, sizeof *pool.values), .paired = true};
    double scale = permutation->baseline->sd + permutation->candidate->sd, net = 0, squares = 0;
    for (const struct pair *pair = permutation->pairs; pair < permutation->pairs + count; pair++) {
        double moved = outcome_move(permutation->outcome, pair->baseline, claim.change);
        if (nearly_equal(moved, pair->candidate))
            continue;
        double difference = direction_sign(claim.direction) * (pair->candidate - moved) / scale;
        pool.values[pool.count++] = (struct weighted_value){fabs(difference), 1};
        pool.sum += fmax(difference, 0);
        net += difference;
        squares += difference * difference;
    }
    double deviate = squares > 0 ? net / sqrt(squares) : 0;
    double p = deviate < SMALL_DEVIATE ? gsl_cdf_ugaussian_Q(deviate)
                                       : saddlepoint_p(&pool, exp2(-(double)pool.count));
    free(pool.values);
    return (struct claim_result){deviate, p};
}

struct claim_result permutation_test_claim(void *state, struct claim claim)
{
    struct permutation *permutation = state;
    if (permutation->pairs)
        return test_pairs(permutation, claim);
    struct pooled_moments moments = measure_pooled(permutation, claim);
    if (moments.deviate < SMALL_DEVIATE)
        return (struct claim_result){moments.deviate, gsl_cdf_ugaussian_Q(moments.deviate)};
    if (!permutation->value_count) {
        add_condensed(permutation, permutation->baseline);
        permutation->baseline_count = permutation->value_count;
        add_condensed(permutation, permutation->candidate);
    }
    struct pooled_values pool = make_pool(permutation, claim, moments);
    double least = ks_least_p(permutation->baseline->count, permutation->candidate->count);
    double p = saddlepoint_p(&pool, least);
    free(pool.values);
    return (struct claim_result){moments.deviate, p};
}

void permutation_release(struct permutation *permutation)
{
    free(permutation->values);
}
