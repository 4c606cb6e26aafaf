/* An update under --where replaces only the rows that it chooses, and keeps the old baseline's
 * others beside the new samples. */
#include "baseline/record.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/unit.h"

/* Whether a row is chosen depends on its labels in `columns` alone. The caller frees the list. */
static uint32_t *list_unchosen(const struct partial_update *update, size_t *count)
{
    const struct table *const tables[] = {update->old, update->chosen};
    uint32_t *rows = memory_array(update->old->row_count, sizeof *rows);
    struct group_index keys;
    group_index_make(&keys, tables, &update->columns);
    for (uint32_t row = 0; row < update->old->row_count; row++)
        if (!update->chosen ||
            !group_index_present(&keys, CANDIDATE, group_index_of_row(&keys, BASELINE, row)))
            rows[(*count)++] = row;
    group_index_release(&keys);
    return rows;
}

static const char *copy(struct table *table, const char *text)
{
    return text ? arena_string(&table->arena, text) : NULL;
}

/* The column of the new samples that takes an old one's rows. It is added if need be. */
static struct column *find_heir(struct table *table, const struct column *old, bool summary)
{
    struct column *column = table_find(table, old->name);
    if (!column) {
        column = table_add_column(table, old->name);
        *column = (struct column){.name = column->name,
                                  .types = 1U << CELL_ABSENT,
                                  .role = old->role,
                                  .better = old->better,
                                  .exactness = old->exactness,
                                  .unit = copy(table, old->unit)};
    }
    if (!column->count_column && !summary) {
        column->count_column = copy(table, old->count_column);
        column->sd_column = copy(table, old->sd_column);
    }
    column->types |= old->types;
    return column;
}

/* Makes room for `added` rows that are not about the column. `old` says what else it must hold. */
static void extend(struct column *column, const struct column *old, size_t count, size_t added)
{
    if (column->numbers || (old && old->numbers)) {
        size_t row = column->numbers ? count : 0;
        column->numbers = memory_resize(column->numbers, count + added, sizeof *column->numbers);
        for (; row < count + added; row++)
            column->numbers[row] = table_not_applicable();
    }
    if (column->labels || (old && old->labels)) {
        size_t row = column->labels ? count : 0;
        column->labels = memory_resize(column->labels, count + added, sizeof *column->labels);
        for (; row < count + added; row++)
            column->labels[row] = NO_CODE;
    }
}

static bool copy_cells(struct column *column, size_t first, const struct column *old,
                       struct rows rows, struct error *error)
{
    double factor = 1;
    if (old->numbers && old->unit && column->unit && !unit_factor(old->unit, column->unit, &factor))
        return error_set(error, "'%s' is in %s here but in %s in the rows that the baseline keeps",
                         column->name, column->unit, old->unit);
    for (size_t i = 0; i < rows.count; i++) {
        const char *label = old->labels ? table_label(old, rows.list[i]) : NULL;
        double number = old->numbers ? old->numbers[rows.list[i]] : NAN;
        if (old->numbers)
            column->numbers[first + i] = isnan(number) ? number : number * factor;
        if (label)
            column->labels[first + i] = dictionary_add(&column->texts, label, strlen(label));
    }
    return true;
}

/* Each old file stays a file, since a warm-up starts with each. */
static void count_rows(struct table *table, const struct table *old, struct rows rows)
{
    for (size_t file = 0, end = 0, i = 0; file < old->file_count; file++) {
        end += old->files[file].rows;
        if (i < rows.count && rows.list[i] < end)
            table_add_file(table, old->files[file].path, old->files[file].format);
        for (; i < rows.count && rows.list[i] < end; i++)
            table_count_row(table, 0);
    }
}

static bool append_rows(struct table *table, const struct table *old, struct rows rows,
                        struct error *error)
{
    size_t first = table->row_count;
    /* The column that marks a summary's metrics has no types, and was in no sample. */
    for (size_t i = 0; i < old->column_count; i++)
        if (old->columns[i]->types)
            find_heir(table, old->columns[i], old->recording->summary);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *from = table_find(old, table->columns[i]->name);
        extend(table->columns[i], from, first, rows.count);
        if (from && !copy_cells(table->columns[i], first, from, rows, error))
            return false;
    }
    count_rows(table, old, rows);
    for (size_t i = 0; i < old->omission_count; i++)
        table_omit(table, old->omissions[i].metric, "%s", old->omissions[i].message);
    return true;
}

bool baseline_keep_unchosen(struct new_baseline *stored, struct table *samples,
                            const struct partial_update *update, struct error *error)
{
    const struct recording *old = update->old->recording;
    uint32_t *rows = list_unchosen(update, &stored->kept_count);
    bool fits =
        !stored->kept_count ||
        ((!old->summary || stored->recording.summary ||
          error_at(error, (struct place){.file = old->path},
                   "the rows that --where leaves here are a summary; add --summary")) &&
         append_rows(samples, update->old, (struct rows){rows, stored->kept_count}, error) &&
         baseline_inherit_dependencies(stored, old, error));
    free(rows);
    return fits;
}
