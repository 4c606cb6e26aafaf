/* A flag becomes the YAML that would say the same, so that one table of keys reads both. */
#include "policy/keys_private.h"
#include "policy/policy.h"

static const char *const SCORE_KEYS[] = {"label", "prediction", "positive"};

struct flag_value {
    struct place place;
    const char *value;
    struct arena *arena;
};

static struct yaml_node *new_text(const struct flag_value *flag, const char *text, size_t length)
{
    struct yaml_node *node = arena_array(flag->arena, 1, sizeof *node);
    *node = (struct yaml_node){
        .kind = NODE_TEXT, .place = flag->place, .text = arena_text(flag->arena, text, length)};
    return node;
}

static struct yaml_node *new_list(const struct flag_value *flag)
{
    struct yaml_node *node = new_text(flag, "", 0);
    node->kind = NODE_LIST;
    return node;
}

/* Lists from flags are short enough to copy at each step. */
static void list_add(const struct flag_value *flag, struct yaml_node *list,
                     const struct yaml_node *item)
{
    struct yaml_entry *entries = arena_array(flag->arena, list->count + 1, sizeof *entries);
    for (size_t i = 0; i < list->count; i++)
        entries[i] = list->entries[i];
    entries[list->count++].value = item;
    list->entries = entries;
}

/* Adds each name of "a,b". */
static struct yaml_node *add_parts(const struct flag_value *flag, struct yaml_node *list)
{
    for (const char *part = flag->value;; part++) {
        part += strspn(part, " ");
        size_t length = strcspn(part, ",");
        list_add(flag, list, new_text(flag, part, length));
        part += length;
        if (!*part)
            return list;
    }
}

/* The first flag replaces the policy's key, later ones add to it, and an empty one clears it. */
static const struct yaml_node *extend_list(const struct flag_value *flag,
                                           const struct yaml_node *earlier, bool crossed)
{
    struct yaml_node *list = new_list(flag);
    if (!*flag->value)
        return list;
    if (earlier)
        *list = *earlier;
    if (!crossed)
        return add_parts(flag, list);
    list_add(flag, list, add_parts(flag, new_list(flag)));
    return list;
}

static const struct yaml_node *value_node(const struct flag_value *flag, const char *key,
                                          struct policy *policy, struct error *error)
{
    bool crossed = strcmp(key, "slice_by") == 0;
    const struct yaml_node **list = crossed                          ? &policy->slice_by_flags
                                    : strcmp(key, "pair_by") == 0    ? &policy->pair_by_flags
                                    : strcmp(key, "cluster_by") == 0 ? &policy->cluster_by_flags
                                                                     : NULL;
    const struct yaml_node *node = new_text(flag, flag->value, strlen(flag->value));
    if (*flag->value == '[')
        node = yaml_load((struct yaml_source){span_of(flag->value), flag->place.file, true},
                         flag->arena, error);
    else if (list)
        node = extend_list(flag, *list, crossed);
    if (list)
        *list = node;
    return node;
}

static bool choose_metric(struct policy *policy, const struct flag_value *flag, struct error *error)
{
    if (!*flag->value)
        return error_at(error, flag->place, "the name is empty; give a metric or a column");
    names_add(&policy->chosen, arena_string(flag->arena, flag->value));
    return true;
}

/* A copy of the map, which may be NULL, in which the key has the flag's value. */
static const struct yaml_node *map_with(const struct flag_value *flag, const struct yaml_node *map,
                                        const char *key)
{
    struct yaml_node *copy = new_list(flag);
    copy->kind = NODE_MAP;
    struct yaml_entry *entries =
        arena_array(flag->arena, (map ? map->count : 0) + 1, sizeof *entries);
    for (size_t i = 0; map && i < map->count; i++)
        if (strcmp(map->entries[i].key->text, key) != 0)
            entries[copy->count++] = map->entries[i];
    entries[copy->count++] = (struct yaml_entry){new_text(flag, key, strlen(key)),
                                                 new_text(flag, flag->value, strlen(flag->value))};
    copy->entries = entries;
    return copy;
}

static bool add_score(struct policy *policy, const struct yaml_node *name, struct error *error)
{
    const struct flag_value flag = {name->place, name->text, &policy->arena};
    const struct clause clause = {section_find(&top_section, "metrics"), name, flag.arena, error};
    const struct yaml_entry entry = {name, map_with(&flag, policy->score_key_flags, "score")};
    struct metric *metrics = arena_array(flag.arena, policy->metric_count + 1, sizeof *metrics);
    for (size_t i = 0; i < policy->metric_count; i++)
        metrics[i + 1] = policy->metrics[i];
    policy->metrics = metrics;
    policy->metric_count++;
    return choose_metric(policy, &flag, error) && metric_read(&clause, entry, metrics);
}

bool policy_add_score_flags(struct policy *policy, struct error *error)
{
    const struct yaml_node *scores = policy->score_flags, *keys = policy->score_key_flags;
    if (!scores || !scores->count)
        return !keys || error_at(error, keys->place,
                                 "this means nothing without a score; add one, as in --score f1");
    if (!keys || !yaml_find(keys, "label") || !yaml_find(keys, "prediction"))
        return error_at(error, scores->place,
                        "a score needs two columns; name that of the right answers with --label, "
                        "and that of the model's with --prediction");
    for (size_t i = 0; i < scores->count; i++)
        if (!add_score(policy, scores->entries[i].value, error))
            return false;
    return true;
}

bool policy_set_flag(struct policy *policy, const char *flag, const char *value,
                     struct error *error)
{
    const struct flag_value given = {
        {.file = arena_string(&policy->arena, flag)}, value, &policy->arena};
    if (strcmp(flag, "--metric") == 0)
        return choose_metric(policy, &given, error);
    char *key = arena_string(&policy->arena, flag + strspn(flag, "-"));
    for (char *dash = strchr(key, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    if (strcmp(key, "score") == 0) {
        policy->score_flags = extend_list(&given, policy->score_flags, false);
        return true;
    }
    if (span_among(span_of(key), SCORE_KEYS, COUNT_OF(SCORE_KEYS))) {
        policy->score_key_flags = map_with(&given, policy->score_key_flags, key);
        return true;
    }
    const struct yaml_entry entry = {new_text(&given, key, strlen(key)),
                                     value_node(&given, key, policy, error)};
    struct section flag_section = top_section;
    flag_section.settings = offsetof(struct policy, flags);
    const struct clause clause = {.arena = &policy->arena, .error = error};
    return entry.value && section_set(&flag_section, &clause, entry, policy);
}
