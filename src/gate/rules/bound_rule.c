#include "gate/rules/bound_rule.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/rules/value.h"

static bool uses_baseline(const struct rule *rule)
{
    for (size_t predicate = 0; predicate < PREDICATE_COUNT; predicate++)
        for (size_t i = 0; i < rule->operands[predicate].count; i++)
            if (rule->operands[predicate].items[i].kind == OPERAND_BASELINE)
                return true;
    return false;
}

static size_t bind_column(const struct bound_rule *bound, const char *name, struct request *request)
{
    return request_add(request, name, bound->paired ? KEEP_LABELS : 0);
}

static struct positions new_positions(struct bound_rule *bound, size_t count)
{
    return (struct positions){arena_array(&bound->arena, count, sizeof(size_t)), count};
}

static struct positions bind_columns(struct bound_rule *bound, const struct names *names,
                                     struct request *request)
{
    struct positions positions = new_positions(bound, names->count);
    for (size_t i = 0; i < names->count; i++)
        positions.items[i] = bind_column(bound, names->items[i], request);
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

static bool bind_operands(struct bound_rule *bound, enum predicate predicate,
                          struct request *request, struct error *error)
{
    const struct operands *operands = &bound->rule->operands[predicate];
    struct bound_operand *resolved = arena_array(&bound->arena, operands->count, sizeof *resolved);
    bound->operands[predicate] = resolved;
    for (size_t i = 0; i < operands->count; i++) {
        const struct operand *operand = resolved[i].operand = &operands->items[i];
        if (operand->kind == OPERAND_LITERAL)
            resolved[i].literal = literal_cell(operand);
        else
            resolved[i].position = bind_column(bound, operand->text, request);
        if (predicate != PREDICATE_MATCHES && predicate != PREDICATE_NOT_MATCHES)
            continue;
        resolved[i].pattern = pattern_open(operand->text, operand->place, error);
        if (!resolved[i].pattern)
            return false;
    }
    return true;
}

/* The last operand is always tried, since a value that is not listed must break against one. */
static void fill_shortlist(struct shortlist *list, const struct bound_rule *bound,
                           enum predicate predicate)
{
    size_t count = bound->rule->operands[predicate].count;
    for (size_t i = 0; i < count; i++) {
        const struct bound_operand *resolved = &bound->operands[predicate][i];
        bool indexed = resolved->operand->kind == OPERAND_LITERAL && i + 1 < count;
        shortlist_add(list, indexed ? &resolved->literal : NULL, i);
    }
}

bool bound_rule_open(struct bound_rule *bound, const struct rule *rule, struct request *request,
                     struct error *error)
{
    bound->rule = rule;
    bound->paired = uses_baseline(rule);
    bound->columns = bind_columns(bound, &rule->columns, request);
    bound->by = bind_columns(bound, &rule->by, request);
    bound->where = new_positions(bound, rule->where.count);
    for (size_t i = 0; i < rule->where.count; i++)
        bound->where.items[i] = bind_column(bound, rule->where.conditions[i].column, request);
    for (enum predicate predicate = 0; predicate < PREDICATE_COUNT; predicate++)
        if (!bind_operands(bound, predicate, request, error))
            return false;
    fill_shortlist(&bound->one_of, bound, PREDICATE_ONE_OF);
    fill_shortlist(&bound->none_of, bound, PREDICATE_NONE_OF);
    return true;
}

bool bound_rule_selects(struct bound_rule *bound, const struct cell *cells)
{
    for (size_t i = 0; i < bound->where.count; i++) {
        const struct condition *condition = &bound->rule->where.conditions[i];
        const struct cell *cell = &cells[bound->where.items[i]];
        if (value_is_unparsed(cell))
            continue; /* the reply might have matched, so it is not let off */
        if (!cell->length)
            return false;
        buffer_truncate(&bound->scratch, 0);
        buffer_add(&bound->scratch, cell->text, cell->length);
        if (!globs_match(&condition->globs, buffer_string(&bound->scratch)) &&
            !(cell->type == CELL_BOOLEAN &&
              globs_match(&condition->globs, cell->number != 0 ? "true" : "false")))
            return false;
    }
    return true;
}

/* The entry for a key, which is a group and then a value, with no rows yet if it is new. It holds
 * until the next call. */
static struct distinct_value *distinct_add(struct distinct_values *seen, const struct buffer *key,
                                           size_t group_length, struct place place)
{
    uint32_t code = dictionary_add(&seen->values, key->bytes, key->length);
    if (code < seen->count)
        return &seen->items[code];
    uint32_t group = group_length ? dictionary_add(&seen->groups, key->bytes, group_length) : 0;
    if (group == seen->group_count)
        (void)ARRAY_APPEND(seen->group_sizes, seen->group_count);
    seen->group_sizes[group]++;
    *ARRAY_APPEND(seen->items, seen->count) = (struct distinct_value){place, group, 0};
    return &seen->items[code];
}

static int by_group_then_commonest(const void *left_item, const void *right_item)
{
    const struct distinct_value *left = left_item, *right = right_item;
    if (left->group != right->group)
        return left->group < right->group ? -1 : 1;
    return (left->rows < right->rows) - (left->rows > right->rows);
}

size_t distinct_surplus(const struct distinct_values *seen, size_t most)
{
    if (!most)
        return 0;
    struct distinct_value *crowded = memory_array(seen->count, sizeof *crowded);
    size_t count = 0, surplus = 0;
    for (size_t i = 0; i < seen->count; i++)
        if (seen->group_sizes[seen->items[i].group] > most)
            crowded[count++] = seen->items[i];
    qsort(crowded, count, sizeof *crowded, by_group_then_commonest);
    for (size_t i = most; i < count; i++)
        if (crowded[i - most].group == crowded[i].group)
            surplus += crowded[i].rows;
    free(crowded);
    return surplus;
}

/* Appends the cells as they were written, so that no other cells give the same bytes. */
static void add_key(struct buffer *key, struct positions positions, const struct rule_row *row)
{
    for (size_t i = 0; i < positions.count; i++) {
        const struct cell *cell = &row->cells[positions.items[i]];
        uint32_t length = (uint32_t)cell->length;
        buffer_add(key, &length, sizeof length);
        if (length)
            buffer_add(key, cell->text, length);
    }
}

static enum row_outcome test_repeats(struct bound_rule *bound, const struct rule_row *row,
                                     struct breach *breach)
{
    const struct rule *rule = bound->rule;
    struct buffer *bytes = &bound->scratch;
    buffer_truncate(bytes, 0);
    add_key(bytes, bound->by, row);
    size_t group_length = bytes->length;
    add_key(bytes, bound->columns, row);
    struct distinct_value *value =
        distinct_add(&bound->found.seen, bytes, group_length, row->place);
    *breach = (struct breach){.cause = CAUSE_UNIQUE,
                              .cell = &row->cells[bound->columns.items[0]],
                              .figure = NAN,
                              .first = value->first};
    if (rule->unique && value->rows)
        return ROW_BROKEN;
    if (value->rows++ || !rule->max_distinct)
        return ROW_HOLDS;
    size_t distinct = bound->found.seen.group_sizes[value->group];
    breach->cause = CAUSE_MAX_DISTINCT;
    breach->figure = (double)distinct;
    return distinct > rule->max_distinct ? ROW_BROKEN : ROW_HOLDS;
}

static bool is_comparable(const struct rule_row *row, struct positions positions)
{
    for (size_t i = 0; i < positions.count; i++)
        if (hidden_in(row, &row->cells[positions.items[i]]) == HIDES_WHOLLY)
            return false;
    return true;
}

enum row_outcome bound_rule_row(struct bound_rule *bound, const struct rule_row *row,
                                struct breach *breach, struct error *error)
{
    struct rule_counts *found = &bound->found;
    struct row_test test = {.bound = bound, .row = row, .breach = breach, .error = error};
    enum row_outcome outcome = row->recalled ? hidden_recall(&test) : predicates_test(&test);
    if (outcome == ROW_HOLDS && test.has_value &&
        (bound->rule->unique || bound->rule->max_distinct)) {
        if (is_comparable(row, bound->by) && is_comparable(row, bound->columns))
            outcome = test_repeats(bound, row, breach);
        else
            test.undecided = true;
    }
    if (outcome == ROW_BROKEN && breach->cause != CAUSE_MAX_DISTINCT)
        found->counts[breach->cause]++;
    /* A row with no partner was not fully tried, so it cannot help a rule to hold `mostly`. */
    if (outcome == ROW_HOLDS && bound->paired && !row->baseline)
        return outcome;
    found->rows++;
    found->undecided += outcome == ROW_HOLDS && test.undecided;
    found->empty_rows += outcome == ROW_HOLDS && !test.has_value;
    return outcome;
}

void bound_rule_restart(struct bound_rule *bound)
{
    dictionary_release(&bound->found.seen.values);
    dictionary_release(&bound->found.seen.groups);
    free(bound->found.seen.items);
    free(bound->found.seen.group_sizes);
    arena_release(&bound->found.arena);
    bound->found = (struct rule_counts){0};
}

void bound_rule_release(struct bound_rule *bound)
{
    for (size_t predicate = 0; predicate < PREDICATE_COUNT && bound->operands[predicate];
         predicate++)
        for (size_t i = 0; i < bound->rule->operands[predicate].count; i++)
            pattern_close(bound->operands[predicate][i].pattern);
    bound_rule_restart(bound);
    shortlist_release(&bound->one_of);
    shortlist_release(&bound->none_of);
    buffer_release(&bound->scratch);
    arena_release(&bound->arena);
}
