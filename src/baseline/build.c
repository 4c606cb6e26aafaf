#include "baseline/record.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "baseline/file_format.h"
#include "read/builder/cell_text.h"
#include "stats/fast/radix_sort.h"

/* A summary keeps a label only if its values average this many rows; with fewer, the groups would
 * give away the samples. */
enum { ROWS_OF_A_GROUP = 10 };

/* What the request asks of each of the table's columns. The caller frees the list. */
static unsigned *requested_keeps(const struct new_baseline *stored)
{
    const struct table *table = stored->table;
    unsigned *keeps = memory_zeroed(table->column_count, sizeof *keeps);
    for (size_t i = 0; i < stored->request->column_count; i++) {
        size_t position = table_position(table, stored->request->columns[i].name);
        if (position < table->column_count)
            keeps[position] |= stored->request->columns[i].keep;
    }
    return keeps;
}

static bool is_in_defaults(const struct table_defaults *defaults, const char *name)
{
    return (defaults->identity && name_same(defaults->identity, name)) ||
           names_contain(&defaults->slice_by, name) || names_contain(&defaults->pair_by, name) ||
           names_contain(&defaults->cluster_by, name);
}

static bool holds_titles(const struct table *table, const struct column *column)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i]->titles == column)
            return true;
    return false;
}

/* A format may keep more labels than its defaults name, to match them against the other side's.
 * Titles are free text that nothing is matched by. */
static bool is_kept_by_format(const struct new_baseline *stored, const struct column *column)
{
    const struct table *table = stored->table;
    if (column->labels && holds_titles(table, column))
        return false;
    return !stored->recording.summary ||
           (!names_contain(&table->defaults.pair_by, column->name) &&
            column->texts.count <= 1 + table->row_count / ROWS_OF_A_GROUP);
}

/* Whether it is the column `file` that the reader made from the paths. */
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

/* The role that the reader would have given the column, had the policy named no metric. */
static enum column_role likely_role(const struct column *column)
{
    bool numbers = column->types >> CELL_NUMBER & 1, booleans = column->types >> CELL_BOOLEAN & 1;
    if (!column->numbers && (column->types >> CELL_TEXT & 1 || !(numbers || booleans)))
        return ROLE_NONE;
    return numbers && name_is_identifier(column->name) ? ROLE_IDENTIFIER : ROLE_METRIC;
}

static bool has_roles(const struct new_baseline *stored)
{
    for (size_t i = 0; i < stored->table->column_count; i++)
        if (stored->table->columns[i]->role == ROLE_METRIC)
            return true;
    return stored->request->discover;
}

static struct stored_column choose(const struct new_baseline *stored, const struct column *column,
                                   unsigned keep)
{
    if (is_in_defaults(&stored->defaults, column->name) || is_kept_by_format(stored, column))
        keep |= KEEP_LABELS;
    if (column->role == ROLE_SUCCESS || (column->role == ROLE_METRIC && stored->request->discover))
        keep |= KEEP_NUMBERS;
    keep &= (column->numbers ? KEEP_NUMBERS : 0U) | (column->labels ? KEEP_LABELS : 0U);
    return (struct stored_column){.column = column,
                                  .keep = keep,
                                  .role = column->role,
                                  .implied = keep && is_implied(stored->table, column)};
}

/* Keeps the column that holds a summarized metric's counts or sds. */
static void keep_companion(struct new_baseline *stored, const char *name)
{
    const struct table *table = stored->table;
    size_t position = name ? table_position(table, name) : table->column_count;
    if (position < table->column_count && table->columns[position]->numbers)
        stored->columns[position].keep |= KEEP_NUMBERS;
}

static void choose_columns(struct new_baseline *stored)
{
    const struct table *table = stored->table;
    bool roles_known = has_roles(stored);
    unsigned *keeps = requested_keeps(stored);
    stored->columns = arena_array(&stored->arena, table->column_count, sizeof *stored->columns);
    for (size_t i = 0; i < table->column_count; i++) {
        stored->columns[i] = choose(stored, table->columns[i], keeps[i]);
        if (!roles_known && table->columns[i]->role == ROLE_NONE)
            stored->columns[i].role = likely_role(table->columns[i]);
    }
    free(keeps);
    for (size_t i = 0; i < table->column_count; i++) {
        if (stored->columns[i].keep & KEEP_NUMBERS) {
            keep_companion(stored, table->columns[i]->count_column);
            keep_companion(stored, table->columns[i]->sd_column);
        }
    }
}

static struct aggregate aggregate_rows(struct stored_column *column, struct rows rows,
                                       double *values)
{
    struct aggregate aggregate = {0};
    for (size_t i = 0; i < rows.count; i++) {
        double value = column->column->numbers[rows_at(rows, i)];
        if (isnan(value))
            aggregate.missing += table_applies(value);
        else
            values[aggregate.count++] = value;
    }
    sort_values(values, aggregate.count);
    struct sample sample = sample_describe(values, aggregate.count);
    column->binary &= sample_is_binary(&sample);
    aggregate.mean = sample.mean;
    aggregate.sd = sample.sd;
    aggregate.least = sample_quantile(&sample, 0);
    aggregate.greatest = sample_quantile(&sample, 1);
    return aggregate;
}

static void add_group(struct new_baseline *stored, struct rows rows, size_t metric_count)
{
    struct stored_group *group = &stored->groups[stored->group_count++];
    double *values = memory_array(rows.count, sizeof *values);
    group->first_row = rows_at(rows, 0);
    group->aggregates = arena_array(&stored->arena, metric_count, sizeof *group->aggregates);
    for (size_t i = 0, at = 0; i < stored->table->column_count; i++)
        if (stored->columns[i].keep & KEEP_NUMBERS)
            group->aggregates[at++] = aggregate_rows(&stored->columns[i], rows, values);
    free(values);
}

