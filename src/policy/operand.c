/* What a rule compares with: a literal, a column, or a column of the baseline. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text/pattern.h"
#include "policy/keys_private.h"
#include "policy/rule.h"

static const struct policy_key operand_keys[] = {
    {.name = "column", .read = clause_text, KEY_MEMBER(struct operand, text)},
    {.name = "baseline", .read = clause_text, KEY_MEMBER(struct operand, text)},
};

const struct section operand_section = {"in an operand", operand_keys, COUNT_OF(operand_keys), 0};

/* Only true and false are booleans here: in [yes, no, maybe] or [NO, SE], words are meant. */
static void type_literal(struct operand *operand)
{
    bool is_true = strcasecmp(operand->text, "true") == 0;
    operand->boolean = is_true || strcasecmp(operand->text, "false") == 0;
    if (operand->boolean)
        operand->number = is_true;
    else
        amount_parse_plain(operand->text, &operand->number, &operand->percent);
}

static bool read_operand(const struct clause *clause, struct operand *operand)
{
    const struct yaml_node *node = clause->node;
    *operand = (struct operand){.text = node->text, .number = NAN, .place = node->place};
    if (node->kind == NODE_MAP && node->count == 1) {
        operand->kind = yaml_find(node, "baseline") ? OPERAND_BASELINE : OPERAND_COLUMN;
        return section_read(&operand_section, clause, operand);
    }
    if (node->kind != NODE_TEXT) {
        clause_refuse(clause, "a value, {column: NAME} or {baseline: NAME}");
        if (node->kind == NODE_NULL)
            error_append(clause->error, "; 'optional: true' allows missing values");
        return false;
    }
    if (!node->quoted)
        type_literal(operand);
    return true;
}

static bool clause_operands(const struct clause *clause, void *operands)
{
    struct operands *list = operands;
    list->count = clause_item_count(clause);
    if (!list->count)
        return clause_refuse(clause, "at least one value");
    list->items = arena_array(clause->arena, list->count, sizeof *list->items);
    for (size_t i = 0; i < list->count; i++) {
        struct clause item = clause_item(clause, i);
        if (!read_operand(&item, &list->items[i]))
            return false;
    }
    return true;
}

bool clause_listed_operands(const struct clause *clause, void *operands)
{
    const struct yaml_node *node = clause->node;
    if (node->kind == NODE_TEXT && !node->quoted && strchr(node->text, ','))
        return error_at(clause->error, node->place,
                        "this is one value with a comma in it; put a list in [brackets], or the "
                        "one value in quotes");
    return clause_operands(clause, operands);
}

bool clause_operand(const struct clause *clause, void *operands)
{
    if (clause->node->kind == NODE_LIST)
        return clause_refuse(clause, "one value");
    return clause_operands(clause, operands);
}

bool clause_number_operand(const struct clause *clause, void *operands)
{
    if (!clause_operand(clause, operands))
        return false;
    struct operand *operand = ((struct operands *)operands)->items;
    if (operand->kind != OPERAND_LITERAL ||
        amount_parse_plain(operand->text, &operand->number, &operand->percent))
        return true;
    return clause_refuse_number(clause,
                                "a number with no unit, {column: NAME} or {baseline: NAME}");
}

bool clause_length_operand(const struct clause *clause, void *operands)
{
    size_t length;
    return (clause->node->kind == NODE_MAP || clause_count(clause, &length)) &&
           clause_number_operand(clause, operands);
}

bool clause_text_operands(const struct clause *clause, void *operands)
{
    if (!clause_operands(clause, operands))
        return false;
    const struct operands *list = operands;
    for (size_t i = 0; i < list->count; i++) {
        struct clause item = clause_item(clause, i);
        if (!*list->items[i].text)
            return clause_refuse(&item, "some text");
    }
    return true;
}

/* As in /word/i or /^word/. Without flags or an anchor, /word/ may be a path. */
static bool is_between_slashes(const char *pattern)
{
    if (*pattern != '/' || strrchr(pattern, '/') == pattern)
        return false;
    const char *flags = strrchr(pattern, '/') + 1;
    return !flags[strspn(flags, "gimsux")] && (strpbrk(flags, "gi") || pattern[1] == '^');
}

/* In double quotes, YAML turns the word boundary \b into a backspace, which never matches. */
static bool check_pattern(const struct clause *clause)
{
    const struct yaml_node *node = clause->node;
    if (node->kind != NODE_TEXT)
        return clause_refuse(clause, "a pattern in 'single quotes'");
    if (strchr(node->text, '\b'))
        return error_at(clause->error, node->place,
                        "in double quotes, \\b is a backspace; put the pattern in 'single quotes'");
    if (is_between_slashes(node->text))
        return error_at(clause->error, node->place,
                        "a pattern takes no slashes around it; write /word/i as '(?i)word', or a "
                        "real first slash as [/]");
    struct pattern *pattern = pattern_open(node->text, node->place, clause->error);
    bool valid = pattern != NULL;
    pattern_close(pattern);
    return valid;
}

bool clause_patterns(const struct clause *clause, void *operands)
{
    for (size_t i = 0; i < clause_item_count(clause); i++) {
        struct clause item = clause_item(clause, i);
        if (!check_pattern(&item))
            return false;
    }
    return clause_text_operands(clause, operands);
}
