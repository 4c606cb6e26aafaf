/* One slicing's rows are indexed at a time. Tasks run side by side in batches, but a task that is
 * large has the threads to itself, so that only one large copy of the values exists at once. */
#include "gate/measure.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/samples/build_samples.h"
#include "gate/samples/excused_rows.h"

enum {
    BATCH_ROWS = 4096, /* tasks share a batch until it has this many rows */
    WAVE_BATCHES = 8,  /* batches per thread between merges of findings, to bound memory */
    LARGE_ROWS = 1 << 20,
};

static void give_samples(struct work *work, struct samples *samples)
{
    samples_build(samples, work, true);
    work->samples = samples;
    work->repeating = samples->repeating;
}

/* A tolerance is about changes, so only they do without the rows that a wider one excuses. */
static void measure_kinds(struct work work, struct kept_rows *kept)
{
    struct samples samples, fewer = {0};
    give_samples(&work, &samples);
    struct work changes = work;
    if (work_excuse_rows(&changes, EXCUSE_TOLERATED, kept, &work.findings->arena))
        give_samples(&changes, &fewer);
    for (size_t i = 0; i < work.plan->kinds.count; i++) {
        const struct check_kind *kind = work.plan->kinds.items[i];
        if (kind->measure)
            kind->measure(kind->shows == SHOWS_CHANGE ? &changes : &work);
    }
    samples_release(&fewer);
    samples_release(&samples);
}

/* If the candidate has only ignored rows here, the other slices tell of what it lacks. */
static void measure_task(struct work work)
{
    struct kept_rows kept = {0};
    if (!work_excuse_rows(&work, EXCUSE_IGNORED, &kept, &work.findings->arena) ||
        work.task->sides[CANDIDATE].values)
        measure_kinds(work, &kept);
    kept_rows_release(&kept);
}

struct task_batch {
    const struct task *tasks;
    size_t count, rows;
    struct findings findings;
};

struct slicing_run {
    const struct plan *plan;
    const struct slicing *slicing;
    uint32_t *ordered[SIDE_COUNT]; /* the rows, slice by slice; NULL for all rows as they come */
    struct task_batch *batches;
    size_t batch_count;
    struct task_batch *wave; /* the first of those that are running */
};

static void order_side(void *context, size_t side)
{
    struct slicing_run *run = context;
    const struct table *table = run->plan->grouping.tables[side];
    if (table && table->row_count && run->slicing->columns.count)
        run->ordered[side] = group_index_order_rows(&run->slicing->keys, (enum side_index)side,
                                                    (struct rows){NULL, table->row_count});
}

static void run_batch(const struct slicing_run *run, struct task_batch *batch, size_t threads)
{
    for (const struct task *task = batch->tasks; task < batch->tasks + batch->count; task++) {
        struct work work = {
            .plan = run->plan,
            .task = task,
            .settings = bound_metric_settings(task->bound, run->plan->policy, task->slice),
            .precision = run->plan->precision,
            .findings = &batch->findings,
        };
        work.precision.threads = threads;
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
            work.rows[side].count = task->sides[side].rows;
            if (run->ordered[side])
                work.rows[side].list = run->ordered[side] + task->sides[side].rows_before;
        }
        measure_task(work);
    }
}

static bool runs_alone(const struct slicing_run *run, const struct task_batch *batch)
{
    return run->batch_count == 1 || batch->rows > LARGE_ROWS;
}

static void run_shared(void *context, size_t index)
{
    const struct slicing_run *run = context;
    if (!runs_alone(run, &run->wave[index]))
        run_batch(run, &run->wave[index], 1);
}

static void run_wave(struct slicing_run *run, size_t first, size_t count, struct findings *findings)
{
    size_t threads = run->plan->precision.threads;
    run->wave = run->batches + first;
    parallel_for(count, threads, run_shared, run);
    for (struct task_batch *batch = run->wave; batch < run->wave + count; batch++) {
        if (runs_alone(run, batch))
            run_batch(run, batch, threads);
        findings_adopt(findings, &batch->findings);
    }
}

static void make_batches(struct slicing_run *run, const struct tasks *tasks)
{
    struct task_batch *batch = NULL;
    for (size_t i = 0; i < tasks->count; i++) {
        if (!batch || batch->rows >= BATCH_ROWS) {
            batch = ARRAY_APPEND(run->batches, run->batch_count);
            batch->tasks = &tasks->items[i];
        }
        batch->count++;
        batch->rows +=
            (size_t)tasks->items[i].sides[BASELINE].rows + tasks->items[i].sides[CANDIDATE].rows;
    }
}

static void run_slicing(const struct plan *plan, size_t slicing, struct findings *findings)
{
    struct slicing_run run = {.plan = plan, .slicing = &plan->grouping.slicings[slicing]};
    size_t threads = plan->precision.threads;
    make_batches(&run, &plan->tasks[slicing]);
    parallel_for(SIDE_COUNT, slicing && run.batch_count > 1 ? threads : 1, order_side, &run);
    for (size_t first = 0, count; first < run.batch_count; first += count) {
        count = run.batch_count - first;
        if (threads && count > WAVE_BATCHES * threads)
            count = WAVE_BATCHES * threads;
        run_wave(&run, first, count, findings);
    }
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free(run.ordered[side]);
    free(run.batches);
}

bool measure_plan(const struct plan *plan, struct findings *findings, struct error *error)
{
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++)
        if (plan->tasks[slicing].count)
            run_slicing(plan, slicing, findings);
    for (size_t i = 0; i < plan->kinds.count; i++)
        if (plan->kinds.items[i]->measure_plan &&
            !plan->kinds.items[i]->measure_plan(plan, findings, error))
            return false;
    return true;
}