static void add_labelled_groups(struct new_baseline *stored, const struct names *labels,
                                size_t metric_count)
{
    size_t count = stored->table->row_count;
    struct group_index keys;
    group_index_make(&keys, (const struct table *[]){stored->table, NULL}, labels);
    stored->groups = arena_array(&stored->arena, keys.count, sizeof *stored->groups);
    uint32_t *ordered = group_index_order_rows(&keys, BASELINE, (struct rows){NULL, count});
    for (struct rows left = {ordered, count}; left.count;)
        add_group(stored, group_index_take_group(&keys, BASELINE, &left), metric_count);
    free(ordered);
    group_index_release(&keys);
}

/* The groups cross every stored label, so any slice or cluster of those is a sum of whole ones. */
static void summarize(struct new_baseline *stored)
{
    struct names labels = {0};
    size_t metric_count = 0;
    for (size_t i = 0; i < stored->table->column_count; i++) {
        struct stored_column *column = &stored->columns[i];
        if (column->keep & KEEP_LABELS)
            names_add(&labels, column->column->name);
        column->binary = column->keep & KEEP_NUMBERS;
        metric_count += column->binary;
    }
    if (labels.count) {
        add_labelled_groups(stored, &labels, metric_count);
    } else {
        stored->groups = arena_array(&stored->arena, 1, sizeof *stored->groups);
        add_group(stored, (struct rows){NULL, stored->table->row_count}, metric_count);
    }
    names_release(&labels);
}

static bool holds_summaries(const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i]->numbers && table->columns[i]->count_column)
            return true;
    return false;
}

/* A summary that its own policy could not gate against is refused now, not at the next run. */
static bool check_summary(struct new_baseline *stored, const struct policy *policy,
                          struct error *error)
{
    struct plan plan = {.policy = policy};
    struct result scratch = {0};
    bool fits =
        gate_plan(&plan, (struct gate_sides){stored->table, stored->table}, &scratch, error) &&
        baseline_summary_fits(&plan, "drop --summary", error);
    plan_release(&plan);
    result_release(&scratch);
    stored->defaults.pair_by = (struct names){0};
    return fits;
}

static bool check_size(const struct new_baseline *stored, struct error *error)
{
    size_t width = stored->stored_count, rows = stored->table->row_count;
    if (rows > STORED_MOST_COUNTED)
        return error_set(error, "a baseline holds at most %d rows; keep the samples themselves",
                         STORED_MOST_COUNTED);
    size_t cells = (width ? width : 1) * (stored->recording.summary ? stored->group_count : rows);
    return cells <= STORED_MOST_CELLS ||
           error_set(error,
                     "these samples come to %zu cells, and a baseline holds at most %d; record "
                     "fewer metrics or a --summary, or keep the samples themselves",
                     cells, STORED_MOST_CELLS);
}

bool baseline_prepare(struct new_baseline *stored, const struct policy *policy, struct error *error)
{
    const struct table *table = stored->table;
    stored->recording.format = table->source_format ? table->source_format : table->files->format;
    stored->recording.summary &= !holds_summaries(table);
    stored->defaults = table->defaults;
    if (stored->recording.summary && !check_summary(stored, policy, error))
        return false;
    choose_columns(stored);
    for (size_t i = 0; i < table->column_count; i++)
        stored->stored_count += stored->columns[i].keep != 0;
    if (stored->recording.summary)
        summarize(stored);
    return check_size(stored, error);
}

/* Gives the dependency, which may be one that was there already, or NULL on an error. */
static struct dependency *add_dependency(struct new_baseline *stored, const char *path,
                                         struct error *error)
{
    struct recording *recording = &stored->recording;
    struct dependency added;
    if (!dependency_make(&added, path, recording->path, &stored->arena, error))
        return NULL;
    for (size_t i = 0; i < recording->dependency_count; i++)
        if (strcmp(recording->dependencies[i].path, added.path) == 0)
            return &recording->dependencies[i];
    *ARRAY_APPEND(recording->dependencies, recording->dependency_count) = added;
    return &recording->dependencies[recording->dependency_count - 1];
}

bool baseline_inherit_dependencies(struct new_baseline *stored, const struct recording *source,
                                   struct error *error)
{
    for (const struct recording *from = source; from; from = from->next) {
        for (size_t i = 0; i < from->dependency_count; i++) {
            const struct dependency *old = &from->dependencies[i];
            struct dependency *kept =
                add_dependency(stored, dependency_locate(old, from->path, &stored->arena), error);
            if (!kept)
                return error_append(error, "; %s depends on it", from->path);
            kept->sha256 = old->sha256;
        }
    }
    return true;
}

bool baseline_set_dependencies(struct new_baseline *stored, const struct names *named,
                               const struct recording *replaced, struct error *error)
{
    const struct recording *old = named->count ? NULL : replaced;
    size_t count = old ? old->dependency_count : named->count;
    for (size_t i = 0; i < count; i++) {
        const char *path = old ? dependency_locate(&old->dependencies[i], old->path, &stored->arena)
                               : named->items[i];
        if (!add_dependency(stored, path, error))
            return old && error_append(error, "; name the files anew with --depends, or remove "
                                              "the old baseline to depend on none");
    }
    return true;
}

void baseline_release(struct new_baseline *stored)
{
    free(stored->recording.dependencies);
    arena_release(&stored->arena);
}
