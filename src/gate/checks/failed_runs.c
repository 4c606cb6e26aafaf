#include "gate/checks/failed_runs.h"

#include "base/text/text.h"
#include "gate/samples/finding.h"

struct runs {
    size_t total, failed, first_failed;
};

static struct runs count_runs(const struct table *table, const struct column *column)
{
    struct runs runs = {0};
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

static bool allows(const struct settings *settings, struct runs runs)
{
    double rate = (double)(runs.total - runs.failed) / (double)runs.total;
    return rate > 0 && (!settings->min.text || rate >= settings->min.value);
}

static void describe(struct check *check, const struct table *baseline, struct runs runs,
                     struct arena *arena)
{
    struct place first = table_place(baseline, runs.first_failed);
    first.file = arena_string(arena, first.file);
    check->why = "failed runs";
    check->violations = runs.failed;
    check->example_count = 1;
    check->examples = arena_array(arena, 1, sizeof *check->examples);
    *check->examples = (struct example){.place = first, .text = "the first that failed"};
    check->message = arena_printf(
        arena, "%zu of the baseline's %zu run%s failed, so %s", runs.failed, runs.total,
        text_plural(runs.total),
        runs.failed == runs.total
            ? "it has nothing to compare with; mend its command"
            : "only the others are compared; mend its command, or give this metric a lower 'min'");
}

static void judge_column(const struct table *baseline, const struct column *column,
                         const struct policy *policy, struct result *result)
{
    struct runs runs = count_runs(baseline, column);
    const struct metric plain = metric_plain(column->name, (struct place){0});
    const struct metric *named = find_metric(policy, column);
    struct settings settings =
        policy_resolve(policy, named ? named : &plain, BETTER_HIGHER, &(struct slice){0});
    if (!runs.failed || (named && allows(&settings, runs)))
        return;
    struct check *check = result_add_check(result, KIND_MISSING);
    check->metric = arena_string(&result->arena, column->name);
    check->better = BETTER_HIGHER;
    check->status = action_status(settings.missing_values);
    check->raised_by = setting_name(SETTING_MISSING_VALUES);
    check->threshold.source = settings.source[SETTING_MISSING_VALUES];
    describe(check, baseline, runs, &result->arena);
}

void failed_runs_judge_baseline(const struct table *baseline, const struct policy *policy,
                                struct result *result)
{
    for (size_t i = 0; baseline && i < baseline->column_count; i++)
        if (baseline->columns[i]->role == ROLE_SUCCESS && baseline->columns[i]->numbers)
            judge_column(baseline, baseline->columns[i], policy, result);
}
