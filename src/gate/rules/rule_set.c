#include "gate/rules/rule_set.h"

#include "gate/grouping/grouping.h"
#include "gate/rules/value.h"

/* What names a row in an example when there is no `pair_by`. */
static const char *const usual_ids[] = {"id", "case", "doc_id"};

static bool see_row(void *context, const struct cell *cells, struct place place,
                    struct error *error)
{
    struct rule_set *rules = context;
    struct rule_row row = {.cells = cells, .place = place, .outcomes = rules->outcomes};
    rules->outcomes = NULL;
    for (size_t i = 0; rules->has_paired && i < rules->request->column_count; i++)
        if (value_is_unparsed(&cells[i]))
            dictionary_add(&rules->unparsed, (size_t[]){rules->rows_seen, i}, sizeof(size_t[2]));
    rules->rows_seen++;
    for (size_t i = 0; i < rules->policy->rule_count; i++) {
        struct bound_rule *bound = &rules->bound_rules[i];
        if (!bound->paired && hidden_selects(bound, &row) &&
            !rule_try_row(rules, bound, &row, error))
            return false;
    }
    return true;
}

static void recall_outcomes(void *rules, const char *outcomes)
{
    ((struct rule_set *)rules)->outcomes = outcomes;
}

static void bind_labels(struct rule_set *rules, struct request *request)
{
    const struct policy *policy = rules->policy;
    for (size_t i = 0; i < policy->rule_count; i++)
        rules->has_paired |= rules->bound_rules[i].paired;
    unsigned keep = rules->has_paired ? KEEP_LABELS : 0;
    const struct names pair_by = policy->pair_by.names;
    const char *const *names = pair_by.count ? pair_by.items : usual_ids;
    size_t count = pair_by.count ? pair_by.count : COUNT_OF(usual_ids);
    rules->ids = (struct cell_indexes){arena_array(&rules->arena, count, sizeof(size_t)), count};
    for (size_t i = 0; i < count; i++)
        rules->ids.items[i] = request_add(request, names[i], keep);
    rules->seed = request_add(request, "seed", keep);
}

bool rule_set_open(struct rule_set *rules, const struct policy *policy, struct request *request,
                   struct error *error)
{
    *rules = (struct rule_set){.policy = policy, .request = request};
    rules->bound_rules = arena_array(&rules->arena, policy->rule_count, sizeof *rules->bound_rules);
    if (!policy->rule_count)
        return true;
    for (size_t i = 0; i < policy->rule_count; i++)
        if (!bound_rule_open(&rules->bound_rules[i], &policy->rules[i], request, error))
            return false;
    rules->redactor = redactor_open(&policy->redact);
    bind_labels(rules, request);
    request->observer = (struct row_observer){see_row, rules, recall_outcomes};
    return true;
}

/* A column that only the candidate lacks is a finding; one that no side has is a mistake in the
 * policy. */
static bool check_column(const char *name, struct place place, const struct table *const *tables,
                         struct error *error)
{
    if (table_find(tables[CANDIDATE], name) ||
        (tables[BASELINE] && table_find(tables[BASELINE], name)))
        return true;
    error_format(error, place, "this rule names '%.60s', but %s such column", name,
                 tables[BASELINE] ? "neither side has any" : "the samples have no");
    return columns_suggest((const struct table *[]){NULL, tables[CANDIDATE]}, name, error);
}

static bool check_operands(const struct operands *operands, const struct table *const *tables,
                           struct error *error)
{
    for (size_t i = 0; i < operands->count; i++) {
        const struct operand *operand = &operands->items[i];
        if (operand->kind == OPERAND_BASELINE && !tables[BASELINE])
            return error_at(error, operand->place,
                            "{baseline: %.60s} needs a baseline, and there is none; compare two "
                            "samples, or remove this rule",
                            operand->text);
        if (operand->kind != OPERAND_LITERAL &&
            !check_column(operand->text, operand->place, tables, error))
            return false;
        if (operand->kind == OPERAND_BASELINE && !table_find(tables[BASELINE], operand->text))
            return error_at(error, operand->place,
                            "the baseline has no column '%.60s'; take a new baseline that has it",
                            operand->text);
    }
    return true;
}

static bool check_columns(const struct rule *rule, const struct table *const *tables,
                          struct error *error)
{
    bool known = true;
    for (size_t i = 0; known && i < rule->columns.count; i++)
        known = check_column(rule->columns.items[i], rule->place, tables, error);
    for (size_t i = 0; known && i < rule->by.count; i++)
        known = check_column(rule->by.items[i], rule->place, tables, error);
    for (size_t i = 0; known && i < rule->where.count; i++)
        known = check_column(rule->where.conditions[i].column, rule->where.conditions[i].place,
                             tables, error);
    for (size_t i = 0; known && i < PREDICATE_COUNT; i++)
        known = check_operands(&rule->operands[i], tables, error);
    return known;
}

bool rule_set_finish(struct rule_set *rules, const struct table *const *tables, struct error *error)
{
    const struct policy *policy = rules->policy;
    if (policy->rule_count && rules->rows_seen != tables[CANDIDATE]->row_count)
        return error_at(error, policy->rules_source,
                        "the rules saw %zu of the candidate's %zu rows; give it as the samples "
                        "themselves",
                        rules->rows_seen, tables[CANDIDATE]->row_count);
    for (size_t i = 0; i < policy->rule_count; i++) {
        struct bound_rule *bound = &rules->bound_rules[i];
        if (!check_columns(bound->rule, tables, error) ||
            (bound->paired && !rule_try_paired(rules, bound, tables, error)))
            return false;
    }
    return true;
}

void rule_set_release(struct rule_set *rules)
{
    for (size_t i = 0; i < rules->policy->rule_count; i++)
        bound_rule_release(&rules->bound_rules[i]);
    redactor_close(rules->redactor);
    dictionary_release(&rules->unparsed);
    arena_release(&rules->arena);
}
