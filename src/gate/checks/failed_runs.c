/* A baseline whose runs failed holds only the survivors, so it gets a check, by `missing_values`,
 * unless the policy names the column and its `min` allows as many. The candidate's failed runs are
 * a limit like any other. */
#include "base/text/text.h"
#include "gate/checks/kinds.h"
#include "gate/plan/plan.h"

struct run_counts {
    size_t total, failed, first_failed;
};

static struct run_counts count_runs(const struct table *table, const struct column *column)
{
    struct run_counts runs = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        runs.total += !isnan(column->numbers[row]);
        if (column->numbers[row] == 0 && !runs.failed++)
            runs.first_failed = row;
    }
    return runs;
}

static const struct metric *find_metric(const struct policy *policy, const struct column *column)
{
    for (size_t i = 0; i < policy->metric_count; i++)
        if (policy->metrics[i].column && name_same(policy->metrics[i].column, column->name))
            return &policy->metrics[i];
    return NULL;
}

static bool allows(const struct settings *settings, struct run_counts runs)
{
    double rate = (double)(runs.total - runs.failed) / (double)runs.total;
    return rate > 0 && (!settings->min.text || rate >= settings->min.value);
}

static void judge_column(const struct table *baseline, const struct column *column,
                         const struct policy *policy, struct result *result)
{
    struct run_counts runs = count_runs(baseline, column);
    const struct metric plain = metric_plain(column->name, (struct place){0});
    const struct metric *named = find_metric(policy, column);
    struct settings settings =
        policy_resolve(policy, named ? named : &plain, BETTER_HIGHER, &(struct slice){0});
    if (!runs.failed || (named && allows(&settings, runs)))
        return;
    struct check *check = result_add_check(result, &failed_runs_check);
    check->subject.metric = arena_string(&result->arena, column->name);
    check->stat.better = BETTER_HIGHER;
    check_raise(check, SETTING_MISSING_VALUES, settings.missing_values);
    check->threshold.source = settings.source[SETTING_MISSING_VALUES];
    check->test.why = "failed runs";
    check->cases.violations = runs.failed;
    check_cite_row(check, table_place(baseline, runs.first_failed), "the first that failed",
                   &result->arena);
    check->message = arena_printf(
        &result->arena, "%zu of the baseline's %zu run%s failed, so %s", runs.failed, runs.total,
        text_plural(runs.total),
        runs.failed == runs.total
            ? "it has nothing to compare with; mend its command"
            : "only the others are compared; mend its command, or give this metric a lower 'min'");
}

static void judge(const struct plan *plan, struct result *result)
{
    const struct table *baseline = plan->grouping.tables[BASELINE];
    for (size_t i = 0; baseline && i < baseline->column_count; i++)
        if (baseline->columns[i]->role == ROLE_SUCCESS && baseline->columns[i]->numbers)
            judge_column(baseline, baseline->columns[i], plan->policy, result);
}

const struct check_kind failed_runs_check = {
    .name = "missing", .tells_absence = true, .judge = judge};
