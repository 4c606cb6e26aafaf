/* `rules`: their keys, and the checks that a rule makes sense. */
#include <math.h>

#include "policy/keys_private.h"
#include "policy/policy.h"

static const char *const type_words[] = {[TYPE_NUMBER] = "number",
                                         [TYPE_INTEGER] = "integer",
                                         [TYPE_STRING] = "string",
                                         [TYPE_BOOLEAN] = "boolean",
                                         [TYPE_JSON] = "json"};
static const char *const severity_words[] = {[ACTION_WARN] = "warn", [ACTION_FAIL] = "fail"};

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
    PREDICATE(PREDICATE_MIN, "min", clause_number_operand),
    PREDICATE(PREDICATE_MAX, "max", clause_number_operand),
    PREDICATE(PREDICATE_ONE_OF, "one_of", clause_listed_operands),
    PREDICATE(PREDICATE_NONE_OF, "none_of", clause_listed_operands),
    PREDICATE(PREDICATE_MIN_LENGTH, "min_length", clause_length_operand),
    PREDICATE(PREDICATE_MAX_LENGTH, "max_length", clause_length_operand),
    PREDICATE(PREDICATE_CONTAINS, "contains", clause_text_operands),
    PREDICATE(PREDICATE_NOT_CONTAINS, "not_contains", clause_text_operands),
    PREDICATE(PREDICATE_MATCHES, "matches", clause_patterns),
    PREDICATE(PREDICATE_NOT_MATCHES, "not_matches", clause_patterns),
    PREDICATE(PREDICATE_EQUALS, "equals", clause_operand),
    PREDICATE(PREDICATE_SIMILAR_TO, "similar_to", clause_operand),
    PREDICATE(PREDICATE_SUMS_TO, "sums_to", clause_number_operand),
    {.name = "name", .read = clause_text, RULE(name)},
    {.name = "column", .read = clause_columns, RULE(columns)},
    {.name = "where", .read = clause_where, RULE(where)},
    {.name = "severity", .read = clause_choice, RULE(severity), KEY_WORDS(severity_words)},
    {.name = "mostly", .read = read_needed_share, RULE(mostly)},
    {.name = "max_violations", .read = clause_count, RULE(max_violations)},
    {.name = "optional", .read = clause_boolean, RULE(optional)},
    {.name = "type", .read = clause_choice, RULE(type), KEY_WORDS(type_words)},
    {.name = "unique", .read = clause_boolean, RULE(unique)},
    {.name = "max_distinct", .read = read_max_distinct, RULE(max_distinct)},
    {.name = "by", .read = clause_columns, RULE(by)},
    {.name = "within", .read = read_within, RULE(within)},
    {.name = "at_least", .read = read_needed_share, RULE(at_least)},
    {.name = "overlap", .read = clause_choice, RULE(overlap), KEY_WORDS(overlap_words)},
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

static bool check_operand_is_other(const struct rule *rule, const struct operand *operand,
                                   struct error *error)
{
    if (operand->kind != OPERAND_COLUMN || rule->columns.count > 1 ||
        !name_same(operand->text, rule->columns.items[0]))
        return true;
    return error_at(error, operand->place,
                    "this compares '%.60s' with itself; name another column, or write "
                    "{baseline: %.60s}",
                    operand->text, operand->text);
}

static bool check_operands(const struct rule *rule, struct error *error)
{
    for (size_t predicate = 0; predicate < PREDICATE_COUNT; predicate++)
        for (size_t i = 0; i < rule->operands[predicate].count; i++)
            if (!check_operand_is_other(rule, &rule->operands[predicate].items[i], error))
                return false;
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
    return check_operands(rule, clause->error) &&
           check_bounds(rule, PREDICATE_MIN, PREDICATE_MAX, clause->error) &&
           check_bounds(rule, PREDICATE_MIN_LENGTH, PREDICATE_MAX_LENGTH, clause->error);
}

/* Such as "score: number, min, max". It quotes no operand, which may be a banned secret. */
static const char *make_name(const struct rule *rule, struct arena *arena)
{
    struct buffer asked = {0};
    if (rule->type != TYPE_ANY)
        buffer_printf(&asked, ", %s", value_type_name(rule->type));
    buffer_printf(&asked, "%s%s", rule->unique ? ", unique" : "",
                  rule->max_distinct ? ", max_distinct" : "");
    for (size_t i = 0; i < PREDICATE_COUNT; i++)
        if (rule->operands[i].count)
            buffer_printf(&asked, ", %s", rule_keys[i].name);
    return arena_printf(arena, "%s:%s", names_join(&rule->columns, ", ", arena),
                        asked.length ? arena_take_buffer(arena, &asked) + strlen(",") : " present");
}

static bool read_rule(const struct clause *clause, struct rule *rule)
{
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
    whole->rule_count = clause->node->count;
    whole->rules = arena_array(clause->arena, whole->rule_count, sizeof *whole->rules);
    for (size_t i = 0; i < whole->rule_count; i++) {
        struct clause item = clause_item(clause, i);
        if (!read_rule(&item, &whole->rules[i]))
            return false;
    }
    return true;
}
