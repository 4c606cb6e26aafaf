/* Besag and Clifford's (1991) sequential p-value: resample until h statistics are as far out as the
 * one observed; if that takes L resamples, p = h / L. A large p is settled at once, and every p has
 * the same relative error, 1 / sqrt(h). Past the last resample the tail goes on as Student's, on an
 * axis stretched to pass through two of the bootstrap's own quantiles, so p has no floor. */
#include "stats/tests/bootstrap_t.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/distributions.h"

enum {
    EXCEEDANCES = 50,
    INNER_RANK = 5 * EXCEEDANCES, /* the rank of the second quantile that the far tail meets */
    BATCH = 2 * RESAMPLE_LANES,   /* resamples drawn at a time, and given to a thread */
    FEWEST_RESAMPLES = 4000,
    MOST_RESAMPLES = 50000,   /* resolves p = 0.001 */
    MOST_DRAWS = 3000000,     /* of values, in all: large samples have nearly Student's tail */
    LARGE_P_EXCEEDANCES = 10, /* enough to see that p cannot change a verdict */
    THREADED_DRAWS = 500000,  /* less work than this does not repay starting a thread */
};

/* The least `power` of a far tail, which may be heavier than Student's but never lighter. */
static const double LEAST_POWER = 0.5;

/* A p this many times the corrected level cannot change a verdict. */
static const double LARGE_P_FACTOR = 5;

static size_t draws_each(const struct resampling *resampling)
{
    return resampling->baseline_count + resampling->candidate_count;
}

struct bootstrap_t bootstrap_t_make(struct resampling resampling, double degrees,
                                    const struct precision *precision)
{
    double affordable = fmin(MOST_RESAMPLES, MOST_DRAWS / (double)draws_each(&resampling));
    double most = fmax(fmin(EXCEEDANCES / precision->level, affordable), FEWEST_RESAMPLES);
    return (struct bootstrap_t){
        .resampling = resampling,
        .degrees = degrees,
        .threads = precision->threads,
        .large_p = precision->verdict_only ? LARGE_P_FACTOR * precision->level : 1,
        .statistics = memory_array((size_t)most, sizeof(double)),
        .most = (size_t)most,
    };
}

struct new_resamples {
    struct bootstrap_t *distribution;
    size_t end;
};

static void draw_batch(void *context, size_t index)
{
    const struct new_resamples *wanted = context;
    struct bootstrap_t *distribution = wanted->distribution;
    size_t first = distribution->count + index * BATCH;
    size_t count = wanted->end - first < BATCH ? wanted->end - first : BATCH;
    resample_statistics(&distribution->resampling, first, count, distribution->statistics + first);
}

static void resample_up_to(struct bootstrap_t *distribution, size_t count)
{
    struct new_resamples wanted = {distribution,
                                   count < distribution->most ? count : distribution->most};
    if (wanted.end <= distribution->count)
        return;
    size_t added = wanted.end - distribution->count;
    bool threaded = added * draws_each(&distribution->resampling) >= THREADED_DRAWS;
    parallel_for((added + BATCH - 1) / BATCH, threaded ? distribution->threads : 1, draw_batch,
                 &wanted);
    distribution->count = wanted.end;
}

/* The first `count` statistics in rising order, negated first if `direction` is down. */
static double *order_statistics(struct bootstrap_t *distribution, size_t count,
                                enum direction direction)
{
    resample_up_to(distribution, count);
    double *ordered = memory_array(count, sizeof *ordered);
    for (size_t i = 0; i < count; i++)
        ordered[i] = direction_sign(direction) * distribution->statistics[i];
    sort_values(ordered, count);
    return ordered;
}

static const struct far_tail *fit_far_tail(struct bootstrap_t *distribution,
                                           enum direction direction)
{
    struct far_tail *far = &distribution->far[direction];
    if (far->fitted)
        return far;
    double *ordered = order_statistics(distribution, distribution->most, direction);
    double most = (double)distribution->most, inner = ordered[distribution->most - INNER_RANK];
    *far = (struct far_tail){true, ordered[distribution->most - EXCEEDANCES],
                             student_critical(EXCEEDANCES / most, distribution->degrees), 1};
    free(ordered);
    double student_inner = student_critical(INNER_RANK / most, distribution->degrees);
    if (inner > 0 && far->from > inner)
        far->power = log(far->student / student_inner) / log(far->from / inner);
    far->power = fmax(fmin(far->power, 1), LEAST_POWER);
    if (far->from <= 0)
        far->from = far->student;
    return far;
}

double bootstrap_t_tail(struct bootstrap_t *distribution, double statistic,
                        enum direction direction)
{
    double sign = direction_sign(direction), t = sign * statistic;
    size_t exceedances = 0;
    for (size_t i = 0; i < distribution->most; i++) {
        if (i == distribution->count)
            resample_up_to(distribution, i + (i / 4 / BATCH + 1) * BATCH);
        exceedances += sign * distribution->statistics[i] >= t;
        if (exceedances == EXCEEDANCES ||
            (exceedances == LARGE_P_EXCEEDANCES &&
             LARGE_P_EXCEEDANCES > distribution->large_p * (double)(i + 1)))
            return (double)exceedances / (double)(i + 1);
    }
    const struct far_tail *far = fit_far_tail(distribution, direction);
    return student_tail(far->student * pow(fmax(t / far->from, 1), far->power),
                        distribution->degrees);
}

double bootstrap_t_critical(struct bootstrap_t *distribution, double level,
                            enum direction direction)
{
    double count = ceil(EXCEEDANCES / level) - 1;
    if (count > (double)distribution->most) {
        const struct far_tail *far = fit_far_tail(distribution, direction);
        return far->from *
               pow(student_critical(level, distribution->degrees) / far->student, 1 / far->power);
    }
    double *ordered = order_statistics(distribution, (size_t)count, direction);
    double critical = ordered[(size_t)count - EXCEEDANCES];
    free(ordered);
    return critical;
}
