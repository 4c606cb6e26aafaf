#include "gate/rules/bound_rule.h"

#include "gate/rules/predicates.h"

static bool uses_baseline(const struct rule *rule)
{
    for (size_t predicate = 0; predicate < PREDICATE_COUNT; predicate++)
        for (size_t i = 0; i < rule->operands[predicate].count; i++)
            if (rule->operands[predicate].items[i].kind == OPERAND_BASELINE)
                return true;
    return false;
}

static size_t bind_column(const struct bound_rule *tally, const char *name, struct request *request)
{
    return request_add(request, name, tally->paired ? KEEP_LABELS : 0);
}

static struct positions new_positions(struct bound_rule *tally, size_t count)
{
    return (struct positions){arena_array(&tally->arena, count, sizeof(size_t)), count};
}

static struct positions bind_columns(struct bound_rule *tally, const struct names *names,
                                     struct request *request)
{
    struct positions positions = new_positions(tally, names->count);
    for (size_t i = 0; i < names->count; i++)
        positions.items[i] = bind_column(tally, names->items[i], request);
    return positions;
}

static struct cell literal_cell(const struct operand *operand)
{
    enum cell_type type = operand->boolean         ? CELL_BOOLEAN
                          : isnan(operand->number) ? CELL_TEXT
                                                   : CELL_NUMBER;
    return (struct cell){.type = type,
                         .number = operand->number,
                         .text = operand->text,
                         .length = strlen(operand->text)};
}

static bool bind_operands(struct bound_rule *tally, enum predicate predicate,
                          struct request *request, struct error *error)
{
    const struct operands *operands = &tally->rule->operands[predicate];
    struct bound_operand *bound = arena_array(&tally->arena, operands->count, sizeof *bound);
    tally->operands[predicate] = bound;
    for (size_t i = 0; i < operands->count; i++) {
        const struct operand *operand = bound[i].operand = &operands->items[i];
        if (operand->kind == OPERAND_LITERAL)
            bound[i].literal = literal_cell(operand);
        else
            bound[i].position = bind_column(tally, operand->text, request);
        if (predicate != PREDICATE_MATCHES && predicate != PREDICATE_NOT_MATCHES)
            continue;
        bound[i].pattern = pattern_open(operand->text, operand->place, error);
        if (!bound[i].pattern)
            return false;
    }
    return true;
}

bool bound_rule_open(struct bound_rule *tally, const struct rule *rule, struct request *request,
                     struct error *error)
{
    tally->rule = rule;
    tally->paired = uses_baseline(rule);
    tally->columns = bind_columns(tally, &rule->columns, request);
    tally->by = bind_columns(tally, &rule->by, request);
    tally->where = new_positions(tally, rule->where.count);
    for (size_t i = 0; i < rule->where.count; i++)
        tally->where.items[i] = bind_column(tally, rule->where.conditions[i].column, request);
    for (enum predicate predicate = 0; predicate < PREDICATE_COUNT; predicate++)
        if (!bind_operands(tally, predicate, request, error))
            return false;
    return true;
}

bool bound_rule_selects(struct bound_rule *tally, const struct cell *cells)
{
    for (size_t i = 0; i < tally->where.count; i++) {
        const struct condition *condition = &tally->rule->where.conditions[i];
        const struct cell *cell = &cells[tally->where.items[i]];
        if (!cell->length)
            return false;
        buffer_truncate(&tally->scratch, 0);
        buffer_add(&tally->scratch, cell->text, cell->length);
        if (!condition_matches(condition, buffer_string(&tally->scratch)) &&
            !(cell->type == CELL_BOOLEAN &&
              condition_matches(condition, cell->number != 0 ? "true" : "false")))
            return false;
    }
    return true;
}

static void add_key(struct buffer *key, struct positions positions, const struct row *row)
{
    for (size_t i = 0; i < positions.count; i++)
        distinct_key_add(key, &row->cells[positions.items[i]]);
}

static enum row_outcome test_repeats(struct bound_rule *tally, const struct row *row,
                                     struct breach *breach)
{
    const struct rule *rule = tally->rule;
    struct buffer *bytes = &tally->scratch;
    buffer_truncate(bytes, 0);
    add_key(bytes, tally->by, row);
    size_t group_length = bytes->length;
    add_key(bytes, tally->columns, row);
    const struct distinct_key key = {bytes->bytes, bytes->length, group_length};
    *breach = (struct breach){.cell = &row->cells[tally->columns.items[0]], .figure = NAN};
    if (rule->unique && distinct_repeats(&tally->found.recall, key, row->place, &breach->first)) {
        breach->cause = CAUSE_UNIQUE;
        return ROW_BROKEN;
    }
    size_t distinct = rule->max_distinct ? distinct_count(&tally->found.recall, key) : 0;
    breach->cause = CAUSE_MAX_DISTINCT;
    breach->figure = (double)distinct;
    return distinct > rule->max_distinct ? ROW_BROKEN : ROW_HOLDS;
}

enum row_outcome bound_rule_row(struct bound_rule *tally, const struct row *row,
                                struct breach *breach, struct error *error)
{
    struct rule_counts *found = &tally->found;
    struct trial trial = {.tally = tally, .row = row, .breach = breach, .error = error};
    enum row_outcome outcome = predicates_test(&trial);
    if (outcome == ROW_HOLDS && trial.has_value &&
        (tally->rule->unique || tally->rule->max_distinct))
        outcome = test_repeats(tally, row, breach);
    if (outcome == ROW_BROKEN && breach->cause != CAUSE_MAX_DISTINCT)
        found->counts[breach->cause]++;
    /* A row with no partner was not fully tried, so it cannot help a rule to hold `mostly`. */
    if (outcome == ROW_HOLDS && tally->paired && !row->baseline)
        return outcome;
    found->rows++;
    found->empty_rows += outcome == ROW_HOLDS && !trial.has_value;
    return outcome;
}

void bound_rule_restart(struct bound_rule *tally)
{
    distinct_release(&tally->found.recall);
    arena_release(&tally->found.arena);
    tally->found = (struct rule_counts){0};
}

void bound_rule_release(struct bound_rule *tally)
{
    for (size_t predicate = 0; predicate < PREDICATE_COUNT && tally->operands[predicate];
         predicate++)
        for (size_t i = 0; i < tally->rule->operands[predicate].count; i++)
            pattern_close(tally->operands[predicate][i].pattern);
    bound_rule_restart(tally);
    buffer_release(&tally->scratch);
    arena_release(&tally->arena);
}
