#include "gate/rules/rule_set.h"

#include <stdlib.h>

#include "gate/grouping/grouping.h"
#include "gate/rules/value.h"

/* What names a row in an example when there is no `pair_by`. */
static const char *const usual_ids[] = {"id", "case", "doc_id"};

/* With no more rules that have a `where`, it is quicker to try each than to look them up. */
enum { FEW_CONDITIONAL = 16 };

/* With NULL `items`, all the rules. Any may apply to a stored row, or a reply that does not parse.
 */
static struct positions rules_to_try(struct rule_set *rules, const struct rule_row *row)
{
    struct positions all = {NULL, rules->policy->rule_count};
    if (!rules->where_cells.count || row->outcomes)
        return all;
    rules->found.count = 0;
    for (size_t i = 0; i < rules->where_cells.count; i++) {
        const struct cell *cell = &row->cells[rules->where_cells.items[i]];
        if (value_is_unparsed(cell))
            return all;
        buffer_truncate(&rules->scratch, 0);
        buffer_add(&rules->scratch, cell->text, cell->length);
        where_index_find(&rules->index, buffer_string(&rules->scratch), &rules->found);
        if (cell->type == CELL_BOOLEAN)
            where_index_find(&rules->index, cell->number != 0 ? "true" : "false", &rules->found);
    }
    positions_add_all(&rules->found, rules->unconditional);
    positions_sort(&rules->found);
    return rules->found;
}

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
    struct positions tried = rules_to_try(rules, &row);
    for (size_t i = 0; i < tried.count; i++) {
        struct bound_rule *bound = &rules->bound_rules[positions_at(tried, i)];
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
    rules->ids = (struct positions){arena_array(&rules->arena, count, sizeof(size_t)), count};
    for (size_t i = 0; i < count; i++)
        rules->ids.items[i] = request_add(request, names[i], keep);
    rules->seed = request_add(request, "seed", keep);
}

static void index_conditions(struct rule_set *rules)
{
    const struct policy *policy = rules->policy;
    for (size_t i = 0; i < policy->rule_count; i++)
        if (!policy->rules[i].where.count)
            positions_add(&rules->unconditional, i);
    if (policy->rule_count - rules->unconditional.count <= FEW_CONDITIONAL)
        return;
    for (size_t i = 0; i < policy->rule_count; i++)
        positions_add_all(&rules->where_cells, rules->bound_rules[i].where);
    positions_sort(&rules->where_cells);
    rules->index = where_index_make(&policy->rules->where, policy->rule_count,
                                    sizeof *policy->rules, &rules->arena);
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
    index_conditions(rules);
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
    free(rules->where_cells.items);
    free(rules->unconditional.items);
    free(rules->found.items);
    buffer_release(&rules->scratch);
    redactor_close(rules->redactor);
    dictionary_release(&rules->unparsed);
    arena_release(&rules->arena);
}
