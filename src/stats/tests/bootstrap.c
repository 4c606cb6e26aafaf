/* The bootstrap-t (Efron and Tibshirani, 1993, chapters 12 and 16): Welch's statistic, judged by
 * its distribution over resamples instead of Student's. Both sides are drawn from their pooled
 * residuals, because a small side that happens to lack the tail would otherwise resample as if
 * there were none. The residuals do not depend on the tolerance, so one distribution serves every
 * test and the interval. It holds for skewed data whose variance a sample can show.
 *
 * p is Besag and Clifford's (1991) sequential one: resample until h statistics are as far out as
 * the one observed; if that takes L resamples, p = h / L. A large p is settled at once, and every p
 * has the same relative error, 1 / sqrt(h). Past the last resample the tail goes on as Student's,
 * on an axis stretched to pass through two of the bootstrap's own quantiles, so p has no floor. A
 * statistic that lies far beyond the level on the tail of the first resamples needs no more. */
#include "stats/tests/methods.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "stats/fast/resample.h"
#include "stats/numeric/distributions.h"
#include "stats/tests/permutation.h"
#include "stats/tests/student.h"

enum {
    EXCEEDANCES = 50,             /* h: a relative error of 14% */
    INNER_RANK = 5 * EXCEEDANCES, /* the rank of the second quantile that the far tail meets */
    BATCH = 2 * RESAMPLE_LANES,   /* resamples drawn at a time, and given to a thread */
    FEWEST_RESAMPLES = 4000,      /* keeps INNER_RANK well out in the tail */
    EARLY_RESAMPLES = 2000,       /* as many as a 95% interval takes anyway */
    MOST_RESAMPLES = 50000,       /* resolves p = 0.001 */
    MOST_DRAWS = 3000000,         /* of values, in all: large samples have nearly Student's tail */
    LARGE_P_EXCEEDANCES = 10,     /* enough to see that p cannot change a verdict */
    THREADED_DRAWS = 500000,      /* less work than this does not repay starting a thread */
};

/* The least `power` of a far tail, which may be heavier than Student's but never lighter. */
static const double LEAST_POWER = 0.5;

/* A p this many times the corrected level, or this share of it, cannot change a verdict. */
static const double LARGE_P_FACTOR = 5, SMALL_P_SHARE = 0.01;

/* Beyond the resamples, the tail at t is Student's tail at `student * (t / from)^power`. */
struct far_tail {
    bool fitted;
    double from, student, power;
};

/* The distribution of t over resamples, drawn only as far as each question needs. */
struct resampled_t {
    struct resampling resampling;
    double degrees;          /* of the Student's t that the far tail is fitted to */
    double small_p, large_p; /* a p outside these needs no more digits */
    size_t threads;
    double *statistics;
    size_t count, wanted, most;       /* resamples drawn, being drawn, and allowed */
    struct far_tail early[2], far[2]; /* from EARLY_RESAMPLES, and from `most` */
};

/* Borrows the pool. The caller frees `statistics`. */
static struct resampled_t resampled_t_make(struct resampling resampling, double degrees,
                                           const struct precision *precision)
{
    double affordable = fmin(MOST_RESAMPLES, MOST_DRAWS / (double)resampling.pool_count);
    double most = fmax(fmin(EXCEEDANCES / precision->level, affordable), FEWEST_RESAMPLES);
    return (struct resampled_t){
        .resampling = resampling,
        .degrees = degrees,
        .threads = precision->threads,
        .small_p = SMALL_P_SHARE * precision->level,
        .large_p = precision->verdict_only ? LARGE_P_FACTOR * precision->level : 1,
        .statistics = memory_array((size_t)most, sizeof(double)),
        .most = (size_t)most,
    };
}

static void draw_batch(void *context, size_t index)
{
    const struct resampled_t *distribution = context;
    size_t first = distribution->count + index * BATCH;
    size_t count = distribution->wanted - first < BATCH ? distribution->wanted - first : BATCH;
    resample_statistics(&distribution->resampling, first, count, distribution->statistics + first);
}

static void resample_up_to(struct resampled_t *distribution, size_t count)
{
    distribution->wanted = count < distribution->most ? count : distribution->most;
    if (distribution->wanted <= distribution->count)
        return;
    size_t added = distribution->wanted - distribution->count;
    bool threaded = added * distribution->resampling.pool_count >= THREADED_DRAWS;
    parallel_for((added + BATCH - 1) / BATCH, threaded ? distribution->threads : 1, draw_batch,
                 distribution);
    distribution->count = distribution->wanted;
}

/* The `rank` statistics that are farthest out among the first `count`, as distances. */
struct farthest {
    double distances[INNER_RANK];
};

