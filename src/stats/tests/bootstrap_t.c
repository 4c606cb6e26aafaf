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
    INNER_ANCHOR = 5 * EXCEEDANCES, /* the rank of the second quantile that the far tail meets */
    BATCH = 2 * RESAMPLE_LANES,     /* resamples drawn at a time, and given to a thread */
    FEWEST_RESAMPLES = 4000,
    MOST_RESAMPLES = 50000,  /* resolves p = 0.001 */
    MOST_DRAWS = 3000000,    /* fewer resamples where each is long: the tail is Student's there */
    PLAIN_EXCEEDANCES = 10,  /* enough to see that p is plainly large */
    THREADED_DRAWS = 500000, /* less work than this does not repay starting a thread */
};

/* A far tail may be heavier than Student's by up to this root, and never lighter. */
static const double LEAST_POWER = 0.5;

/* A p this many times the level that Holm needs is plainly large. */
static const double PLAIN_FACTOR = 5;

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
        .plain = precision->verdict_only ? PLAIN_FACTOR * precision->level : 1,
        .statistics = memory_array((size_t)most, sizeof(double)),
        .most = (size_t)most,
    };
}

struct extension {
    struct bootstrap_t *pivot;
    size_t end;
};

static void draw_batch(void *context, size_t index)
{
    const struct extension *extension = context;
    struct bootstrap_t *pivot = extension->pivot;
    size_t first = pivot->count + index * BATCH;
    size_t count = extension->end - first < BATCH ? extension->end - first : BATCH;
    resample_statistics(&pivot->resampling, first, count, pivot->statistics + first);
}

static void extend(struct bootstrap_t *pivot, size_t count)
{
    struct extension extension = {pivot, count < pivot->most ? count : pivot->most};
    if (extension.end <= pivot->count)
        return;
    size_t added = extension.end - pivot->count;
    bool threaded = added * draws_each(&pivot->resampling) >= THREADED_DRAWS;
    parallel_for((added + BATCH - 1) / BATCH, threaded ? pivot->threads : 1, draw_batch,
                 &extension);
    pivot->count = extension.end;
}

/* The first `count` statistics, turned so that `direction` is up, in rising order. */
static double *order_statistics(struct bootstrap_t *pivot, size_t count, enum direction direction)
{
    extend(pivot, count);
    double *ordered = memory_array(count, sizeof *ordered);
    for (size_t i = 0; i < count; i++)
        ordered[i] = direction_sign(direction) * pivot->statistics[i];
    sort_values(ordered, count);
    return ordered;
}

static const struct far_tail *fit_far_tail(struct bootstrap_t *pivot, enum direction direction)
{
    struct far_tail *far = &pivot->far[direction];
    if (far->fitted)
        return far;
    double *ordered = order_statistics(pivot, pivot->most, direction);
    double most = (double)pivot->most, inner = ordered[pivot->most - INNER_ANCHOR];
    *far = (struct far_tail){true, ordered[pivot->most - EXCEEDANCES],
                             student_critical(EXCEEDANCES / most, pivot->degrees), 1};
    free(ordered);
    double student_inner = student_critical(INNER_ANCHOR / most, pivot->degrees);
    if (inner > 0 && far->from > inner)
        far->power = log(far->student / student_inner) / log(far->from / inner);
    far->power = fmax(fmin(far->power, 1), LEAST_POWER);
    if (far->from <= 0)
        far->from = far->student;
    return far;
}

double bootstrap_t_tail(struct bootstrap_t *pivot, double statistic, enum direction direction)
{
    double sign = direction_sign(direction), t = sign * statistic;
    size_t exceedances = 0;
    for (size_t i = 0; i < pivot->most; i++) {
        if (i == pivot->count)
            extend(pivot, i + (i / 4 / BATCH + 1) * BATCH);
        exceedances += sign * pivot->statistics[i] >= t;
        if (exceedances == EXCEEDANCES || (exceedances == PLAIN_EXCEEDANCES &&
                                           PLAIN_EXCEEDANCES > pivot->plain * (double)(i + 1)))
            return (double)exceedances / (double)(i + 1);
    }
    const struct far_tail *far = fit_far_tail(pivot, direction);
    return student_tail(far->student * pow(fmax(t / far->from, 1), far->power), pivot->degrees);
}

double bootstrap_t_critical(struct bootstrap_t *pivot, double level, enum direction direction)
{
    double count = ceil(EXCEEDANCES / level) - 1;
    if (count > (double)pivot->most) {
        const struct far_tail *far = fit_far_tail(pivot, direction);
        return far->from *
               pow(student_critical(level, pivot->degrees) / far->student, 1 / far->power);
    }
    double *ordered = order_statistics(pivot, (size_t)count, direction);
    double critical = ordered[(size_t)count - EXCEEDANCES];
    free(ordered);
    return critical;
}

void bootstrap_t_release(struct bootstrap_t *pivot)
{
    free(pivot->statistics);
    *pivot = (struct bootstrap_t){0};
}
