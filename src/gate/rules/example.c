/* A broken row in words. A value is quoted only if no rule of the policy bans anything in it. */
#include <strings.h>

#include "base/text/text.h"
#include "gate/rules/rule_set.h"
#include "gate/rules/value.h"

enum { QUOTED_CHARACTERS = 60 };

static const char withheld[] = "(withheld)";

static bool bans(const struct bound_rule *bound, const struct rule_row *row,
                 const struct cell *cell)
{
    const struct operands *operands = bound->rule->operands;
    for (size_t i = 0; i < operands[PREDICATE_NOT_MATCHES].count; i++)
        if (value_search(cell, bound->operands[PREDICATE_NOT_MATCHES][i].pattern) != SEARCH_ABSENT)
            return true;
    for (size_t i = 0; i < operands[PREDICATE_NOT_CONTAINS].count; i++) {
        const struct bound_operand *resolved = &bound->operands[PREDICATE_NOT_CONTAINS][i];
        enum operand_kind kind = resolved->operand->kind;
        const struct cell *part =
            kind == OPERAND_LITERAL ? &resolved->literal : &row->cells[resolved->position];
        if (kind == OPERAND_BASELINE || (part->length && value_contains(cell, part)))
            return true;
    }
    return false;
}

/* Where an example's words go, and what decides whether a value may be among them. */
struct example_writer {
    const struct rule_set *rules;
    const struct rule_row *row;
    struct buffer words;
};

static bool is_inside(const char *key, const char *object)
{
    return strncasecmp(key, object, strlen(object)) == 0 && key[strlen(object)] == '.';
}

/* A rule on an object also checks the keys inside it. */
static bool checks_position(const struct rule_set *rules, const struct bound_rule *bound,
                            size_t position)
{
    const char *name = rules->request->columns[position].name;
    for (size_t i = 0; i < bound->columns.count; i++)
        if (bound->columns.items[i] == position || is_inside(name, bound->rule->columns.items[i]))
            return true;
    return false;
}

/* `position` is that of the cell's column. */
static bool is_secret(const struct example_writer *writer, const struct cell *cell, size_t position)
{
    const struct rule_set *rules = writer->rules;
    for (size_t i = 0; i < rules->policy->rule_count; i++)
        if (checks_position(rules, &rules->bound_rules[i], position) &&
            bans(&rules->bound_rules[i], writer->row, cell))
            return true;
    return false;
}

/* An object is never quoted, since its keys may hold data that no check uses. A NUL in JSON text
 * would end the message, so it becomes a space. Secrets go first, as half of one matches nothing.
 */
static void add_shortened(struct example_writer *writer, const struct cell *cell, const char *key)
{
    struct buffer *words = &writer->words, clean = {0};
    if (cell->type == CELL_NESTED && cell->length && memchr(cell->text, '{', cell->length)) {
        buffer_add_string(words, *cell->text == '{' ? "{...}" : "[...]");
        return;
    }
    size_t start = words->length;
    if (cell->length)
        redactor_add(writer->rules->redactor, &clean,
                     (struct keyed_text){{cell->text, cell->length}, key}, REDACT_PLAIN);
    text_add_shortened(words, buffer_string(&clean), clean.length, QUOTED_CHARACTERS);
    buffer_release(&clean);
    for (size_t i = start; i < words->length; i++)
        if (!words->bytes[i])
            words->bytes[i] = ' ';
}

static void add_quoted(struct example_writer *writer, const struct cell *cell, const char *key)
{
    const char *quote = cell->type == CELL_TEXT || cell->type == CELL_MISSING ? "'" : "";
    buffer_add_string(&writer->words, quote);
    add_shortened(writer, cell, key);
    buffer_add_string(&writer->words, quote);
}

static void add_value(struct example_writer *writer, const struct cell *cell, size_t position)
{
    if (is_secret(writer, cell, position))
        buffer_add_string(&writer->words, withheld);
    else
        add_quoted(writer, cell, writer->rules->request->columns[position].name);
}

/* Another column is named, never quoted. */
static void add_operand(struct example_writer *writer, const struct breach *breach, size_t position)
{
    const struct operand *operand = breach->operand->operand;
    if (operand->kind == OPERAND_LITERAL) {
        add_quoted(writer, breach->other, writer->rules->request->columns[position].name);
        return;
    }
    buffer_add_string(&writer->words, operand->kind == OPERAND_COLUMN ? "its " : "the baseline's ");
    if (value_is_missing(breach->other))
        buffer_printf(&writer->words, "%s, which is missing", operand->text);
    else if (breach->operand->position == position)
        add_value(writer, breach->other, position);
    else
        buffer_add_string(&writer->words, operand->text);
}

/* What stands between the value and the operand. */
static const char *const relations[PREDICATE_COUNT] = {
    [PREDICATE_MIN] = "is below",
    [PREDICATE_MAX] = "is above",
    [PREDICATE_MIN_LENGTH] = "is shorter than",
    [PREDICATE_MAX_LENGTH] = "is longer than",
    [PREDICATE_CONTAINS] = "does not contain",
    [PREDICATE_MATCHES] = "does not match",
    [PREDICATE_EQUALS] = "differs from",
    [PREDICATE_SIMILAR_TO] = "is not close to",
};

static void add_relation(struct example_writer *writer, const struct breach *breach,
                         size_t position)
{
    bool comparable = breach->operand->operand->kind == OPERAND_LITERAL ||
                      breach->cause == PREDICATE_EQUALS ||
                      (!breach->not_numeric && !value_is_missing(breach->other));
    buffer_printf(&writer->words, " %s ",
                  comparable ? relations[breach->cause] : "cannot be compared with");
    add_operand(writer, breach, position);
    if (isnan(breach->figure))
        return;
    if (breach->cause == PREDICATE_SIMILAR_TO)
        buffer_printf(&writer->words, " (similarity %.3g)", breach->figure);
    else
        buffer_printf(&writer->words, " (length %.0f)", breach->figure);
}

