#include "gate/grouping/grouping.h"

#include <stdlib.h>

#include "base/memory/memory.h"

/* More slices than this means that an id or a measurement was taken for a label. */
enum { MOST_SLICES = 1000000 };

const struct column *columns_find(const struct table *table, const char *name, unsigned keep)
{
    const struct column *column = table && name ? table_find(table, name) : NULL;
    return column && (keep == KEEP_NUMBERS ? !!column->numbers : !!column->labels) ? column : NULL;
}

const char *side_name(enum side_index side)
{
    return side == BASELINE ? "baseline" : "candidate";
}

const char *side_path(const struct table *table)
{
    return table->file_count ? table->files[0].path : "the input";
}

bool columns_suggest(const struct table *const tables[SIDE_COUNT], const char *wrong,
                     struct error *error)
{
    struct names names = {0};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; tables[side] && i < tables[side]->column_count; i++) {
            const char *name = tables[side]->columns[i]->name;
            if (side == BASELINE || !tables[BASELINE] || !table_find(tables[BASELINE], name))
                names_add(&names, name);
        }
    }
    error_suggest(error, wrong, "columns", names.items, names.count);
    names_release(&names);
    return false;
}

bool columns_require_labels(const struct table *const tables[SIDE_COUNT], const struct names *names,
                            const char *key, struct place place, struct error *error)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; tables[side] && i < names->count; i++) {
            const struct column *column = table_find(tables[side], names->items[i]);
            if (column && column->labels)
                continue;
            error_format(error, place, "%s needs the column '%s', which %s lacks", key,
                         names->items[i], side_path(tables[side]));
            if (!place.file)
                return error_append(error, "; give both sides in the same format");
            const struct table *const lacking[SIDE_COUNT] = {tables[side]};
            return column ? false : columns_suggest(lacking, names->items[i], error);
        }
    }
    return true;
}

static bool has_defaults(const struct table_defaults *defaults)
{
    return defaults->identity || defaults->slice_by.count || defaults->pair_by.count ||
           defaults->cluster_by.count;
}

static bool same_columns(const struct names *left, const struct names *right)
{
    for (size_t i = 0; i < left->count; i++)
        if (!names_contain(right, left->items[i]))
            return false;
    return left->count == right->count;
}

static void name_slices(struct slicing *slicing, struct arena *arena)
{
    size_t width = slicing->columns.count;
    /* The address tells slicings apart, and an empty array could share the next one's. */
    const char **columns = width ? arena_array(arena, width, sizeof *columns) : NULL;
    for (size_t i = 0; i < width; i++)
        columns[i] = arena_string(arena, slicing->columns.items[i]);
    slicing->slice_count = width ? slicing->keys.count : 1;
    slicing->slices = memory_array(slicing->slice_count, sizeof *slicing->slices);
    for (uint32_t key = 0; key < slicing->slice_count; key++) {
        const char **values = arena_array(arena, width, sizeof *values);
        for (size_t i = 0; i < width; i++)
            values[i] = arena_string(arena, group_index_label(&slicing->keys, key, i));
        slicing->slices[key] = (struct slice){columns, values, width};
    }
}

/* Every slicing includes the identity column, so that different benchmarks are never pooled. */
static bool add_slicing(struct grouping *grouping, const struct key_columns *wanted,
                        struct arena *arena, struct error *error)
{
    struct slicing *slicing = ARRAY_APPEND(grouping->slicings, grouping->slicing_count);
    const char *identity = grouping->defaults->identity;
    if (identity && !names_contain(&wanted->names, identity))
        names_add(&slicing->columns, identity);
    for (size_t i = 0; i < wanted->names.count; i++)
        names_add(&slicing->columns, wanted->names.items[i]);
    for (const struct slicing *other = grouping->slicings; other < slicing; other++) {
        if (same_columns(&other->columns, &slicing->columns)) {
            names_release(&slicing->columns);
            grouping->slicing_count--;
            return true;
        }
    }
    if (!columns_require_labels(grouping->tables, &slicing->columns, "slice_by", wanted->place,
                                error))
        return false;
    group_index_make(&slicing->keys, grouping->tables, &slicing->columns);
    if (slicing->keys.count > MOST_SLICES)
        return error_at(error, wanted->place,
                        "slicing by '%s' gives %zu slices, and the limit is %d; slice by a column "
                        "with fewer values, or use pair_by for an id",
                        slicing->columns.items[slicing->columns.count - 1], slicing->keys.count,
                        MOST_SLICES);
    slicing->gated = true;
    name_slices(slicing, arena);
    return true;
}

static bool keeps_default_slice(const struct policy *policy, const struct table_defaults *defaults,
                                const char *column)
{
    return !policy->slice_by_source.file || (policy->slicing_count && defaults->firm_slice &&
                                             name_same(defaults->firm_slice, column));
}

