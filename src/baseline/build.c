#include "baseline/build.h"

#include <stdlib.h>

#include "baseline/checks.h"
#include "baseline/file_format.h"
#include "read/builder/find_metrics.h"

/* A label with fewer rows for each value would turn a summary back into the samples. */
enum { ROWS_OF_A_GROUP = 10 };

static unsigned requested_keep(const struct record *record, const struct column *column)
{
    unsigned keep = 0;
    for (size_t i = 0; i < record->request->column_count; i++)
        if (table_find(record->table, record->request->columns[i].name) == column)
            keep |= record->request->columns[i].keep;
    return keep;
}

static bool is_in_design(const struct table_defaults *defaults, const char *name)
{
    return (defaults->identity && name_same(defaults->identity, name)) ||
           names_contain(&defaults->slice_by, name) || names_contain(&defaults->pair_by, name) ||
           names_contain(&defaults->cluster_by, name);
}

/* A format may keep more labels than its design names, to match them against the other side's. */
static bool is_kept_by_format(const struct record *record, const struct column *column)
{
    const struct table *table = record->table;
    return !record->recording.summary ||
           (!names_contain(&table->defaults.pair_by, column->name) &&
            column->texts.count <= 1 + table->row_count / ROWS_OF_A_GROUP);
}

static bool is_implied(const struct table *table, const struct column *column)
{
    if (!column->labels || strcmp(column->name, "file") != 0)
        return false;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *label = table_label(column, row);
        if (!label || !strstr(table_place(table, row).file, label))
            return false;
    }
    return true;
}

/* Where metrics were named, nothing looked for a plain table's own. */
static enum column_role likely_role(const struct column *column)
{
    bool numbers = column->types >> CELL_NUMBER & 1, booleans = column->types >> CELL_BOOLEAN & 1;
    if (!column->numbers && (column->types >> CELL_TEXT & 1 || !(numbers || booleans)))
        return ROLE_NONE;
    return numbers && name_is_identifier(column->name) ? ROLE_IDENTIFIER : ROLE_METRIC;
}

static bool has_roles(const struct record *record)
{
    for (size_t i = 0; i < record->table->column_count; i++)
        if (record->table->columns[i]->role == ROLE_METRIC)
            return true;
    return record->request->discover;
}

static struct record_column choose(const struct record *record, const struct column *column)
{
    unsigned keep = requested_keep(record, column);
    if (is_in_design(&record->defaults, column->name) || is_kept_by_format(record, column))
        keep |= KEEP_LABELS;
    if (column->role == ROLE_SUCCESS || (column->role == ROLE_METRIC && record->request->discover))
        keep |= KEEP_NUMBERS;
    keep &= (column->numbers ? KEEP_NUMBERS : 0U) | (column->labels ? KEEP_LABELS : 0U);
    return (struct record_column){.column = column,
                                  .keep = keep,
                                  .role = column->role,
                                  .implied = keep && is_implied(record->table, column)};
}

static void keep_companion(struct record *record, const char *name)
{
    const struct column *companion = name ? table_find(record->table, name) : NULL;
    for (size_t i = 0; companion && companion->numbers && i < record->table->column_count; i++)
        if (record->columns[i].column == companion)
            record->columns[i].keep |= KEEP_NUMBERS;
}

static void choose_columns(struct record *record)
{
    const struct table *table = record->table;
    bool roles_known = has_roles(record);
    record->columns = arena_array(&record->arena, table->column_count, sizeof *record->columns);
    for (size_t i = 0; i < table->column_count; i++) {
        record->columns[i] = choose(record, table->columns[i]);
        if (!roles_known && table->columns[i]->role == ROLE_NONE)
            record->columns[i].role = likely_role(table->columns[i]);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        if (record->columns[i].keep & KEEP_NUMBERS) {
            keep_companion(record, table->columns[i]->count_column);
            keep_companion(record, table->columns[i]->sd_column);
        }
    }
}

static bool holds_summaries(const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i]->numbers && table->columns[i]->count_column)
            return true;
    return false;
}

/* A summary that its own policy could not gate against is refused now, not at the next run. */
static bool check_summary(struct record *record, const struct policy *policy, struct error *error)
{
    struct plan plan = {.policy = policy};
    struct result scratch = {0};
    bool fits =
        gate_plan(&plan, (struct gate_sides){record->table, record->table}, &scratch, error) &&
        recorded_summary_fits(&plan, "drop --summary", error);
    plan_release(&plan);
    result_release(&scratch);
    record->defaults.pair_by = (struct names){0};
    return fits;
}

static bool check_size(const struct record *record, struct error *error)
{
    size_t width = 0, rows = record->table->row_count;
    for (size_t i = 0; i < record->table->column_count; i++)
        width += record->columns[i].keep != 0;
    if (rows > STORED_MOST_COUNTED)
        return error_set(error, "a baseline holds at most %d rows; keep the samples themselves",
                         STORED_MOST_COUNTED);
    size_t cells = (width ? width : 1) * (record->recording.summary ? record->group_count : rows);
    return cells <= STORED_MOST_CELLS ||
           error_set(error,
                     "these samples come to %zu cells, and a baseline holds at most %d; record "
                     "fewer metrics or a --summary, or keep the samples themselves",
                     cells, STORED_MOST_CELLS);
}

bool record_prepare(struct record *record, const struct policy *policy, struct error *error)
{
    const struct table *table = record->table;
    record->recording.format = table->source_format ? table->source_format : table->files->format;
    record->recording.summary &= !holds_summaries(table);
    record->defaults = table->defaults;
    if (record->recording.summary && !check_summary(record, policy, error))
        return false;
    choose_columns(record);
    if (record->recording.summary)
        record_summarize(record);
    return check_size(record, error);
}

void record_release(struct record *record)
{
    arena_release(&record->arena);
}
