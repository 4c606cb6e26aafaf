/* Reads a map by its section's table of keys, and explains a key that is not there. */
#include <ctype.h>

#include "policy/keys_private.h"
#include "policy/settings.h"

const struct policy_key *section_find(const struct section *section, const char *name)
{
    for (size_t i = 0; i < section->count; i++)
        if (strcmp(section->keys[i].name, name) == 0)
            return &section->keys[i];
    for (size_t i = 0; section->settings && i < SETTING_COUNT; i++)
        if (strcmp(setting_keys[i].name, name) == 0)
            return &setting_keys[i];
    return NULL;
}

static bool say_where_it_belongs(const struct section *section, const struct yaml_node *key,
                                 struct error *error)
{
    static const struct section *const homes[] = {&top_section, &metric_section, &slice_section,
                                                  &rule_section, &gap_section};
    size_t found = 0;
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        if (!section_find(homes[i], key->text))
            continue;
        if (!found++)
            error_format(error, key->place, "'%s' cannot stand %s; it belongs", key->text,
                         section->position);
        error_append(error, "%s %s", found > 1 ? " or" : "", homes[i]->position);
    }
    return found > 0;
}

static bool refuse_key(const struct section *section, struct yaml_entry entry, struct error *error)
{
    const char *name = entry.key->text;
    if (say_where_it_belongs(section, entry.key, error))
        return false;
    error_format(error, entry.key->place, "unknown key '%.60s' %s", name, section->position);
    if (entry.value->kind == NODE_NULL && isdigit((unsigned char)*name))
        return error_append(error, "; a comma ends a value, so write decimals with a point");
    if (strchr(name, ':'))
        return error_append(error, "; a key's colon needs a space after it");
    struct names names = {0};
    for (size_t i = 0; i < section->count; i++)
        names_add(&names, section->keys[i].name);
    for (size_t i = 0; section->settings && i < SETTING_COUNT; i++)
        names_add(&names, setting_keys[i].name);
    error_suggest(error, name, "keys", names.items, names.count);
    names_release(&names);
    return false;
}

bool section_set(const struct section *section, const struct clause *clause,
                 struct yaml_entry entry, void *target)
{
    const struct policy_key *key = section_find(section, entry.key->text);
    if (!key)
        return refuse_key(section, entry, clause->error);
    char *base = target;
    if (key->cascades) {
        base += section->settings;
        ((struct settings *)base)->source[key - setting_keys] = entry.key->place;
    } else if (key->source) {
        *(struct place *)(base + key->source) = entry.key->place;
    }
    const struct clause value = {key, entry.value, clause->arena, clause->error};
    return key->read(&value, base + key->offset);
}

bool section_read(const struct section *section, const struct clause *clause, void *target)
{
    for (size_t i = 0; i < clause->node->count; i++)
        if (!section_set(section, clause, clause->node->entries[i], target))
            return false;
    return true;
}
