/* The steps in order: plan, measure, decide, explain. */
#include "gate/gate.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/checks/kinds.h"
#include "gate/measure.h"
#include "gate/rules/rule_set.h"
#include "gate/verdict/decide.h"
#include "gate/verdict/explain.h"
#include "read/builder/cell_text.h"

struct gate {
    const struct policy *policy;
    struct request request;
    struct rule_set rules;
};

static void request_labels(struct request *request, const struct names *names)
{
    for (size_t i = 0; i < names->count; i++)
        request_add(request, names->items[i], KEEP_LABELS);
}

struct gate *gate_open(const struct policy *policy, struct error *error)
{
    struct gate *gate = memory_zeroed(1, sizeof *gate);
    gate->policy = policy;
    gate->request.discover = policy_discovers(policy);
    for (size_t i = 0; i < policy->metric_count; i++)
        scoring_request(&gate->request, &policy->metrics[i]);
    for (size_t i = 0; i < policy->slicing_count; i++)
        request_labels(&gate->request, &policy->slicings[i].names);
    request_labels(&gate->request, &policy->pair_by.names);
    request_labels(&gate->request, &policy->cluster_by.names);
    gate->request.survey |= policy->shape_source.file != NULL;
    if (rule_set_open(&gate->rules, policy, &gate->request, error))
        return gate;
    gate_close(gate);
    return NULL;
}

const struct request *gate_request(const struct gate *gate)
{
    return &gate->request;
}

static struct result_input describe_input(const struct table *table, struct arena *arena)
{
    size_t count = table ? table->file_count : 0;
    struct result_input input = {arena_array(arena, count, sizeof *input.files), count};
    for (size_t i = 0; i < count; i++) {
        const struct table_file *file = &table->files[i];
        input.files[i] = (struct table_file){arena_string(arena, file->path),
                                             arena_string(arena, file->format), file->rows};
    }
    return input;
}

static bool require_shared_id(const struct grouping *grouping, struct error *error)
{
    if (!grouping->paired || !grouping->tables[BASELINE])
        return true;
    for (uint32_t key = 0; key < grouping->ids.count; key++)
        if (group_index_present(&grouping->ids, BASELINE, key) &&
            group_index_present(&grouping->ids, CANDIDATE, key))
            return true;
    struct arena arena = {0};
    uint32_t first = group_index_of_row(&grouping->ids, CANDIDATE, 0);
    error_format(error, (struct place){0},
                 "nothing to compare: no '%s' is on both sides (the baseline starts with '%s', "
                 "the candidate with '%s'); pair by another column, or by none with --pair-by ''",
                 grouping->pair_by->items[0],
                 cell_excerpt(span_of(group_index_text(&grouping->ids, 0, &arena))).text,
                 cell_excerpt(span_of(group_index_text(&grouping->ids, first, &arena))).text);
    arena_release(&arena);
    return false;
}

bool gate_plan(struct plan *plan, struct gate_sides sides, struct result *result,
               struct error *error)
{
    const struct table *const tables[SIDE_COUNT] = {sides.baseline, sides.candidate};
    plan->kinds = check_kinds_list(tables);
    bool fits = grouping_make(&plan->grouping, plan->policy, tables, &result->arena, error) &&
                bound_metrics_find(&plan->metrics, plan->policy, &plan->grouping, plan->kinds,
                                   result, error) &&
                require_shared_id(&plan->grouping, error) && plan_tasks(plan, error);
    for (size_t i = 0; fits && i < plan->kinds.count; i++)
        if (plan->kinds.items[i]->vet)
            fits = plan->kinds.items[i]->vet(plan, error);
    return fits;
}

/* A simulation may study a change that is not gated. */
static bool gives_a_verdict(const struct check *check, bool simulated)
{
    if (threshold_is_off(&check->threshold))
        return simulated;
    return check->kind->gives_verdict ||
           (check->layer == LAYER_SCHEMA && check->status == STATUS_FAIL);
}

/* A run in which nothing was compared must not read as a pass, or as a mere warning. */
static bool require_a_verdict(const struct plan *plan, const struct result *result,
                              struct error *error)
{
    for (size_t i = 0; i < result->check_count; i++)
        if (gives_a_verdict(&result->checks[i], plan->precision.verdict_only))
            return true;
    if (plan->ignored_count && !result->check_count)
        return error_at(error, (struct place){.file = plan->policy->path},
                        "nothing to check: every slice is ignored");
    if (!result->baseline.count)
        return error_set(error, "nothing to check: with no baseline only limits and rules apply; "
                                "give --min or --max, or a policy that has some");
    const struct check *first = result->check_count ? &result->checks[0] : NULL;
    if (!first)
        return error_set(error, "nothing to compare: no metric has values");
    if (check_is_change(first))
        return error_set(error,
                         "nothing to check: 'fail' and 'warn' are both off, and there is no limit");
    if (!first->subject.slice.count)
        return error_set(error, "nothing to compare: %s: %s",
                         first->subject.metric ? first->subject.metric : first->subject.name,
                         first->message);
    return error_set(error, "nothing to compare: no slice is on both sides; %s '%s': %s",
                     first->subject.slice.columns[0], first->subject.slice.values[0],
                     first->message);
}

static bool judge_metrics(struct plan *plan, struct result *result, struct error *error)
{
    struct findings findings = {0};
    bool fits = measure_plan(plan, &findings, error);
    size_t test_count = decide_findings(&findings, plan->precision.alpha);
    if (!plan->precision.verdict_only) {
        explain_findings(&findings, plan, test_count);
        notes_add(result, plan, &findings);
        repeats_note(result, &findings);
        sittings_tell(result, plan, &findings);
    }
    findings_hand_over(&findings, result);
    return fits;
}

bool gate_judge(struct gate *gate, struct gate_sides sides, const struct gate_options *options,
                struct result *result, struct error *error)
{
    const struct policy *policy = gate->policy;
    result->alpha = policy->alpha;
    result->seed = options->seed;
    result->policy_path = policy->path;
    result->baseline = describe_input(sides.baseline, &result->arena);
    result->candidate = describe_input(sides.candidate, &result->arena);
    struct plan plan = {.policy = policy,
                        .rules = &gate->rules,
                        .precision = {.seed = options->seed,
                                      .threads = options->threads,
                                      .verdict_only = options->verdict_only}};
    bool judged = gate_plan(&plan, sides, result, error) && judge_metrics(&plan, result, error);
    if (judged && options->compare)
        judged = options->compare(options->context, &plan, result, error);
    group_index_release(&plan.grouping.ids); /* to make room for those of the rules */
    judged = judged && rule_set_finish(&gate->rules, plan.grouping.tables, error);
    for (size_t i = 0; judged && i < plan.kinds.count; i++)
        if (plan.kinds.items[i]->judge)
            plan.kinds.items[i]->judge(&plan, result);
    result_conclude(result);
    judged = judged && require_a_verdict(&plan, result, error);
    plan_release(&plan);
    return judged;
}

void gate_close(struct gate *gate)
{
    if (!gate)
        return;
    rule_set_release(&gate->rules);
    request_release(&gate->request);
    free(gate);
}
