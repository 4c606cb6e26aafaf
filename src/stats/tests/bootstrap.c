/* The bootstrap-t (Efron and Tibshirani, 1993, chapters 12 and 16): Welch's statistic, judged by
 * its distribution over resamples instead of Student's. Both sides are drawn from their pooled
 * residuals, because a small side that happens to lack the tail would otherwise resample as if
 * there were none. The residuals do not depend on the tolerance, so one distribution serves every
 * test and the interval. It holds for skewed data whose variance a sample can show. */
#include "stats/tests/methods.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/distributions.h"
#include "stats/tests/bootstrap_t.h"
#include "stats/tests/permutation.h"
#include "stats/tests/student.h"

struct bootstrap {
    struct contrast contrast;
    struct bootstrap_t distribution;
    double critical[2], least_p[2]; /* by direction */
};

/* A residual of the candidate, or of the baseline times `stretch`, which brings it to the
 * candidate's scale. For pairs, it is the difference of the two. */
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

/* In two cases the bootstrap's p is too small, so another test's p is a floor under it. For pairs,
 * one outlier makes symmetric differences look skewed; the floor is the t-test. For tied data,
 * centring each side separates values that were equal, which hides how easily a small side is all
 * ties; the floor is a permutation test. */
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
            permutation_test_claim(&permutation, (struct claim){0, direction}).p;
    permutation_release(&permutation);
}

static struct claim_result test_claim(void *state, struct claim claim)
{
    struct bootstrap *bootstrap = state;
    double t = contrast_statistic(&bootstrap->contrast, claim.change);
    if (bootstrap->contrast.comparison->precision.verdict_only &&
        direction_sign(claim.direction) * t < 0)
        return (struct claim_result){t, 1};
    double p = bootstrap_t_tail(&bootstrap->distribution, t, claim.direction);
    return (struct claim_result){t, with_floor(bootstrap, claim, p)};
}

/* For the root finder: a smooth p that crosses alpha / 2 at the same change as that of
 * test_claim(), and needs no more resamples. */
static struct claim_result test_claim_smoothly(void *state, struct claim claim)
{
    struct bootstrap *bootstrap = state;
    double t = contrast_statistic(&bootstrap->contrast, claim.change);
    double excess = direction_sign(claim.direction) * t - bootstrap->critical[claim.direction];
    double level = bootstrap->contrast.comparison->precision.alpha / 2;
    return (struct claim_result){t, with_floor(bootstrap, claim, level * exp(-2 * excess))};
}

static void set_interval(struct outcome *outcome, struct bootstrap *bootstrap)
{
    const struct precision *precision = &bootstrap->contrast.comparison->precision;
    for (enum direction direction = DOWN; direction <= UP; direction++)
        bootstrap->critical[direction] =
            bootstrap_t_critical(&bootstrap->distribution, precision->alpha / 2, direction);
    outcome_invert(outcome, precision, (struct claim_test){test_claim_smoothly, bootstrap},
                   contrast_error(&bootstrap->contrast));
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
    bootstrap.distribution =
        bootstrap_t_make(resampling, contrast_degrees(&bootstrap.contrast, outcome->estimate),
                         &comparison->precision);
    outcome->method = METHOD_BOOTSTRAP;
    outcome->noise = contrast_noise(&bootstrap.contrast);
    if (comparison->doubt_variance)
        set_least_p(&bootstrap, outcome, comparison);
    if (!comparison->precision.verdict_only)
        set_interval(outcome, &bootstrap);
    outcome_test(outcome, comparison, (struct claim_test){test_claim, &bootstrap});
    free(bootstrap.distribution.statistics);
    free(pool);
}
