#include "gate/grouping/columns.h"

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
