#include "gate/rules/rules.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/rules/rule_set.h"

/* What names a row in an example when there is no `pair_by`. */
static const char *const usual_ids[] = {"id", "case", "doc_id"};

static bool see_row(void *context, const struct cell *cells, struct place place,
                    struct error *error)
{
    struct rules *rules = context;
    const struct row row = {cells, NULL, place};
    rules->rows_seen++;
    for (size_t i = 0; i < rules->policy->rule_count; i++) {
        struct bound_rule *tally = &rules->tallies[i];
        if (!tally->paired && bound_rule_selects(tally, cells) &&
            !example_try_row(rules, tally, &row, error))
            return false;
    }
    return true;
}

static void bind_labels(struct rules *rules, struct request *request)
{
    const struct policy *policy = rules->policy;
    unsigned keep = 0;
    for (size_t i = 0; i < policy->rule_count; i++)
        keep |= rules->tallies[i].paired ? KEEP_LABELS : 0;
    const struct names pair_by = policy->pair_by.names;
    const char *const *names = pair_by.count ? pair_by.items : usual_ids;
    size_t count = pair_by.count ? pair_by.count : COUNT_OF(usual_ids);
    rules->ids = (struct positions){arena_array(&rules->arena, count, sizeof(size_t)), count};
    for (size_t i = 0; i < count; i++)
        rules->ids.items[i] = request_add(request, names[i], keep);
    rules->seed = request_add(request, "seed", keep);
}

static bool bind_rules(struct rules *rules, struct request *request, struct error *error)
{
    const struct policy *policy = rules->policy;
    for (size_t i = 0; i < policy->rule_count; i++)
        if (!bound_rule_open(&rules->tallies[i], &policy->rules[i], request, error))
            return false;
    for (size_t i = 0; i < policy->redact.count; i++) {
        rules->redactions[i] = pattern_open(policy->redact.items[i], (struct place){0}, error);
        if (!rules->redactions[i])
            return false;
    }
    bind_labels(rules, request);
    request->observer = (struct row_observer){see_row, rules};
    return true;
}

struct rules *rules_open(const struct policy *policy, struct request *request, struct error *error)
{
    struct rules *rules = memory_array(1, sizeof *rules);
    *rules = (struct rules){.policy = policy, .request = request};
    rules->tallies = arena_array(&rules->arena, policy->rule_count, sizeof *rules->tallies);
    rules->redactions = arena_array(&rules->arena, policy->redact.count, sizeof(struct pattern *));
    request->survey |= policy->shape_source.file != NULL;
    if (!policy->rule_count || bind_rules(rules, request, error))
        return rules;
    rules_close(rules);
    return NULL;
}

static void add_column_names(struct names *names, const struct table *table)
{
    for (size_t i = 0; table && i < table->column_count; i++)
        names_add(names, table->columns[i]->name);
}

/* A column that only the candidate lacks is a finding; one that no side has is a slip. */
static bool check_column(const char *name, struct place place, struct gate_sides sides,
                         struct error *error)
{
    if (table_find(sides.candidate, name) || (sides.baseline && table_find(sides.baseline, name)))
        return true;
    struct names names = {0};
    add_column_names(&names, sides.candidate);
    error_format(error, place, "this rule names '%.60s', but %s such column", name,
                 sides.baseline ? "neither side has any" : "the samples have no");
    error_suggest(error, name, "columns", names.items, names.count);
    names_release(&names);
    return false;
}

static bool check_operands(const struct operands *operands, struct gate_sides sides,
                           struct error *error)
{
    for (size_t i = 0; i < operands->count; i++) {
        const struct operand *operand = &operands->items[i];
        if (operand->kind == OPERAND_BASELINE && !sides.baseline)
            return error_at(error, operand->place,
                            "{baseline: %.60s} needs a baseline, and there is none; compare two "
                            "samples, or remove this rule",
                            operand->text);
        if (operand->kind != OPERAND_LITERAL &&
            !check_column(operand->text, operand->place, sides, error))
            return false;
        if (operand->kind == OPERAND_BASELINE && !table_find(sides.baseline, operand->text))
            return error_at(error, operand->place,
                            "the baseline has no column '%.60s'; take a new baseline that has it",
                            operand->text);
    }
    return true;
}

static bool check_columns(const struct rule *rule, struct gate_sides sides, struct error *error)
{
    bool known = true;
    for (size_t i = 0; known && i < rule->columns.count; i++)
        known = check_column(rule->columns.items[i], rule->place, sides, error);
    for (size_t i = 0; known && i < rule->by.count; i++)
        known = check_column(rule->by.items[i], rule->place, sides, error);
    for (size_t i = 0; known && i < rule->where.count; i++)
        known = check_column(rule->where.conditions[i].column, rule->where.conditions[i].place,
                             sides, error);
    for (size_t i = 0; known && i < PREDICATE_COUNT; i++)
        known = check_operands(&rule->operands[i], sides, error);
    return known;
}

bool rules_judge(struct rules *rules, struct gate_sides sides, struct result *result,
                 struct error *error)
{
    const struct policy *policy = rules->policy;
    if (policy->rule_count && rules->rows_seen != sides.candidate->row_count)
        return error_at(error, policy->rules_source,
                        "the rules saw %zu of the candidate's %zu rows; give it as the samples "
                        "themselves",
                        rules->rows_seen, sides.candidate->row_count);
    if (policy->shape_source.file && sides.baseline)
        shape_judge(policy, sides, result);
    for (size_t i = 0; i < policy->rule_count; i++) {
        struct bound_rule *tally = &rules->tallies[i];
        if (!check_columns(tally->rule, sides, error) ||
            (tally->paired && !paired_tally(rules, tally, sides, error)))
            return false;
        rule_check_add(policy, tally, result);
    }
    return true;
}

void rules_close(struct rules *rules)
{
    if (!rules)
        return;
    for (size_t i = 0; i < rules->policy->rule_count; i++)
        bound_rule_release(&rules->tallies[i]);
    for (size_t i = 0; i < rules->policy->redact.count; i++)
        pattern_close(rules->redactions[i]);
    arena_release(&rules->arena);
    free(rules);
}
