/* `slices` and `where`: reading them, and resolving the settings of one metric on one slice. */
#include <stdlib.h>

#include "policy/keys_private.h"
#include "policy/policy.h"

static const struct policy_key slice_keys[] = {
    {"where", clause_where, KEY_MEMBER(struct override, where)},
};

const struct section slice_section = {"in an item of 'slices'", slice_keys, COUNT_OF(slice_keys),
                                      offsetof(struct override, settings)};

bool clause_where(const struct clause *clause, void *where)
{
    const struct yaml_node *map = clause->node;
    if (map->kind != NODE_MAP || !map->count)
        return clause_refuse(clause, "columns and their values, as in {region: eu}");
    struct condition *conditions = arena_array(clause->arena, map->count, sizeof *conditions);
    *(struct where *)where = (struct where){conditions, map->count};
    for (size_t i = 0; i < map->count; i++) {
        const struct yaml_node *column = map->entries[i].key;
        const struct policy_key key = {.name = column->text};
        const struct clause values = {&key, map->entries[i].value, clause->arena, clause->error};
        conditions[i] = (struct condition){.column = column->text, .place = column->place};
        if (!clause_texts(&values, &conditions[i].patterns))
            return error_append(clause->error, "; write {column: value} or {column: [one, other]}");
        conditions[i].globs = globs_make(&conditions[i].patterns, clause->arena);
    }
    return true;
}

static bool read_override(const struct clause *clause, void *target)
{
    struct override *override = target;
    if (clause->node->kind != NODE_MAP)
        return clause_refuse(clause, "a list of items such as {where: {region: eu}, fail: 10%}");
    override->place = clause->node->place;
    if (!section_read(&slice_section, clause, override))
        return false;
    if (!override->where.count)
        return error_at(clause->error, override->place,
                        "this item of 'slices' does not say which slices; add a 'where', as in "
                        "'where: {region: eu}', or remove a stray dash");
    return settings_check(&override->settings, clause->error);
}

bool clause_slices(const struct clause *clause, void *overrides)
{
    struct overrides *list = overrides;
    list->items = clause_list(clause, &list->count, sizeof *list->items, read_override);
    if (list->items)
        list->index =
            where_index_make(&list->items->where, list->count, sizeof *list->items, clause->arena);
    return list->items != NULL;
}

struct slice where_slice(const struct where *where, struct arena *arena)
{
    struct slice slice = {arena_array(arena, where->count, sizeof *slice.columns),
                          arena_array(arena, where->count, sizeof *slice.values), where->count};
    for (size_t i = 0; i < where->count; i++) {
        slice.columns[i] = where->conditions[i].column;
        slice.values[i] = names_join(&where->conditions[i].patterns, "|", arena);
    }
    return slice;
}

static bool slice_meets(const struct slice *slice, const struct condition *condition)
{
    for (size_t i = 0; i < slice->count; i++)
        if (name_same(slice->columns[i], condition->column))
            return slice->values[i] && globs_match(&condition->globs, slice->values[i]);
    return false;
}

static bool where_matches(const struct where *where, const struct slice *slice)
{
    for (size_t i = 0; i < where->count; i++)
        if (!slice_meets(slice, &where->conditions[i]))
            return false;
    return true;
}

struct positions overrides_matching(const struct overrides *overrides, const struct slice *slice)
{
    struct positions found = {0};
    if (!slice)
        return found;
    for (size_t i = 0; i < slice->count; i++)
        if (slice->values[i])
            where_index_find(&overrides->index, slice->values[i], &found);
    positions_sort(&found);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (where_matches(&overrides->items[found.items[i]].where, slice))
            found.items[kept++] = found.items[i];
    found.count = kept;
    return found;
}

static void overlay_matching(struct settings *settings, const struct overrides *overrides,
                             const struct slice *slice)
{
    struct positions matching = overrides_matching(overrides, slice);
    for (size_t i = 0; i < matching.count; i++)
        settings_overlay(settings, &overrides->items[matching.items[i]].settings);
    free(matching.items);
}

struct settings policy_resolve(const struct policy *policy, const struct metric *metric,
                               enum better format_better, const struct slice *slice)
{
    struct settings settings = settings_default();
    settings.better = format_better;
    settings_overlay(&settings, &policy->top);
    /* A top-level `better: lower`, meant for timings, must not turn an F1 score around. */
    if (metric && metric->score.kind != SCORE_NONE) {
        settings.better = score_better(metric->score.kind);
        settings.source[SETTING_BETTER] = metric->score.place;
    }
    if (metric)
        settings_overlay(&settings, &metric->settings);
    overlay_matching(&settings, &policy->slices, slice);
    if (metric)
        overlay_matching(&settings, &metric->slices, slice);
    settings_overlay(&settings, &policy->flags);
    return settings;
}
