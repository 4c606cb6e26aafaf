#include "gate/plan/plan.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/checks/gap.h"
#include "gate/plan/amounts.h"
#include "gate/verdict/decide.h"

/* Where every row has a value, only the labels need be read. */
static void count_full_rows(struct task *tasks, const struct slicing *slicing, enum side_index side,
                            size_t row_count)
{
    const struct group_index_side keys =
        slicing->keys.sides[side]; /* a copy, which no store can change */
    for (size_t row = 0; row < row_count; row++)
        tasks[keys.key_of_slot[group_index_slot(&keys, row)]].sides[side].rows++;
    for (size_t key = 0; key < slicing->slice_count; key++)
        tasks[key].sides[side].values = tasks[key].sides[side].rows;
}

static void count_rows(struct task *tasks, const struct slicing *slicing,
                       const struct grouping *grouping, enum side_index side)
{
    const struct metric_side *own = &tasks->bound->sides[side];
    size_t row_count = grouping->tables[side] ? grouping->tables[side]->row_count : 0;
    if (!slicing->columns.count && !own->missing) {
        tasks->sides[side] = (struct row_counts){(uint32_t)row_count, (uint32_t)own->values, 0, 0};
        return;
    }
    if (slicing->columns.count && own->values == row_count) {
        count_full_rows(tasks, slicing, side, row_count);
        return;
    }
    for (uint32_t row = 0; row < row_count; row++) {
        struct row_counts *counts = &tasks[slicing_key(slicing, side, row)].sides[side];
        counts->rows++;
        if (!own->column)
            continue;
        if (!isnan(own->column->numbers[row]))
            counts->values++;
        else if (table_applies(own->column->numbers[row]) && !counts->missing++)
            counts->first_missing = row;
    }
}

bool task_is_judged_as_observed(const struct task *task, const struct settings *settings)
{
    return settings->judge == JUDGE_OBSERVED ||
           (settings->judge == JUDGE_DEFAULT && task->bound->exactness == EXACT_ALWAYS);
}

/* At most this many of the task's checks will be tests. */
static size_t count_tests(const struct task *task, const struct settings *settings)
{
    bool compared = task->sides[BASELINE].values && !task->bound->success;
    size_t count = compared && !task_is_judged_as_observed(task, settings);
    count += gap_applies(task) && !task_is_judged_as_observed(task, settings);
    if (settings->judge == JUDGE_PROVEN)
        count += (size_t)(settings->min.text || settings->max.text) +
                 (size_t)(compared && !isnan(settings->max_distance));
    return task->sides[CANDIDATE].values ? count : 0;
}

static bool is_about_metric(const struct task *task)
{
    const struct row_counts *b = &task->sides[BASELINE], *c = &task->sides[CANDIDATE];
    return b->values || b->missing || c->values || c->missing;
}

struct planning {
    struct plan *plan;
    size_t test_count;
    struct error *error;
};

static bool add_task(struct planning *planning, struct tasks *tasks, const struct task *task)
{
    struct plan *plan = planning->plan;
    struct settings settings = bound_metric_settings(task->bound, plan->policy, task->slice);
    if (settings.ignore) {
        plan->ignored_count++;
        return true;
    }
    if (!score_settings_fit(task->bound->metric, &settings, planning->error) ||
        !settings_check(&settings, planning->error) ||
        !amounts_fit(&settings, task->bound, &plan->grouping, planning->error))
        return false;
    if (settings.warmup)
        grouping_number_runs(&plan->grouping);
    planning->test_count += count_tests(task, &settings);
    *ARRAY_APPEND(tasks->items, tasks->count) = *task;
    return true;
}

static bool add_tasks(struct planning *planning, size_t index, const struct bound_metric *bound)
{
    const struct grouping *grouping = &planning->plan->grouping;
    const struct slicing *slicing = &grouping->slicings[index];
    if (bound->success ? index > 0 : !slicing->gated)
        return true;
    struct task *all = memory_array(slicing->slice_count, sizeof *all);
    for (uint32_t key = 0; key < slicing->slice_count; key++)
        all[key] = (struct task){.bound = bound, .slice = &slicing->slices[key], .key = key};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        count_rows(all, slicing, grouping, side);
    bool fits = true;
    for (size_t key = 0; fits && key < slicing->slice_count; key++)
        if (is_about_metric(&all[key]))
            fits = add_task(planning, &planning->plan->tasks[index], &all[key]);
    free(all);
    return fits;
}

bool plan_tasks(struct plan *plan, struct error *error)
{
    struct planning planning = {plan, 0, error};
    plan->tasks = memory_zeroed(plan->grouping.slicing_count, sizeof *plan->tasks);
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++)
        for (size_t i = 0; i < plan->metrics.count; i++)
            if (!add_tasks(&planning, slicing, &plan->metrics.items[i]))
                return false;
    plan->precision.alpha = plan->policy->alpha;
    plan->precision.level =
        CHANGE_SHARE * plan->policy->alpha / 2 / fmax((double)planning.test_count, 1);
    return true;
}

void plan_release(struct plan *plan)
{
    for (size_t i = 0; plan->tasks && i < plan->grouping.slicing_count; i++)
        free(plan->tasks[i].items);
    free(plan->tasks);
    bound_metrics_release(&plan->metrics);
    grouping_release(&plan->grouping);
}
