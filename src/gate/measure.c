/* One slicing's rows are indexed at a time. Tasks run side by side in batches, but a task that is
 * large has the threads to itself, so that only one large copy of the values exists at once. */
#include "gate/measure.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/samples/build_samples.h"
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
        bound_metric_is_summary(work->task->bound) || !task_is_compared(work->task) ||
        work_is_resampled(work))
        return;
    for (size_t i = 0; i < grouping->slicing_count; i++)
        if (grouping->slicings[i].columns.count > work->task->slice->count)
            return;
    double *values = memory_array(SERIAL_VALUES, sizeof *values);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        size_t count = samples_copy_values(values, SERIAL_VALUES, work, side, work->rows[side]);
        double dependence = lag_one_autocorrelation(values, count);
        if (dependence > work->findings->dependence) {
            work->findings->dependence = dependence;
            work->findings->dependent = work->task;
        }
    }
    free(values);
}

static void measure_task(struct work work)
{
    struct samples samples;
    samples_build(&samples, &work);
    work.samples = &samples;
    for (size_t i = 0; i < work.plan->kinds.count; i++)
        if (work.plan->kinds.items[i]->measure)
            work.plan->kinds.items[i]->measure(&work);
    look_for_dependence(&work);
    samples_release(&samples);
}

struct batch {
    const struct task *tasks;
    size_t count, rows;
    struct findings findings;
};

struct round {
    const struct plan *plan;
    const struct slicing *slicing;
    uint32_t *ordered[SIDE_COUNT]; /* the rows, slice by slice; NULL for all rows as they come */
    struct batch *batches;
    size_t batch_count;
    struct batch *wave; /* the first of those that are running */
};

static void index_side(void *context, size_t side)
{
    struct round *round = context;
    const struct table *table = round->plan->grouping.tables[side];
    if (table && table->row_count && round->slicing->columns.count)
        round->ordered[side] = group_index_order_rows(&round->slicing->keys, (enum side_index)side,
                                                      (struct rows){NULL, table->row_count});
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
            work.rows[side].count = task->sides[side].rows;
            if (round->ordered[side])
                work.rows[side].list = round->ordered[side] + task->sides[side].rows_before;
        }
        measure_task(work);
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
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free(round.ordered[side]);
    free(round.batches);
}

bool measure_plan(const struct plan *plan, struct findings *findings, struct error *error)
{
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++)
        if (plan->tasks[slicing].count)
            run_round(plan, slicing, findings);
    for (size_t i = 0; i < plan->kinds.count; i++)
        if (plan->kinds.items[i]->measure_plan &&
            !plan->kinds.items[i]->measure_plan(plan, findings, error))
            return false;
    return true;
}
