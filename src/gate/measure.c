/* One slicing's rows are indexed at a time. Tasks run side by side in batches, but a task that is
 * large has the threads to itself, so that only one large copy of the values exists at once. */
#include "gate/measure.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/checks/change.h"
#include "gate/checks/gap.h"
#include "gate/checks/limit.h"
#include "gate/checks/missing.h"
#include "gate/checks/resampled_score.h"
#include "gate/checks/worst_cases.h"
#include "stats/numeric/shape.h"

enum {
    BATCH_ROWS = 4096, /* tasks share a batch until it has this many rows */
    WAVE_BATCHES = 16, /* for each thread; a wave's findings make room for the next one's */
    LARGE_ROWS = 1 << 20,
    SERIAL_VALUES = 4096, /* enough to see dependence between neighbours */
};

/* Rows in slice order make all rows look dependent, so the finest slices are the ones to ask. */
static void look_for_dependence(struct work *work)
{
    const struct grouping *grouping = &work->plan->grouping;
    if (grouping->clustered || grouping->paired || work->precision.verdict_only ||
        bound_metric_is_summary(work->task->bound))
        return;
    for (size_t i = 0; i < grouping->slicing_count; i++)
        if (grouping->slicings[i].columns.count > work->task->slice->count)
            return;
    double *values = memory_array(SERIAL_VALUES, sizeof *values);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        double dependence =
            lag_one_autocorrelation(values, samples_in_order(values, SERIAL_VALUES, work, side));
        if (dependence > work->findings->dependence) {
            work->findings->dependence = dependence;
            work->findings->dependent = work->task;
        }
    }
    free(values);
}

static void measure_values(struct work *work)
{
    const struct task *task = work->task;
    struct samples samples;
    samples_build(&samples, work);
    if (task->sides[BASELINE].values && !task->bound->success) {
        change_measure(work, &samples);
        cases_find_lost(work, &samples);
        look_for_dependence(work);
    }
    missing_find_clusters(work, samples.sides[CANDIDATE].emptied);
    limit_measure(work, &samples);
    samples_release(&samples);
}

/* What is tested as a mean or a rate goes by the name of its score. */
static void name_score(struct findings *findings, size_t first, enum score_kind kind)
{
    for (size_t i = first; kind != SCORE_NONE && i < findings->count; i++) {
        const char **stat = &findings->items[i].check.stat;
        if (*stat && (strcmp(*stat, "mean") == 0 || strcmp(*stat, "rate") == 0))
            *stat = score_name(kind);
    }
}

static void measure_task(struct work *work)
{
    enum score_kind score = work->task->bound->metric->score.kind;
    missing_find_side(work);
    missing_find_values(work);
    if (!work->task->sides[CANDIDATE].values)
        return;
    size_t first = work->findings->count;
    if (score_is_resampled(score))
        resampled_measure(work);
    else
        measure_values(work);
    if (gap_applies(work->task))
        gap_measure(work);
    name_score(work->findings, first, score);
}

/* The rows of slice k are order[starts[k]] up to order[starts[k + 1]]. */
struct index {
    uint32_t *order;
    size_t *starts;
};

static struct index make_index(const struct grouping *grouping, const struct slicing *slicing,
                               enum side_index side)
{
    size_t count = grouping->tables[side] ? grouping->tables[side]->row_count : 0;
    struct index index = {NULL, memory_zeroed(slicing->slice_count + 1, sizeof(size_t))};
    index.starts[slicing->slice_count] = count;
    if (!slicing->columns.count || !count)
        return index;
    index.order = group_index_order_rows(&slicing->keys, side, (struct rows){NULL, count});
    for (uint32_t key = 1; key < slicing->slice_count; key++) {
        size_t low = index.starts[key - 1], high = count;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (group_index_of_row(&slicing->keys, side, index.order[middle]) < key)
                low = middle + 1;
            else
                high = middle;
        }
        index.starts[key] = low;
    }
    return index;
}

struct batch {
    const struct task *tasks;
    size_t count, rows;
    struct findings findings;
};

struct round {
    const struct plan *plan;
    const struct slicing *slicing;
    struct index indexes[SIDE_COUNT];
    struct batch *batches;
    size_t batch_count;
    struct batch *wave; /* the first of those that are running */
};

static void index_side(void *context, size_t side)
{
    struct round *round = context;
    round->indexes[side] =
        make_index(&round->plan->grouping, round->slicing, (enum side_index)side);
}

static void run_batch(const struct round *round, struct batch *batch, size_t threads)
{
    for (const struct task *task = batch->tasks; task < batch->tasks + batch->count; task++) {
        struct work work = {
            .plan = round->plan,
            .task = task,
            .settings = bound_metric_settings(task->bound, round->plan->policy, task->slice),
            .precision = round->plan->precision,
            .findings = &batch->findings,
        };
        work.precision.threads = threads;
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
            const struct index *index = &round->indexes[side];
            size_t start = index->starts[task->key];
            work.rows[side] = (struct rows){index->order ? index->order + start : NULL,
                                            index->starts[task->key + 1] - start};
        }
        measure_task(&work);
    }
}

static bool runs_alone(const struct round *round, const struct batch *batch)
{
    return round->batch_count == 1 || batch->rows > LARGE_ROWS;
}

static void run_shared(void *context, size_t index)
{
    const struct round *round = context;
    if (!runs_alone(round, &round->wave[index]))
        run_batch(round, &round->wave[index], 1);
}

static void run_wave(struct round *round, size_t first, size_t count, struct findings *findings)
{
    size_t threads = round->plan->precision.threads;
    round->wave = round->batches + first;
    parallel_for(count, threads, run_shared, round);
    for (struct batch *batch = round->wave; batch < round->wave + count; batch++) {
        if (runs_alone(round, batch))
            run_batch(round, batch, threads);
        findings_adopt(findings, &batch->findings);
    }
}

static void make_batches(struct round *round, const struct tasks *tasks)
{
    struct batch *batch = NULL;
    for (size_t i = 0; i < tasks->count; i++) {
        if (!batch || batch->rows >= BATCH_ROWS) {
            batch = ARRAY_APPEND(round->batches, round->batch_count);
            batch->tasks = &tasks->items[i];
        }
        batch->count++;
        batch->rows +=
            (size_t)tasks->items[i].sides[BASELINE].rows + tasks->items[i].sides[CANDIDATE].rows;
    }
}

static void run_round(const struct plan *plan, size_t slicing, struct findings *findings)
{
    struct round round = {.plan = plan, .slicing = &plan->grouping.slicings[slicing]};
    size_t threads = plan->precision.threads;
    make_batches(&round, &plan->tasks[slicing]);
    parallel_for(SIDE_COUNT, slicing && round.batch_count > 1 ? threads : 1, index_side, &round);
    for (size_t first = 0, count; first < round.batch_count; first += count) {
        count = round.batch_count - first;
        if (threads && count > WAVE_BATCHES * threads)
            count = WAVE_BATCHES * threads;
        run_wave(&round, first, count, findings);
    }
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        free(round.indexes[side].order);
        free(round.indexes[side].starts);
    }
    free(round.batches);
}

void measure_tasks(const struct plan *plan, struct findings *findings)
{
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++)
        if (plan->tasks[slicing].count)
            run_round(plan, slicing, findings);
}
