/* What a reader left out of a side: a metric that it cannot gate, a run that was cut short. */
#include "gate/checks/kinds.h"
#include "gate/plan/plan.h"

/* NULL unless the policy gates this column. */
static const struct metric *find_metric(const struct policy *policy, const char *column)
{
    for (size_t i = 0; column && i < policy->metric_count; i++)
        if (policy->metrics[i].column && name_same(policy->metrics[i].column, column))
            return &policy->metrics[i];
    return NULL;
}

static void add_check(const struct policy *policy, struct omission omission, struct result *result)
{
    const struct metric plain = metric_plain("", (struct place){0});
    const struct metric *named = find_metric(policy, omission.metric);
    struct settings settings =
        policy_resolve(policy, named ? named : &plain, BETTER_SAME, &(struct slice){0});
    if (omission.metric && (named ? settings.ignore : !policy_discovers(policy)))
        return;
    struct check *check = result_add_check(result, &omitted_check);
    if (omission.metric)
        check->subject.metric = arena_string(&result->arena, omission.metric);
    else
        check->subject.name = "input";
    check->test.why = "left out";
    check->threshold.source = settings.source[SETTING_MISSING_SLICE];
    check->message = arena_string(&result->arena, omission.message);
    check_raise(check, SETTING_MISSING_SLICE, settings.missing_slice);
}

static void judge(const struct plan *plan, struct result *result)
{
    struct dictionary told = {0};
    struct buffer key = {0};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        const struct table *table = plan->grouping.tables[side];
        for (size_t i = 0; table && i < table->omission_count; i++) {
            struct omission omission = table->omissions[i];
            if (omission.only_alone && plan->grouping.tables[BASELINE])
                continue;
            size_t known = told.count;
            buffer_truncate(&key, 0);
            buffer_printf(&key, "%s: %s", omission.metric ? omission.metric : "", omission.message);
            if (dictionary_add(&told, key.bytes, key.length) == known)
                add_check(plan->policy, omission, result);
        }
    }
    buffer_release(&key);
    dictionary_release(&told);
}

const struct check_kind omitted_check = {.name = "missing", .tells_absence = true, .judge = judge};