static void add_repeat(struct example_writer *writer, struct place first)
{
    if (!first.line)
        buffer_add_string(&writer->words, " came before");
    else if (first.file == writer->row->place.file)
        buffer_printf(&writer->words, " is also on line %zu", first.line);
    else
        buffer_printf(&writer->words, " is also at %s:%zu", first.file, first.line);
}

static void add_fault(struct example_writer *writer, const struct bound_rule *bound,
                      const struct breach *breach)
{
    struct buffer *words = &writer->words;
    enum value_type type = bound->rule->type;
    if (breach->cause == CAUSE_MISSING)
        buffer_add_string(words, " counts as missing");
    else if (breach->cause == CAUSE_TYPE && type == TYPE_JSON)
        buffer_add_string(words, " is not valid JSON");
    else if (breach->cause == CAUSE_TYPE)
        buffer_printf(words, " is not %s %s", type == TYPE_INTEGER ? "an" : "a",
                      value_type_name(type));
    else if (breach->cause == CAUSE_UNIQUE)
        add_repeat(writer, breach->first);
    else if (breach->cause == CAUSE_MAX_DISTINCT)
        buffer_printf(words, " makes %.0f distinct values", breach->figure);
    else if (breach->not_numeric &&
             (isnan(value_numeric(breach->cell).number) || value_is_truth(breach->cell)))
        buffer_add_string(words, " is not a number");
    else if (breach->cause == PREDICATE_ONE_OF)
        buffer_add_string(words, " is not an allowed value");
    else if (breach->cause == PREDICATE_NONE_OF)
        buffer_add_string(words, " is not allowed");
    else
        add_relation(writer, breach, bound->columns.items[breach->column]);
}

static void add_ban(struct buffer *words, const struct bound_rule *bound,
                    const struct breach *breach)
{
    size_t index = (size_t)(breach->operand - bound->operands[breach->cause]);
    if (!breach->operand->pattern && value_is_missing(breach->other)) {
        buffer_printf(words, "%s is missing", breach->operand->operand->text);
        return;
    }
    buffer_add_string(words, "has banned text");
    if (bound->rule->operands[breach->cause].count > 1)
        buffer_printf(words, " (item %zu of %s)", index + 1, predicate_name(breach->cause));
}

static void add_breach(struct example_writer *writer, const struct bound_rule *bound,
                       const struct breach *breach)
{
    const struct names *columns = &bound->rule->columns;
    size_t position = bound->columns.items[breach->column];
    if (breach->cause == PREDICATE_SUMS_TO && !breach->not_numeric) {
        if (!isnan(breach->figure))
            buffer_printf(&writer->words, "sums to %.12g, not ", breach->figure);
        else
            buffer_add_string(&writer->words, "cannot be compared with ");
        add_operand(writer, breach, position);
        return;
    }
    if (columns->count > 1)
        buffer_printf(&writer->words, "%s: ", columns->items[breach->column]);
    if (breach->cause == PREDICATE_NOT_CONTAINS || breach->cause == PREDICATE_NOT_MATCHES) {
        add_ban(&writer->words, bound, breach);
    } else if (breach->cause == CAUSE_MISSING && !breach->cell->length) {
        buffer_add_string(&writer->words,
                          value_is_unparsed(breach->cell)
                              ? "is inside a text that is not valid JSON, or has a key twice"
                              : "has no value");
    } else {
        add_value(writer, breach->cell, position);
        add_fault(writer, bound, breach);
    }
}

/* NULL if there are no words. */
static const char *take_words(struct example_writer *writer, struct arena *arena)
{
    const char *text = writer->words.length ? arena_string(arena, writer->words.bytes) : NULL;
    buffer_release(&writer->words);
    return text;
}

static void add_label(struct example_writer *writer, size_t position)
{
    const struct cell *cell = &writer->row->cells[position];
    if (!cell->length)
        return;
    if (writer->words.length)
        buffer_add_string(&writer->words, ", ");
    if (is_secret(writer, cell, position))
        buffer_add_string(&writer->words, withheld);
    else
        add_shortened(writer, cell, writer->rules->request->columns[position].name);
}

bool rule_try_row(struct rule_set *rules, struct bound_rule *bound, const struct rule_row *row,
                  struct error *error)
{
    struct rule_counts *found = &bound->found;
    struct breach breach;
    enum row_outcome outcome = bound_rule_row(bound, row, &breach, error);
    if (outcome != ROW_BROKEN || found->example_count == MOST_EXAMPLES)
        return outcome != ROW_ERROR;
    struct example *example = &found->examples[found->example_count++];
    struct example_writer writer = {.rules = rules, .row = row};
    example->place = row->place;
    example->place.file = arena_string(&found->arena, row->place.file);
    if (breach.cell)
        add_breach(&writer, bound, &breach);
    else
        buffer_add_string(&writer.words, "broke the rule before its secrets were taken out");
    example->text = take_words(&writer, &found->arena);
    bool composite = rules->policy->pair_by.names.count > 0;
    for (size_t i = 0; i < rules->ids.count && (composite || !writer.words.length); i++)
        add_label(&writer, rules->ids.items[i]);
    example->id = take_words(&writer, &found->arena);
    add_label(&writer, rules->seed);
    example->seed = take_words(&writer, &found->arena);
    return true;
}
