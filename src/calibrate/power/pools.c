#include "calibrate/power/pools.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "calibrate/power/smooth.h"
#include "gate/plan/amounts.h"
#include "gate/samples/build_samples.h"
#include "stats/choose.h"

/* Evenly spaced among the sorted values, this many have the shape of any number more. */
enum { LARGEST_POOL = 20000 };

/* Smoothed values for each real one: enough that two draws are seldom equal. */
enum { MOST_COPIES = 32 };

/* For a test that is run only to learn which it is. */
static const double ANY_LEVEL = 0.01;

static void copy_pool(struct pool *pool, const struct samples *samples, struct arena *arena)
{
    const struct sample *tested = &samples->sides[BASELINE].tested;
    pool->n = tested->count;
    pool->size = pool->n < LARGEST_POOL ? pool->n : LARGEST_POOL;
    pool->values = arena_array(arena, pool->size, sizeof *pool->values);
    pool->pairs = samples->pairs ? arena_array(arena, pool->size, sizeof *pool->pairs) : NULL;
    double squares = 0;
    for (size_t i = 0; i < pool->size; i++) {
        size_t at = (2 * i + 1) * pool->n / (2 * pool->size);
        pool->values[i] = tested->values[at];
        if (pool->pairs) {
            pool->pairs[i] = samples->pairs[at];
            squares += pow(pool->pairs[i].candidate - pool->pairs[i].baseline, 2);
        }
    }
    pool->mean =
        pool->pairs ? (tested->mean + samples->sides[CANDIDATE].tested.mean) / 2 : tested->mean;
    pool->sd = tested->sd;
    pool->noise = pool->pairs ? sqrt(squares / (double)pool->size) : M_SQRT2 * tested->sd;
    pool->binary = pool->bound->rate && sample_is_binary(tested) &&
                   sample_is_binary(&samples->sides[CANDIDATE].tested);
}

/* Clusters hold the pinned statistic already, and means of 0 and 1 are never given to KS. */
static void settle_question(struct pool *pool, bool clustered)
{
    struct settings *settings = &pool->settings;
    bool beyond_mean = settings->stat.kind == STAT_QUANTILE || settings->stat.kind == STAT_SD;
    if (beyond_mean ? clustered && settings->test != METHOD_KS
                    : pool->bound->rate && !pool->binary && settings->test != METHOD_KS)
        settings->stat = (struct question){.kind = STAT_MEAN};
    settings->warn.off &= settings->source[SETTING_WARN].file != NULL;
}

/* The gate shows a change from a negative baseline as a share, but makes it by shifting. */
static void settle_scale(struct pool *pool, const struct sample *tested)
{
    const struct settings *settings = &pool->settings;
    struct outcome outcome =
        choose_and_observe(&(struct comparison){.baseline = *tested,
                                                .candidate = *tested,
                                                .question = settings->stat,
                                                .fail = amounts_fail(settings, pool->bound),
                                                .warn = amounts_warn(settings, pool->bound)});
    pool->value = pool->binary ? pool->mean : outcome.baseline;
    pool->relative = outcome.relative && outcome.baseline > 0;
    double scale = outcome.relative && !pool->relative ? -outcome.baseline : 1;
    pool->fail = outcome.fail * scale;
    pool->warn = outcome.warn * scale;
    bool falls = settings->better == BETTER_HIGHER ||
                 (settings->better == BETTER_SAME && pool->bound->rate && 2 * pool->mean > 1);
    pool->worse = falls ? DOWN : UP;
}

static bool is_tested_by_mean(const struct pool *pool, const struct samples *samples)
{
    const struct settings *settings = &pool->settings;
    if (pool->binary || settings->stat.kind == STAT_QUANTILE || settings->stat.kind == STAT_SD)
        return false;
    struct outcome outcome = choose_and_compare(&(struct comparison){
        .baseline = samples->sides[BASELINE].tested,
        .candidate = samples->sides[CANDIDATE].tested,
        .pairs = samples->pairs,
        .question = settings->stat,
        .method = settings->test,
        .fail = amounts_fail(settings, pool->bound),
        .warn = amounts_warn(settings, pool->bound),
        .precision = {.alpha = ANY_LEVEL, .level = ANY_LEVEL, .threads = 1, .verdict_only = true},
    });
    return outcome.method == METHOD_T || outcome.method == METHOD_BOOTSTRAP;
}

