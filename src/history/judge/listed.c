/* A plain table that names a benchmark in each row is a list, and its mean would hide a change in
 * any one of them. With no baseline to show that the names recur, the column's name must. */
#include "history/judge/trial_private.h"

#include "base/text/span.h"

static const struct check_kind listed_check = {.name = "pooled"};

static const struct column *find_list(const struct hearing *hearing)
{
    static const char *const usual[] = {"benchmark", "benchmark_name", "bench",
                                        "name",      "test",           "test_name"};
    const struct grouping *grouping = &hearing->plan->grouping;
    const struct table *table = grouping->tables[CANDIDATE];
    size_t rows_a_run = table->row_count / hearing->sides->candidate->run_count;
    for (size_t i = 0; i < grouping->slicing_count; i++)
        if (grouping->slicings[i].slice_count >= rows_a_run)
            return NULL;
    for (size_t i = 0; table->glimpse && i < COUNT_OF(usual); i++) {
        const struct column *column = columns_find(table->glimpse, usual[i], KEEP_LABELS);
        if (column && column->texts.count >= rows_a_run)
            return column;
    }
    return NULL;
}

/* A rate or a score is meant to be taken over named cases. */
void listed_add_check(const struct hearing *hearing)
{
    const struct plan *plan = hearing->plan;
    const struct column *names =
        plan->grouping.paired || plan->policy->pair_by.place.file ? NULL : find_list(hearing);
    for (size_t i = 0; names && i < plan->metrics.count; i++) {
        const struct bound_metric *bound = &plan->metrics.items[i];
        if (bound->rate || bound->scoring || bound->success)
            continue;
        struct check *check = result_add_check(hearing->result, &listed_check);
        check->status = STATUS_WARN;
        check->subject.metric = bound->metric->name;
        check->test.why = "unlike rows";
        check->message = arena_printf(
            &hearing->result->arena,
            "'%s' names each row once, so this is a list and not a sample, and a change in one row "
            "would go unseen; add and gate with --slice-by '%s' --overall false, or, if they are "
            "cases of one test, say --pair-by '%s'",
            names->name, names->name, names->name);
        return;
    }
}
