/* Keys whose values are words, names or lists of names. */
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

void *clause_list(const struct clause *clause, size_t *count, size_t size,
                  bool (*read)(const struct clause *item, void *target))
{
    *count = clause_item_count(clause);
    char *items = arena_array(clause->arena, *count, size);
    for (size_t i = 0; i < *count; i++) {
        struct clause item = clause_item(clause, i);
        if (!read(&item, items + i * size))
            return NULL;
    }
    return items;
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
    /* No word is suggested: one that is spelt alike, as mae is to mape, means something else. */
    error_append(clause->error, "; the choices are %s", names_join(&words, ", ", clause->arena));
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

bool clause_is_off(const struct clause *clause)
{
    static const char *const words[] = {"false", "no", "off"};
    return span_among(span_of(clause->node->text), words, COUNT_OF(words));
}

bool clause_boolean(const struct clause *clause, void *a_bool)
{
    static const char *const words[] = {"true", "yes", "on"};
    bool *value = a_bool;
    *value = span_among(span_of(clause->node->text), words, COUNT_OF(words));
    return *value || clause_is_off(clause) || clause_refuse(clause, "true or false");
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
    list->items = clause_list(clause, &list->count, sizeof *list->items, clause_text);
    return list->items && (list->count || clause_refuse(clause, "a name or a list of names"));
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
