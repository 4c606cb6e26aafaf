/* The bootstrap-t (Efron and Tibshirani, 1993, chapters 12 and 16): Welch's statistic, judged by
 * its distribution over resamples instead of Student's. Both sides are drawn from their pooled
 * residuals, because a small side that happens to lack the tail would otherwise resample as if
 * there were none. The residuals do not depend on the tolerance, so one distribution serves every
 * test and the interval. It holds for skewed data whose variance a sample can show. */
#include "stats/tests/bootstrap.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/distributions.h"
#include "stats/tests/bootstrap_t.h"
#include "stats/tests/permutation.h"
#include "stats/tests/student.h"

struct bootstrap {
    struct contrast contrast;
    struct bootstrap_t pivot;
    double critical[2], least_p[2]; /* by direction */
};

/* A residual of the candidate, or of the baseline stretched onto it. */
static double residual(const struct comparison *comparison, double stretch, size_t index)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    if (comparison->pairs)
        return comparison->pairs[index].candidate - c->mean -
               stretch * (comparison->pairs[index].baseline - b->mean);
    if (index < b->count)
        return stretch * (b->values[index] - b->mean);
    return c->values[index - b->count] - c->mean;
}

static float *pool_residuals(const struct outcome *outcome, const struct comparison *comparison,
                             size_t count)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    double stretch = outcome->relative && c->mean > 0 ? c->mean / b->mean : 1;
    double scale = fmax(stretch * b->sd, c->sd), squares = 0;
    for (size_t i = 0; i < count; i++) {
        double scaled = residual(comparison, stretch, i) / scale;
        squares += scaled * scaled;
    }
    double sd = scale * sqrt(squares / (double)count);
    float *pool = memory_array(count, sizeof *pool);
    for (size_t i = 0; i < count; i++)
        pool[i] = sd > 0 ? (float)(residual(comparison, stretch, i) / sd) : 0;
    return pool;
}

/* Where the bootstrap alone is too bold, another test must agree. One outlier makes symmetric
 * differences look skewed, so for pairs that is t. Centring moves a side's tied values off the
 * other's, which hides how easily a small side is all ties, so there it is a permutation test. */
static double with_floor(struct bootstrap *bootstrap, struct claim claim, double p)
{
    if (bootstrap->contrast.comparison->pairs)
        return fmax(p, contrast_weigh(&bootstrap->contrast, claim).p);
    return direction_sign(claim.direction) * claim.change < 0
               ? p
               : fmax(p, bootstrap->least_p[claim.direction]);
}

static void set_least_p(struct bootstrap *bootstrap, const struct outcome *outcome,
                        const struct comparison *comparison)
{
    struct permutation permutation = {
        .outcome = outcome, .baseline = &comparison->baseline, .candidate = &comparison->candidate};
    for (enum direction direction = DOWN; direction <= UP; direction++)
        bootstrap->least_p[direction] =
            permutation_weigh(&permutation, (struct claim){0, direction}).p;
    permutation_release(&permutation);
}

static struct evidence weigh(void *state, struct claim claim)
{
    struct bootstrap *bootstrap = state;
    double t = contrast_statistic(&bootstrap->contrast, claim.change);
    if (bootstrap->contrast.comparison->precision.verdict_only &&
        direction_sign(claim.direction) * t < 0)
        return (struct evidence){t, 1};
    double p = bootstrap_t_tail(&bootstrap->pivot, t, claim.direction);
    return (struct evidence){t, with_floor(bootstrap, claim, p)};
}

/* A smooth stand-in for weigh() that crosses alpha / 2 where it does, and resamples no more. */
static struct evidence weigh_for_interval(void *state, struct claim claim)
{
    struct bootstrap *bootstrap = state;
    double t = contrast_statistic(&bootstrap->contrast, claim.change);
    double excess = direction_sign(claim.direction) * t - bootstrap->critical[claim.direction];
    double level = bootstrap->contrast.comparison->precision.alpha / 2;
    return (struct evidence){t, with_floor(bootstrap, claim, level * exp(-2 * excess))};
}

static void set_interval(struct outcome *outcome, struct bootstrap *bootstrap)
{
    const struct precision *precision = &bootstrap->contrast.comparison->precision;
    for (enum direction direction = DOWN; direction <= UP; direction++)
        bootstrap->critical[direction] =
            bootstrap_t_critical(&bootstrap->pivot, precision->alpha / 2, direction);
    outcome_invert(outcome, precision, (struct test){weigh_for_interval, bootstrap},
                   contrast_step(&bootstrap->contrast));
}

void bootstrap_compare(struct outcome *outcome, const struct comparison *comparison)
{
    struct bootstrap bootstrap = {.contrast = contrast_make(outcome, comparison)};
    if (contrast_is_constant(&bootstrap.contrast)) {
        student_compare(outcome, comparison);
        return;
    }
    struct resampling resampling = {
        .baseline_count = comparison->pairs ? 0 : comparison->baseline.count,
        .candidate_count = comparison->candidate.count,
        .seed = comparison->precision.seed,
    };
    resampling.pool_count = resampling.baseline_count + resampling.candidate_count;
    float *pool = pool_residuals(outcome, comparison, resampling.pool_count);
    resampling.pool = pool;
    bootstrap.pivot =
        bootstrap_t_make(resampling, contrast_degrees(&bootstrap.contrast, outcome->estimate),
                         &comparison->precision);
    outcome->method = METHOD_BOOTSTRAP;
    outcome->noise = contrast_noise(&bootstrap.contrast);
    if (comparison->wary)
        set_least_p(&bootstrap, outcome, comparison);
    if (!comparison->precision.verdict_only)
        set_interval(outcome, &bootstrap);
    outcome_test(outcome, comparison, (struct test){weigh, &bootstrap});
    bootstrap_t_release(&bootstrap.pivot);
    free(pool);
}
