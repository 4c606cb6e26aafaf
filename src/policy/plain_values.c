/* Keys whose values are words, names or lists of names. */
#include <string.h>
#include <strings.h>

#include "policy/keys_private.h"

/* Far more than any key or crossing has, and it keeps the search for repeats quick. */
enum { MOST_COLUMNS = 1000 };

size_t clause_item_count(const struct clause *clause)
{
    return clause->node->kind == NODE_LIST ? clause->node->count : 1;
}

struct clause clause_item(const struct clause *clause, size_t index)
{
    struct clause item = *clause;
    if (clause->node->kind == NODE_LIST)
        item.node = clause->node->entries[index].value;
    return item;
}

bool clause_refuse(const struct clause *clause, const char *wanted)
{
    const struct yaml_node *node = clause->node;
    error_format(clause->error, node->place, "'%.60s' takes %s, ", clause->key->name, wanted);
    if (node->kind == NODE_LIST || node->kind == NODE_MAP)
        return error_append(clause->error, "not %s %s", node->count ? "a" : "an empty",
                            node->kind == NODE_LIST ? "list" : "map");
    if (!*node->text)
        return error_append(clause->error, "but has no value");
    error_append(clause->error, "not '%.60s'", node->text);
    const char *colon = strchr(node->text, ':');
    if (!node->quoted && colon && colon[1] && colon[1] != ' ')
        error_append(clause->error, "; a key's colon needs a space after it");
    return false;
}

bool word_is_boolean(const char *text, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

static bool refuse_choice(const struct clause *clause)
{
    const struct policy_key *key = clause->key;
    struct names words = {0};
    for (size_t i = 0; i < key->word_count; i++)
        if (key->words[i])
            names_add(&words, key->words[i]);
    if (clause->node->kind == NODE_TEXT && *clause->node->text)
        error_format(clause->error, clause->node->place, "'%s' cannot be '%.60s'",
                     clause->key->name, clause->node->text);
    else
        clause_refuse(clause, "one word");
    error_suggest(clause->error, clause->node->text, "choices", words.items, words.count);
    names_release(&words);
    return false;
}

bool clause_choice(const struct clause *clause, void *an_enum)
{
    _Static_assert(sizeof(enum node_kind) == sizeof(unsigned), "enums are stored as unsigned");
    const struct policy_key *key = clause->key;
    for (unsigned i = 0; i < key->word_count; i++) {
        if (key->words[i] && strcasecmp(key->words[i], clause->node->text) == 0) {
            memcpy(an_enum, &i, sizeof i);
            return true;
        }
    }
    return refuse_choice(clause);
}

bool clause_boolean(const struct clause *clause, void *a_bool)
{
    return word_is_boolean(clause->node->text, a_bool) || clause_refuse(clause, "true or false");
}

bool clause_text(const struct clause *clause, void *a_string)
{
    if (clause->node->kind != NODE_TEXT || !*clause->node->text)
        return clause_refuse(clause, "a name");
    *(const char **)a_string = clause->node->text;
    return true;
}

bool clause_texts(const struct clause *clause, void *names)
{
    struct names *list = names;
    list->count = clause_item_count(clause);
    if (!list->count)
        return clause_refuse(clause, "a name or a list of names");
    list->items = arena_array(clause->arena, list->count, sizeof *list->items);
    for (size_t i = 0; i < list->count; i++) {
        struct clause item = clause_item(clause, i);
        if (!clause_text(&item, &list->items[i]))
            return false;
    }
    return true;
}

bool clause_columns(const struct clause *clause, void *names)
{
    if (clause_item_count(clause) > MOST_COLUMNS)
        return error_at(clause->error, clause->node->place, "'%s' takes at most %d columns",
                        clause->key->name, MOST_COLUMNS);
    if (!clause_texts(clause, names))
        return false;
    const struct names *list = names;
    for (struct names before = {list->items, 0}; before.count < list->count; before.count++)
        if (names_contain(&before, list->items[before.count]))
            return error_at(clause->error, clause_item(clause, before.count).node->place,
                            "'%s' names '%.60s' twice; keep one", clause->key->name,
                            list->items[before.count]);
    return true;
}
