#include "history/sources/reduce.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "formats/common/benchmark.h"
#include "gate/gate.h"
#include "gate/plan/repeat_keys.h"
#include "gate/samples/excused_rows.h"
#include "gate/samples/score_samples.h"

bool runs_by_column(struct row_runs *runs, const struct table *table, const char *name, size_t most,
                    struct history *history, struct error *error)
{
    const struct column *column = table_find(table, name);
    *runs = (struct row_runs){memory_array(table->row_count, sizeof *runs->of_row), 0};
    if (!column || !column->labels) {
        error_format(error, (struct place){.file = side_path(table)},
                     "it has no column '%s' for --run-by", name);
        return columns_suggest((const struct table *[]){NULL, table}, name, error);
    }
    size_t count = column->texts.count, first = most && count > most ? count - most : 0;
    for (size_t code = first; code < count; code++)
        history_add_run(history, column->texts.entries[code].text, NULL);
    for (size_t row = 0; row < table->row_count; row++) {
        uint32_t code = column->labels[row];
        if (code == NO_CODE)
            return error_at(
                error, table_place(table, row),
                "this row has no '%s', which --run-by needs; fill it in or drop the row",
                column->name);
        runs->of_row[row] = code < first ? NO_CODE : (uint32_t)(code - first);
    }
    return true;
}

/* The shape of one run's values must not choose the statistic, or it would change between runs. */
static const char *stat_name(const struct task *task, const struct settings *settings,
                             struct arena *arena)
{
    enum score_kind score = task->bound->metric->score.kind;
    struct question question = settings->stat;
    if (settings->repeats != REPEATS_MEAN && repeats_can_reduce(task->bound))
        return settings->repeats == REPEATS_ALL ? "rate in all repeats" : "rate in any repeat";
    if (question.kind == STAT_QUANTILE)
        return question.quantile == 0.5 ? "median"
                                        : arena_printf(arena, "p%.8g", 100 * question.quantile);
    return question.kind == STAT_SD ? "sd" : score == SCORE_NONE ? "mean" : score_name(score);
}

struct series reduce_form(const struct task *task, const struct settings *settings,
                          struct arena *arena)
{
    const struct bound_metric *bound = task->bound;
    return (struct series){.metric = bound->metric->name,
                           .stat = stat_name(task, settings, arena),
                           .slice = *task->slice,
                           .unit = bound->rate ? UNIT_RATE : bound->unit,
                           .better = settings->better,
                           .exact = bound->exactness == EXACT_ALWAYS};
}

static double reduce_score(const struct work *work)
{
    struct score_samples own = score_samples_build(work, SCOPE_CANDIDATE, false);
    drawing_release(&own.drawing);
    return own.sides[CANDIDATE].value;
}

/* A run's statistic is that of the limit check, which is over its rows. */
static double reduce_rows(const struct work *whole, struct rows rows)
{
    struct task task = *whole->task;
    task.sides[CANDIDATE].values = (uint32_t)rows.count;
    struct work work = *whole;
    work.task = &task;
    work.rows[CANDIDATE] = rows;
    if (work_is_resampled(&work))
        return reduce_score(&work);
    struct samples samples;
    samples_build(&samples, &work, true);
    double value = sample_stat(&samples.sides[CANDIDATE].rows, work.settings.stat);
    samples_release(&samples);
    return value;
}

struct reduction {
    const struct plan *plan;
    struct row_runs runs;
    struct history *history;
    struct error *error;
};

static size_t run_of(struct row_runs runs, size_t row)
{
    return runs.of_row ? runs.of_row[row] : runs.only;
}

/* Benchmarks that share a metric but not a unit each keep their own. NULL for any other metric. */
static const char *own_unit(const struct work *work, size_t row)
{
    const struct table *table = work->plan->grouping.tables[CANDIDATE];
    const struct column *units = labels_find(table, UNIT_COLUMN);
    struct metric_form form = {0};
    if (units && table->defaults.identity &&
        name_same(work->task->bound->metric->name, VALUE_COLUMN))
        form.unit = table_label(units, row);
    if (form.unit)
        benchmark_read_unit(&form, form.unit);
    return form.unit;
}

/* The work's rows are in the order of their runs. */
static bool reduce_runs(const struct reduction *reduction, const struct work *work)
{
    struct rows rows = work->rows[CANDIDATE];
    struct series form = reduce_form(work->task, &work->settings, &reduction->history->arena);
    bool bare = unit_is_bare(form.unit);
    for (size_t start = 0, end = 0; start < rows.count; start = end) {
        const char *unit = bare ? own_unit(work, rows.list[start]) : NULL;
        form.unit = unit ? unit : form.unit;
        size_t run = run_of(reduction->runs, rows.list[start]);
        while (end < rows.count && run_of(reduction->runs, rows.list[end]) == run)
            end++;
        double value = reduce_rows(work, (struct rows){rows.list + start, end - start});
        if (isfinite(value) &&
            !history_put(reduction->history, &form, run, value, reduction->error))
            return false;
    }
    return true;
}