static struct farthest find_farthest(struct resampled_t *distribution, size_t rank, size_t count,
                                     enum direction direction)
{
    struct farthest found;
    resample_up_to(distribution, count);
    (direction == UP ? gsl_sort_largest : gsl_sort_smallest)(found.distances, rank,
                                                             distribution->statistics, 1, count);
    for (size_t i = 0; i < rank; i++)
        found.distances[i] *= direction_sign(direction);
    return found;
}

/* The early fit has half of the fewest resamples, and so half the ranks. */
static const struct far_tail *fit_far_tail(struct resampled_t *distribution, bool early,
                                           enum direction direction)
{
    struct far_tail *far = early ? &distribution->early[direction] : &distribution->far[direction];
    if (far->fitted)
        return far;
    size_t count = early ? EARLY_RESAMPLES : distribution->most;
    size_t outer_rank = early ? EXCEEDANCES / 2 : EXCEEDANCES;
    size_t inner_rank = early ? INNER_RANK / 2 : INNER_RANK;
    struct farthest found = find_farthest(distribution, inner_rank, count, direction);
    double inner = found.distances[inner_rank - 1], degrees = distribution->degrees;
    *far = (struct far_tail){true, found.distances[outer_rank - 1],
                             student_critical((double)outer_rank / (double)count, degrees), 1};
    double student_inner = student_critical((double)inner_rank / (double)count, degrees);
    if (inner > 0 && far->from > inner)
        far->power = log(far->student / student_inner) / log(far->from / inner);
    far->power = fmax(fmin(far->power, 1), LEAST_POWER);
    if (far->from <= 0)
        far->from = far->student;
    return far;
}

static double far_tail_at(const struct far_tail *far, double t, double degrees)
{
    return student_tail(far->student * pow(fmax(t / far->from, 1), far->power), degrees);
}

/* The chance of a statistic at least as far out in `direction`. Above `small_p`, it never rises
 * further out. */
static double resampled_t_tail(struct resampled_t *distribution, double statistic,
                               enum direction direction)
{
    double sign = direction_sign(direction), t = sign * statistic, degrees = distribution->degrees;
    size_t exceedances = 0;
    for (size_t i = 0; i < distribution->most; i++) {
        if (i == EARLY_RESAMPLES && !exceedances) {
            double p = far_tail_at(fit_far_tail(distribution, true, direction), t, degrees);
            if (p < distribution->small_p)
                return p;
        }
        if (i == distribution->count)
            resample_up_to(distribution, i + (i / 4 / BATCH + 1) * BATCH);
        exceedances += sign * distribution->statistics[i] >= t;
        if (exceedances == EXCEEDANCES ||
            (exceedances == LARGE_P_EXCEEDANCES &&
             LARGE_P_EXCEEDANCES > distribution->large_p * (double)(i + 1)))
            return (double)exceedances / (double)(i + 1);
    }
    return far_tail_at(fit_far_tail(distribution, false, direction), t, degrees);
}

/* How far out, in `direction`, the tail falls to `level`, which is at least precision.level. */
static double resampled_t_critical(struct resampled_t *distribution, double level,
                                   enum direction direction)
{
    double count = ceil(EXCEEDANCES / level) - 1;
    if (count > (double)distribution->most) {
        const struct far_tail *far = fit_far_tail(distribution, false, direction);
        return far->from *
               pow(student_critical(level, distribution->degrees) / far->student, 1 / far->power);
    }
    return find_farthest(distribution, EXCEEDANCES, (size_t)count, direction)
        .distances[EXCEEDANCES - 1];
}

struct bootstrap {
    struct contrast contrast;
    struct resampled_t distribution;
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
        return fmax(p, contrast_test_claim(&bootstrap->contrast, claim).p);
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
    double p = resampled_t_tail(&bootstrap->distribution, t, claim.direction);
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
            resampled_t_critical(&bootstrap->distribution, precision->alpha / 2, direction);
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
    bootstrap.distribution = resampled_t_make(
        resampling, contrast_degrees(&bootstrap.contrast, bootstrap.contrast.change),
        &comparison->precision);
    outcome->method = METHOD_BOOTSTRAP;
    outcome->noise = contrast_noise(&bootstrap.contrast);
    if (comparison->doubt_variance)
        set_least_p(&bootstrap, outcome, comparison);
    if (outcome_wants_interval(outcome, &comparison->precision))
        set_interval(outcome, &bootstrap);
    outcome_test(outcome, comparison, (struct claim_test){test_claim, &bootstrap});
    free(bootstrap.distribution.statistics);
    free(pool);
}