static bool add_slicings(struct grouping *grouping, const struct policy *policy,
                         struct arena *arena, struct error *error)
{
    const struct table_defaults *defaults = grouping->defaults;
    struct slicing *all = ARRAY_APPEND(grouping->slicings, grouping->slicing_count);
    all->gated = policy->overall_source.file ? policy->overall : !defaults->identity;
    name_slices(all, arena);
    if (defaults->identity && !add_slicing(grouping, &(struct key_columns){0}, arena, error))
        return false;
    for (size_t i = 0; i < policy->slicing_count; i++)
        if (!add_slicing(grouping, &policy->slicings[i], arena, error))
            return false;
    for (size_t i = 0; i < defaults->slice_by.count; i++) {
        struct key_columns one = {.names = {&defaults->slice_by.items[i], 1}};
        if (!keeps_default_slice(policy, defaults, *one.names.items))
            continue;
        if (!add_slicing(grouping, &one, arena, error))
            return false;
        struct slicing *added = &grouping->slicings[grouping->slicing_count - 1];
        added->of_variants =
            added->columns.count == 2 && (!defaults->pair_by.count || defaults->cluster_by.count);
    }
    if (grouping->slicing_count == 1 && !grouping->slicings[0].gated)
        return error_at(error, policy->overall_source,
                        "with 'overall: false' and no slices nothing is checked; add slice_by");
    return true;
}

static bool make_keys(struct grouping *grouping, struct group_index *keys,
                      struct key_columns wanted, const char *key, struct error *error)
{
    if (!columns_require_labels(grouping->tables, &wanted.names, key, wanted.place, error))
        return false;
    group_index_make(keys, grouping->tables, &wanted.names);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; grouping->tables[side] && i < keys->count * keys->column_count; i++) {
            const struct column *column = keys->sides[side].columns[i % keys->column_count];
            uint32_t row = keys->sides[side].first_row[i / keys->column_count];
            if (row != NO_ROW && !table_label(column, row))
                return error_at(error, table_place(grouping->tables[side], row),
                                "this row has no '%s', which %s needs; fill it in or drop the row",
                                column->name, key);
        }
    }
    return true;
}

/* Whether the rows of some group of `inner` lie in several of `outer`. */
static bool crosses(const struct grouping *grouping, const struct group_index *inner,
                    const struct group_index *outer)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        for (size_t row = 0; grouping->tables[side] && row < grouping->tables[side]->row_count;
             row++) {
            size_t first = inner->sides[side].first_row[group_index_of_row(inner, side, row)];
            if (group_index_of_row(outer, side, row) != group_index_of_row(outer, side, first))
                return true;
        }
    }
    return false;
}

bool grouping_make(struct grouping *grouping, const struct policy *policy,
                   const struct table *const tables[SIDE_COUNT], struct arena *arena,
                   struct error *error)
{
    *grouping = (struct grouping){.tables = {tables[BASELINE], tables[CANDIDATE]},
                                  .defaults = &tables[CANDIDATE]->defaults};
    if (tables[BASELINE] && !has_defaults(grouping->defaults))
        grouping->defaults = &tables[BASELINE]->defaults;
    grouping->pair_by =
        policy->pair_by.place.file ? &policy->pair_by.names : &grouping->defaults->pair_by;
    grouping->cluster_by =
        policy->cluster_by.place.file ? &policy->cluster_by.names : &grouping->defaults->cluster_by;
    grouping->paired = grouping->pair_by->count;
    grouping->clustered = grouping->cluster_by->count;
    struct key_columns pair_by = {*grouping->pair_by, policy->pair_by.place};
    struct key_columns cluster_by = {*grouping->cluster_by, policy->cluster_by.place};
    if (!add_slicings(grouping, policy, arena, error) ||
        (grouping->paired && !make_keys(grouping, &grouping->ids, pair_by, "pair_by", error)) ||
        (grouping->clustered &&
         !make_keys(grouping, &grouping->clusters, cluster_by, "cluster_by", error)))
        return false;
    if (!grouping->paired || !grouping->clustered)
        return true;
    grouping->crossed = crosses(grouping, &grouping->ids, &grouping->clusters);
    grouping->pairs_runs = !grouping->crossed && !policy->pair_by.place.file &&
                           !crosses(grouping, &grouping->clusters, &grouping->ids);
    return true;
}

static uint32_t *number_side(const struct grouping *grouping, enum side_index side)
{
    const struct table *table = grouping->tables[side];
    const char *name = grouping->defaults->identity;
    const struct column *identity = name ? table_find(table, name) : NULL;
    uint32_t *positions = memory_array(table->row_count, sizeof *positions), *lengths = NULL;
    struct dictionary runs = {0};
    size_t run_count = 0, row = 0;
    for (uint32_t file = 0; file < table->file_count; file++) {
        for (size_t end = row + table->files[file].rows; row < end; row++) {
            uint32_t run[] = {
                file, identity ? identity->labels[row] : 0,
                grouping->clustered ? group_index_of_row(&grouping->clusters, side, row) : 0};
            uint32_t code = dictionary_add(&runs, run, sizeof run);
            if (code >= run_count)
                (void)ARRAY_APPEND(lengths, run_count);
            positions[row] = lengths[code]++;
        }
    }
    dictionary_release(&runs);
    free(lengths);
    return positions;
}

void grouping_number_runs(struct grouping *grouping)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (grouping->tables[side] && !grouping->positions[side])
            grouping->positions[side] = number_side(grouping, side);
}

const char *grouping_unit_name(const struct grouping *grouping)
{
    if (grouping->clustered)
        return "cluster";
    if (grouping->paired)
        return grouping->tables[BASELINE] ? "pair" : "case";
    return "value";
}

void grouping_release(struct grouping *grouping)
{
    for (size_t i = 0; i < grouping->slicing_count; i++) {
        names_release(&grouping->slicings[i].columns);
        group_index_release(&grouping->slicings[i].keys);
        free(grouping->slicings[i].slices);
    }
    free(grouping->slicings);
    group_index_release(&grouping->ids);
    group_index_release(&grouping->clusters);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free(grouping->positions[side]);
    *grouping = (struct grouping){0};
}
