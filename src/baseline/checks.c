/* What the gate adds where a side is a recorded baseline. */
#include "base/text/text.h"
#include "baseline/record.h"
#include "gate/plan/amounts.h"

enum { VALUE_TYPES = 1 << CELL_NUMBER | 1 << CELL_BOOLEAN | 1 << CELL_TEXT };

static const struct recording *find_summary(const struct table *table)
{
    const struct recording *recording = table ? table->recording : NULL;
    while (recording && !recording->summary)
        recording = recording->next;
    return recording;
}

static bool refuse_key(const char *key, struct place place, const char *advice, struct error *error)
{
    return error_at(error, place,
                    "this '%s' needs the baseline's values, and a summary has only their n, mean "
                    "and sd; %s",
                    key, advice);
}

bool baseline_summary_fits(const struct plan *plan, const char *advice, struct error *error)
{
    const struct policy *policy = plan->policy;
    if (plan->grouping.paired) {
        refuse_key("pair_by", policy->pair_by.place, advice, error);
        return error_append(error, ", or give up the pairing by '%s' with --pair-by ''",
                            plan->grouping.pair_by->items[0]);
    }
    for (size_t i = 0; i < policy->metric_count; i++)
        if (policy->metrics[i].score.kind != SCORE_NONE)
            return refuse_key("score", policy->metrics[i].score.place, advice, error);
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++) {
        for (size_t i = 0; i < plan->tasks[slicing].count; i++) {
            const struct task *task = &plan->tasks[slicing].items[i];
            struct settings settings = bound_metric_settings(task->bound, policy, task->slice);
            enum setting needy = setting_that_needs_values(&settings);
            if (needy != SETTING_COUNT)
                return refuse_key(setting_name(needy), settings.source[needy], advice, error);
        }
    }
    return true;
}

/* Refuses a metric found in the candidate whose values the baseline did not store. The reader has
 * already refused those that the policy names. */
static bool check_metric_is_stored(const struct bound_metric *bound, const struct table *baseline,
                                   struct error *error)
{
    const struct column *column = table_find(baseline, bound->metric->column);
    if (bound->metric->place.file || bound->success || !column || column->numbers ||
        !(column->types & VALUE_TYPES))
        return true;
    return error_at(error, (struct place){.file = baseline->recording->path},
                    "the candidate has the metric '%s', but its values were not recorded here; "
                    "use the same policy and options for recording and for gating",
                    column->name);
}

static bool vet(const struct plan *plan, struct error *error)
{
    const struct table *baseline = plan->grouping.tables[BASELINE];
    const struct recording *misplaced = find_summary(plan->grouping.tables[CANDIDATE]);
    if (misplaced)
        return error_at(error, (struct place){.file = misplaced->path},
                        "this is a summary, which can only be a baseline; give the samples "
                        "themselves here");
    for (size_t i = 0; baseline && baseline->recording && i < plan->metrics.count; i++)
        if (!check_metric_is_stored(&plan->metrics.items[i], baseline, error))
            return false;
    return !find_summary(baseline) ||
           baseline_summary_fits(plan, "record the baseline again without --summary", error);
}

static struct check *add_check(const struct policy *policy, struct result *result)
{
    struct check *check = result_add_check(result, &baseline_check);
    check->layer = LAYER_SCHEMA;
    check->subject.name = "stale";
    check->threshold.source = policy->stale_source;
    return check;
}

static void judge_dependencies(const struct policy *policy, const struct recording *recording,
                               struct result *result)
{
    struct arena *arena = &result->arena;
    size_t count = recording->dependency_count, first_check = result->check_count;
    for (size_t i = 0; i < count; i++) {
        const struct dependency *dependency = &recording->dependencies[i];
        enum dependency_state state = dependency_check(dependency, recording->path);
        if (state == DEPENDENCY_CURRENT)
            continue;
        struct check *check = add_check(policy, result);
        check->status = absence_status(policy->stale);
        check->test.why = state == DEPENDENCY_GONE ? "gone" : "changed";
        check->message = arena_printf(
            arena,
            state == DEPENDENCY_GONE
                ? "the file %s, which %s depends on, is gone or cannot be read; restore it, or "
                  "record the baseline again with --update and --depends"
                : "the file %s has changed since %s was recorded; take new samples, and record the "
                  "baseline again with --update",
            dependency_locate(dependency, recording->path, arena), recording->path);
    }
    if (count && result->check_count == first_check)
        add_check(policy, result)->message =
            arena_printf(arena, "the %zu file%s that %s depends on %s unchanged", count,
                         text_plural(count), recording->path, count == 1 ? "is" : "are");
}

/* A baseline is one file, though its table has an entry for each file that it was made from. */
static void merge_files(struct result_input *input)
{
    size_t kept = 0;
    for (size_t i = 0; i < input->count; i++) {
        if (kept && strcmp(input->files[i].path, input->files[kept - 1].path) == 0)
            input->files[kept - 1].rows += input->files[i].rows;
        else
            input->files[kept++] = input->files[i];
    }
    input->count = kept;
}

static void judge(const struct plan *plan, struct result *result)
{
    const struct table *baseline = plan->grouping.tables[BASELINE];
    if (plan->grouping.tables[CANDIDATE]->recording)
        merge_files(&result->candidate);
    if (!baseline || !baseline->recording)
        return;
    merge_files(&result->baseline);
    for (const struct recording *shard = baseline->recording; shard; shard = shard->next) {
        if (shard->note)
            result_note(result, "the baseline's note: %s", shard->note);
        judge_dependencies(plan->policy, shard, result);
    }
}

const struct check_kind baseline_check = {.name = "stale", .vet = vet, .judge = judge};
