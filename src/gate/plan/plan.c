#include "gate/plan/plan.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/plan/amounts.h"
#include "gate/plan/repeat_keys.h"

static void count_rows(struct task *tasks, const struct slicing *slicing,
                       const struct grouping *grouping, enum side_index side)
{
    const struct metric_side *own = &tasks->bound->sides[side];
    size_t row_count = grouping->tables[side] ? grouping->tables[side]->row_count : 0;
    if (!slicing->columns.count && !own->missing) {
        tasks->sides[side] =
            (struct row_counts){.rows = (uint32_t)row_count, .values = (uint32_t)own->values};
        return;
    }
    /* Copies, so that the loop need not reload them. */
    const struct slicing cut = *slicing;
    const double *numbers = own->column ? own->column->numbers : NULL;
    for (uint32_t row = 0; row < row_count; row++) {
        struct row_counts *counts = &tasks[slicing_key(&cut, side, row)].sides[side];
        counts->rows++;
        if (!numbers)
            continue;
        if (!isnan(numbers[row]))
            counts->values++;
        else if (table_applies(numbers[row]) && !counts->missing++)
            counts->first_missing = row;
    }
    for (size_t key = 1; key < slicing->slice_count; key++) {
        const struct row_counts *previous = &tasks[key - 1].sides[side];
        tasks[key].sides[side].rows_before = previous->rows_before + previous->rows;
    }
}

bool task_is_compared(const struct task *task)
{
    return task->sides[BASELINE].values && task->sides[CANDIDATE].values && !task->bound->success;
}

bool task_is_judged_as_observed(const struct task *task, const struct settings *settings)
{
    return settings->judge == JUDGE_OBSERVED ||
           (settings->judge == JUDGE_DEFAULT && task->bound->exactness == EXACT_ALWAYS);
}

static bool is_about_metric(const struct task *task)
{
    const struct row_counts *b = &task->sides[BASELINE], *c = &task->sides[CANDIDATE];
    return b->values || b->missing || c->values || c->missing;
}

static bool add_task(struct plan *plan, struct tasks *tasks, const struct task *task,
                     struct error *error)
{
    struct settings settings = bound_metric_settings(task->bound, plan->policy, task->slice);
    if (settings.ignore) {
        plan->ignored_count++;
        return true;
    }
    if (!score_settings_fit(task->bound->metric, &settings, error) ||
        !settings_check(&settings, error) ||
        !repeat_keys_fit(&settings, task->bound, &plan->metrics, &plan->grouping, error) ||
        !amounts_fit(&settings, task->bound, &plan->grouping, error))
        return false;
    if (settings.warmup)
        grouping_number_runs(&plan->grouping);
    for (size_t i = 0; task->sides[CANDIDATE].values && i < plan->kinds.count; i++)
        if (plan->kinds.items[i]->may_test)
            plan->test_count += plan->kinds.items[i]->may_test(task, &settings);
    *ARRAY_APPEND(tasks->items, tasks->count) = *task;
    return true;
}

/* A variant's rows are also in their identity's check. So it needs none of its own if it is the
 * only one, or has too few values to test, as with a load test's setup. Such a task is emptied. */
static void empty_idle_variants(struct task *all, size_t count, size_t min_samples)
{
    struct dictionary identities = {0};
    size_t *variants = memory_zeroed(count, sizeof *variants);
    uint32_t *codes = memory_array(count, sizeof *codes);
    for (size_t key = 0; key < count; key++) {
        const char *identity = all[key].slice->values[0];
        codes[key] = dictionary_add(&identities, identity, strlen(identity));
        variants[codes[key]] += is_about_metric(&all[key]);
    }
    for (size_t key = 0; key < count; key++) {
        struct row_counts *sides = all[key].sides;
        if (variants[codes[key]] < 2 ||
            (sides[BASELINE].values < min_samples && sides[CANDIDATE].values < min_samples))
            sides[BASELINE] = sides[CANDIDATE] = (struct row_counts){0};
    }
    free(codes);
    free(variants);
    dictionary_release(&identities);
}

/* A run's `ok` is about no one benchmark, even where the policy names it. */
static bool is_of_all_rows(const struct bound_metric *bound, const struct grouping *grouping)
{
    const struct column *column = bound->sides[CANDIDATE].column;
    return bound->success || (grouping->defaults->identity && column &&
                              column->role == ROLE_SUCCESS && name_same(column->name, "ok"));
}

static bool add_tasks(struct plan *plan, size_t index, const struct bound_metric *bound,
                      struct error *error)
{
    const struct grouping *grouping = &plan->grouping;
    const struct slicing *slicing = &grouping->slicings[index];
    if (is_of_all_rows(bound, grouping) ? index > 0 : !slicing->gated)
        return true;
    struct task *all = memory_array(slicing->slice_count, sizeof *all);
    for (uint32_t key = 0; key < slicing->slice_count; key++)
        all[key] = (struct task){.bound = bound, .slice = &slicing->slices[key]};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        count_rows(all, slicing, grouping, side);
    /* An entry of `slices` may give a variant limits of its own. */
    if (slicing->of_variants && !plan->policy->slices.count && !bound->metric->slices.count)
        empty_idle_variants(
            all, slicing->slice_count,
            bound_metric_settings(bound, plan->policy, &(struct slice){0}).min_samples);
    bool fits = true;
    for (size_t key = 0; fits && key < slicing->slice_count; key++)
        if (is_about_metric(&all[key]))
            fits = add_task(plan, &plan->tasks[index], &all[key], error);
    free(all);
    return fits;
}

static size_t terms_index(const struct plan *plan, const struct bound_metric *bound,
                          const struct slicing *slicing)
{
    return (size_t)(slicing - plan->grouping.slicings) * plan->metrics.count +
           (size_t)(bound - plan->metrics.items);
}

const struct slice_terms *plan_terms(const struct plan *plan, const struct bound_metric *bound,
                                     const struct slicing *slicing)
{
    return plan->terms[terms_index(plan, bound, slicing)];
}

static void find_terms(struct plan *plan)
{
    const struct grouping *grouping = &plan->grouping;
    plan->terms =
        memory_array(grouping->slicing_count * plan->metrics.count, sizeof(struct slice_terms *));
    for (size_t s = 0; s < grouping->slicing_count; s++) {
        for (size_t i = 0; i < plan->metrics.count; i++) {
            const struct bound_metric *bound = &plan->metrics.items[i];
            plan->terms[terms_index(plan, bound, &grouping->slicings[s])] =
                terms_of_slicing(bound, plan->policy, grouping, &grouping->slicings[s]);
        }
    }
}

bool plan_tasks(struct plan *plan, struct error *error)
{
    plan->tasks = memory_zeroed(plan->grouping.slicing_count, sizeof *plan->tasks);
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++)
        for (size_t i = 0; i < plan->metrics.count; i++)
            if (!add_tasks(plan, slicing, &plan->metrics.items[i], error))
                return false;
    find_terms(plan);
    plan->precision.alpha = plan->policy->alpha;
    plan->precision.level =
        WARNING_SHARE * plan->policy->alpha / 2 / fmax((double)plan->test_count, 1);
    return true;
}

void plan_release(struct plan *plan)
{
    for (size_t i = 0; plan->tasks && i < plan->grouping.slicing_count; i++)
        free(plan->tasks[i].items);
    free(plan->tasks);
    for (size_t i = 0; plan->terms && i < plan->grouping.slicing_count * plan->metrics.count; i++)
        free(plan->terms[i]);
    free(plan->terms);
    free(plan->kinds.items);
    bound_metrics_release(&plan->metrics);
    grouping_release(&plan->grouping);
}