static void smooth_pool(struct pool *pool, struct arena *arena)
{
    size_t copies =
        LARGEST_POOL / pool->size < MOST_COPIES ? LARGEST_POOL / pool->size : MOST_COPIES;
    double *smoothed = arena_array(arena, pool->size * copies, sizeof *smoothed);
    smooth_values(smoothed, pool->values, pool->size, copies);
    pool->values = smoothed;
    pool->size *= copies;
}

static struct rows rows_of(const struct grouping *grouping, const struct slicing *slicing,
                           const struct task *task, enum side_index side)
{
    size_t count = 0;
    if (!slicing->columns.count)
        return (struct rows){NULL, grouping->tables[side]->row_count};
    uint32_t *list = memory_array(task->sides[side].rows, sizeof *list);
    for (uint32_t row = 0; count < task->sides[side].rows; row++)
        if (slicing_key(slicing, side, row) == task->key)
            list[count++] = row;
    return (struct rows){list, count};
}

static struct pool make_pool(const struct plan *plan, const struct slicing *slicing,
                             const struct task *task, struct arena *arena)
{
    struct work work = {.plan = plan,
                        .task = task,
                        .settings = bound_metric_settings(task->bound, plan->policy, task->slice),
                        .precision.threads = 1};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        work.rows[side] = rows_of(&plan->grouping, slicing, task, side);
    struct samples samples;
    samples_build(&samples, &work);
    struct pool pool = {.bound = task->bound, .settings = work.settings, .fail = NAN};
    copy_pool(&pool, &samples, arena);
    settle_question(&pool, plan->grouping.clustered);
    if (pool.n > 1 && samples.sides[CANDIDATE].tested.count > 1) {
        settle_scale(&pool, &samples.sides[BASELINE].tested);
        pool.by_mean = is_tested_by_mean(&pool, &samples);
        if (!pool.by_mean && !pool.binary && !pool.pairs && pool.settings.stat.kind != STAT_SD)
            smooth_pool(&pool, arena);
    }
    samples_release(&samples);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free((void *)work.rows[side].list);
    return pool;
}

static void add_check(struct calibration *calibration, const struct pool *pool,
                      const struct task *task, const struct grouping *grouping)
{
    const struct bound_metric *bound = pool->bound;
    *ARRAY_APPEND(calibration->checks, calibration->check_count) = (struct sensitivity){
        .metric = bound->metric->name,
        .unit = bound->rate ? UNIT_RATE : bound->unit,
        .slice = *task->slice,
        .n = pool->n,
        .counted = grouping_unit_name(grouping),
        .relative = pool->relative,
        .tolerance = pool->fail,
        .proven = NAN,
        .warns = NAN,
        .fails = NAN,
    };
}

struct pool *pools_gather(struct calibration *calibration, const struct plan *plan,
                          size_t *test_count)
{
    struct pool *pools = arena_array(&calibration->arena, CALIBRATE_MOST_CHECKS, sizeof *pools);
    *test_count = 0;
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++) {
        for (size_t i = 0; i < plan->tasks[slicing].count; i++) {
            const struct task *task = &plan->tasks[slicing].items[i];
            if (task->bound->success || !task->sides[BASELINE].values)
                continue;
            struct settings settings =
                bound_metric_settings(task->bound, plan->policy, task->slice);
            *test_count += !task_is_judged_as_observed(task, &settings);
            if (calibration->check_count == CALIBRATE_MOST_CHECKS ||
                score_is_resampled(task->bound->metric->score.kind))
                continue;
            struct pool *pool = &pools[calibration->check_count];
            *pool = make_pool(plan, &plan->grouping.slicings[slicing], task, &calibration->arena);
            add_check(calibration, pool, task, &plan->grouping);
        }
    }
    return pools;
}