static bool reduce_task(const struct reduction *reduction, const struct task *task,
                        struct rows rows)
{
    const struct plan *plan = reduction->plan;
    const struct metric *metric = task->bound->metric;
    if (metric->score.kind == SCORE_CATEGORIES)
        return error_at(reduction->error, metric->score.place,
                        "'score: categories' is a shift between two sides, which a history cannot "
                        "hold; gate it against a baseline, or leave it out with --metric");
    if (task->bound->success || !task->sides[CANDIDATE].values)
        return true;
    struct work work = {.plan = plan, .task = task, .precision = {.threads = 1}};
    work.settings = bound_metric_settings(task->bound, plan->policy, task->slice);
    work.rows[CANDIDATE] = rows;
    struct kept_rows kept = {0};
    work_excuse_rows(&work, EXCUSE_IGNORED, &kept, &reduction->history->arena);
    bool sound = reduce_runs(reduction, &work);
    kept_rows_release(&kept);
    return sound;
}

static bool reduce_slicing(const struct reduction *reduction, size_t index, struct rows by_run)
{
    const struct slicing *slicing = &reduction->plan->grouping.slicings[index];
    const struct tasks *tasks = &reduction->plan->tasks[index];
    struct rows *slices = memory_zeroed(slicing->slice_count, sizeof *slices);
    uint32_t *ordered = NULL;
    if (slicing->columns.count)
        ordered = group_index_order_rows(&slicing->keys, CANDIDATE, by_run);
    else
        slices[0] = by_run;
    for (struct rows left = {ordered, by_run.count}; ordered && left.count;) {
        struct rows rows = group_index_take_group(&slicing->keys, CANDIDATE, &left);
        slices[slicing_key(slicing, CANDIDATE, rows.list[0])] = rows;
    }
    bool sound = true;
    for (size_t i = 0; sound && i < tasks->count; i++)
        sound = reduce_task(reduction, &tasks->items[i],
                            slices[tasks->items[i].slice - slicing->slices]);
    free(ordered);
    free(slices);
    return sound;
}

/* A counting sort, which keeps the order within each run. Returns how many rows have a run. */
static size_t order_by_run(uint32_t *ordered, const struct reduction *reduction, size_t row_count)
{
    size_t run_count = reduction->history->run_count;
    size_t *starts = memory_zeroed(run_count + 1, sizeof *starts);
    for (size_t row = 0; row < row_count; row++)
        if (run_of(reduction->runs, row) != NO_CODE)
            starts[run_of(reduction->runs, row) + 1]++;
    for (size_t run = 0; run < run_count; run++)
        starts[run + 1] += starts[run];
    for (uint32_t row = 0; row < row_count; row++)
        if (run_of(reduction->runs, row) != NO_CODE)
            ordered[starts[run_of(reduction->runs, row)]++] = row;
    size_t count = starts[run_count];
    free(starts);
    return count;
}

bool reduce_plan(const struct plan *plan, struct row_runs runs, struct history *history,
                 struct error *error)
{
    struct reduction reduction = {plan, runs, history, error};
    size_t row_count = plan->grouping.tables[CANDIDATE]->row_count;
    uint32_t *ordered = memory_array(row_count, sizeof *ordered);
    struct rows by_run = {ordered, order_by_run(ordered, &reduction, row_count)};
    bool sound = true;
    for (size_t i = 0; sound && i < plan->grouping.slicing_count; i++)
        sound = !plan->tasks[i].count || reduce_slicing(&reduction, i, by_run);
    free(ordered);
    return sound;
}

static bool has_metric(const struct table *table, const struct metric *metric)
{
    if (metric->score.label)
        return table_find(table, metric->score.label) &&
               table_find(table, metric->score.prediction);
    return table_find(table, metric->column);
}

bool reduce_table(const struct table *table, const struct policy *policy, bool tolerant,
                  struct row_runs runs, struct history *history, struct error *error)
{
    struct policy narrowed = *policy;
    narrowed.metrics = memory_array(policy->metric_count, sizeof *narrowed.metrics);
    narrowed.metric_count = 0;
    for (size_t i = 0; i < policy->metric_count; i++)
        if (!tolerant || has_metric(table, &policy->metrics[i]))
            narrowed.metrics[narrowed.metric_count++] = policy->metrics[i];
    struct plan plan = {.policy = &narrowed};
    struct result scratch = {0};
    bool sound = (policy->metric_count && !narrowed.metric_count) ||
                 (gate_plan(&plan, (struct gate_sides){NULL, table}, &scratch, error) &&
                  reduce_plan(&plan, runs, history, error));
    plan_release(&plan);
    result_release(&scratch);
    free(narrowed.metrics);
    return sound;
}
