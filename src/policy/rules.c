/* `rules`: their keys and operands, and the checks that a rule makes sense. */
#include <math.h>

#include "base/text/pattern.h"
#include "policy/keys_private.h"
#include "policy/policy.h"

static const char *const type_words[] = {[TYPE_NUMBER] = "number",
                                         [TYPE_INTEGER] = "integer",
                                         [TYPE_STRING] = "string",
                                         [TYPE_BOOLEAN] = "boolean",
                                         [TYPE_JSON] = "json"};
static const char *const severity_words[] = {[ACTION_WARN] = "warn", [ACTION_FAIL] = "fail"};

static const struct policy_key operand_keys[] = {
    {"column", clause_text, KEY_MEMBER(struct operand, text)},
    {"baseline", clause_text, KEY_MEMBER(struct operand, text)},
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

static bool read_operand(const struct clause *clause, void *target)
{
    struct operand *operand = target;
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

static bool read_operands(const struct clause *clause, void *operands)
{
    struct operands *list = operands;
    list->items = clause_list(clause, &list->count, sizeof *list->items, read_operand);
    return list->items && (list->count || clause_refuse(clause, "at least one value"));
}

/* `a, b` is refused, as a list that lacks its brackets. */
static bool read_listed_operands(const struct clause *clause, void *operands)
{
    const struct yaml_node *node = clause->node;
    if (node->kind == NODE_TEXT && !node->quoted && strchr(node->text, ','))
        return error_at(clause->error, node->place,
                        "this is one value with a comma in it; put a list in [brackets], or the "
                        "one value in quotes");
    return read_operands(clause, operands);
}

static bool read_one_operand(const struct clause *clause, void *operands)
{
    if (clause->node->kind == NODE_LIST)
        return clause_refuse(clause, "one value");
    return read_operands(clause, operands);
}

static bool read_number_operand(const struct clause *clause, void *operands)
{
    if (!read_one_operand(clause, operands))
        return false;
    struct operand *operand = ((struct operands *)operands)->items;
    if (operand->kind != OPERAND_LITERAL ||
        amount_parse_plain(operand->text, &operand->number, &operand->percent))
        return true;
    return clause_refuse_number(clause,
                                "a number with no unit, {column: NAME} or {baseline: NAME}");
}

static bool read_length_operand(const struct clause *clause, void *operands)
{
    size_t length;
    return (clause->node->kind == NODE_MAP || clause_count(clause, &length)) &&
           read_number_operand(clause, operands);
}

/* None is empty, since every text holds the empty one. */
static bool read_text_operands(const struct clause *clause, void *operands)
{
    if (!read_operands(clause, operands))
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
    return read_text_operands(clause, operands);
}

static bool read_within(const struct clause *clause, void *target)
{
    const struct amount *within = target;
    return clause_amount(clause, target) &&
           (!within->unit || clause_refuse(clause, "a number with no unit, or a percentage"));
}

static bool read_max_distinct(const struct clause *clause, void *target)
{
    return clause_count(clause, target) &&
           (*(size_t *)target > 0 || clause_refuse(clause, "a whole number, 1 or more"));
}

/* At zero, every row would pass. */
static bool read_needed_share(const struct clause *clause, void *target)
{
    return clause_share(clause, target) &&
           (*(double *)target > 0 || clause_refuse(clause, "a share above 0"));
}

#define RULE(member) KEY_MEMBER(struct rule, member)
#define PREDICATE(predicate, key, reader)                                                          \
    [predicate] = {.name = (key), .read = (reader), RULE(operands[predicate])}

/* The predicates come first, by enum predicate. */
static const struct policy_key rule_keys[] = {
    PREDICATE(PREDICATE_MIN, "min", read_number_operand),
    PREDICATE(PREDICATE_MAX, "max", read_number_operand),
    PREDICATE(PREDICATE_ONE_OF, "one_of", read_listed_operands),
    PREDICATE(PREDICATE_NONE_OF, "none_of", read_listed_operands),
    PREDICATE(PREDICATE_MIN_LENGTH, "min_length", read_length_operand),
    PREDICATE(PREDICATE_MAX_LENGTH, "max_length", read_length_operand),
    PREDICATE(PREDICATE_CONTAINS, "contains", read_text_operands),
    PREDICATE(PREDICATE_NOT_CONTAINS, "not_contains", read_text_operands),
    PREDICATE(PREDICATE_MATCHES, "matches", clause_patterns),
    PREDICATE(PREDICATE_NOT_MATCHES, "not_matches", clause_patterns),
    PREDICATE(PREDICATE_EQUALS, "equals", read_one_operand),
    PREDICATE(PREDICATE_SIMILAR_TO, "similar_to", read_one_operand),
    PREDICATE(PREDICATE_SUMS_TO, "sums_to", read_number_operand),
    {"name", clause_text, RULE(name)},
    {"column", clause_columns, RULE(columns)},
    {"where", clause_where, RULE(where)},
    {"severity", clause_choice, RULE(severity), KEY_WORDS(severity_words)},
    {"mostly", read_needed_share, RULE(mostly)},
    {"max_violations", clause_count, RULE(max_violations)},
    {"optional", clause_boolean, RULE(optional)},
    {"type", clause_choice, RULE(type), KEY_WORDS(type_words)},
    {"unique", clause_boolean, RULE(unique)},
    {"max_distinct", read_max_distinct, RULE(max_distinct)},
    {"by", clause_columns, RULE(by)},
    {"within", read_within, RULE(within)},
    {"at_least", read_needed_share, RULE(at_least)},
    {"overlap", clause_choice, RULE(overlap), KEY_WORDS(overlap_words)},
};

const struct section rule_section = {"in a rule", rule_keys, COUNT_OF(rule_keys), 0};

const char *predicate_name(enum predicate predicate)
{
    return rule_keys[predicate].name;
}

const char *value_type_name(enum value_type type)
{
    return type_words[type];
}

enum { MOST_ALTERNATIVES = 4 };

/* Keys that mean nothing without one of some others. */
static const struct key_requirement {
    const char *key, *one_of[MOST_ALTERNATIVES];
} requirements[] = {
    {"within", {"equals", "sums_to", "min", "max"}},
    {"by", {"max_distinct", "unique"}},
    {"at_least", {"similar_to"}},
    {"overlap", {"similar_to"}},
    {"similar_to", {"at_least"}},
};

static bool check_requirement(const struct clause *clause, const struct key_requirement *needs)
{
    const struct yaml_node *value = yaml_find(clause->node, needs->key);
    if (!value)
        return true;
    size_t count = 0;
    for (; count < MOST_ALTERNATIVES && needs->one_of[count]; count++)
        if (yaml_find(clause->node, needs->one_of[count]))
            return true;
    error_format(clause->error, value->place, "'%s' needs", needs->key);
    for (size_t i = 0; i < count; i++)
        error_append(clause->error, "%s '%s'", i ? " or" : "", needs->one_of[i]);
    return error_append(clause->error, " in the same rule");
}

/* An operand that names a column has NaN for its number, so it is never refused here. */
static bool check_bounds(const struct rule *rule, enum predicate lower, enum predicate upper,
                         struct error *error)
{
    const struct operand *least = rule->operands[lower].items, *most = rule->operands[upper].items;
    if (!least || !most || !(least->number > most->number))
        return true;
    return error_at(error, least->place,
                    "'%s: %.60s' is above '%s: %.60s', so no row could pass; swap them",
                    predicate_name(lower), least->text, predicate_name(upper), most->text);
}

static bool check_operands(const struct rule *rule, struct error *error)
{
    for (size_t predicate = 0; predicate < PREDICATE_COUNT; predicate++) {
        for (size_t i = 0; i < rule->operands[predicate].count; i++) {
            const struct operand *operand = &rule->operands[predicate].items[i];
            if (operand->kind == OPERAND_COLUMN && name_same(operand->text, rule->columns.items[0]))
                return error_at(error, operand->place,
                                "this compares '%.60s' with itself; name another column, or write "
                                "{baseline: %.60s}",
                                operand->text, operand->text);
        }
    }
    return true;
}

static bool asks_something(const struct rule *rule)
{
    for (size_t i = 0; i < PREDICATE_COUNT; i++)
        if (rule->operands[i].count)
            return true;
    return !rule->optional || rule->type != TYPE_ANY || rule->unique || rule->max_distinct;
}

static bool check_rule(const struct clause *clause, const struct rule *rule)
{
    if (!rule->columns.count)
        return error_at(clause->error, rule->place,
                        "this rule does not say what to check; add a 'column', or remove a stray "
                        "dash");
    for (size_t i = 0; i < COUNT_OF(requirements); i++)
        if (!check_requirement(clause, &requirements[i]))
            return false;
    if (!isnan(rule->mostly) && yaml_find(clause->node, "max_violations"))
        return error_at(clause->error, rule->place,
                        "a rule takes 'mostly' or 'max_violations', not both; keep one");
    if (!asks_something(rule))
        return error_at(clause->error, rule->place,
                        "this rule allows every value, even none; add a key such as 'type'");
    return (rule->columns.count > 1 || check_operands(rule, clause->error)) &&
           check_bounds(rule, PREDICATE_MIN, PREDICATE_MAX, clause->error) &&
           check_bounds(rule, PREDICATE_MIN_LENGTH, PREDICATE_MAX_LENGTH, clause->error);
}

/* Such as "score: number, min, max". It quotes no operand, which may be a banned secret. */
static const char *make_name(const struct rule *rule, struct arena *arena)
{
    struct buffer asked = {0};
    if (rule->type != TYPE_ANY)
        buffer_printf(&asked, ", %s", value_type_name(rule->type));
    if (rule->unique)
        buffer_add_string(&asked, ", unique");
    if (rule->max_distinct)
        buffer_add_string(&asked, ", max_distinct");
    for (size_t i = 0; i < PREDICATE_COUNT; i++)
        if (rule->operands[i].count)
            buffer_printf(&asked, ", %s", rule_keys[i].name);
    return arena_printf(arena, "%s:%s", names_join(&rule->columns, ", ", arena),
                        asked.length ? arena_take_buffer(arena, &asked) + strlen(",") : " present");
}

static bool read_rule(const struct clause *clause, void *target)
{
    struct rule *rule = target;
    if (clause->node->kind != NODE_MAP)
        return clause_refuse(clause,
                             "a list of rules such as {column: status, one_of: [ok, retry]}");
    *rule = (struct rule){.place = clause->node->place,
                          .severity = ACTION_FAIL,
                          .mostly = NAN,
                          .within = amount_blank(NULL)};
    if (!section_read(&rule_section, clause, rule) || !check_rule(clause, rule))
        return false;
    if (!rule->name)
        rule->name = make_name(rule, clause->arena);
    return true;
}

bool clause_rules(const struct clause *clause, void *policy)
{
    struct policy *whole = policy;
    if (clause->node->kind != NODE_LIST)
        return clause_refuse(clause, "a list, each rule after a dash");
    whole->rules = clause_list(clause, &whole->rule_count, sizeof *whole->rules, read_rule);
    return whole->rules != NULL;
}
