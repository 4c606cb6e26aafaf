/* The builder's work after the last row: noticing a total, finding the metrics, and filling
 * the tables. */
#include "read/builder/table_builder_private.h"

#include <stdlib.h>

enum { FEWEST_SUMMED = 4 };

/* A total printed to five digits is this near to the sum. */
static const double SUM_TOLERANCE = 1e-4;

/* Among real samples the sum passes the last value within a few rows, which ends the search. */
static bool ends_in_sum(const double *numbers, size_t count)
{
    double last = numbers[count - 1], sum = 0, margin = SUM_TOLERANCE * last;
    size_t summed = 0;
    for (size_t row = 0; row + 1 < count && sum <= last + margin; row++) {
        if (numbers[row] > 0) {
            sum += numbers[row];
            summed++;
        }
    }
    return summed >= FEWEST_SUMMED && fabs(sum - last) <= margin;
}

void builder_note_bare_sum(struct table_builder *builder, const char *path)
{
    const struct table *table = builder_table(builder);
    size_t rows = table->files[table->file_count - 1].rows;
    for (size_t i = 0; rows && !builder_split_column(builder) && i < builder->wanted.count; i++) {
        const struct column_builder *column = builder->wanted.items[i];
        const double *numbers = column->kept->numbers;
        if (numbers && ends_in_sum(numbers + table->row_count - rows, rows)) {
            builder_note(builder,
                         "the last '%s' of %s is the sum of those above; if that row is a total, "
                         "delete it",
                         column->field.name, path);
            return;
        }
    }
}

static bool looks_like_metric(const struct column_builder *column)
{
    if (column && column->discovery.undecided)
        return discovery_sees_metric(&column->discovery);
    return column && column->form.role == ROLE_METRIC;
}

static void pass_over(struct table_builder *builder, struct column_builder *column)
{
    const struct discovery *seen = &column->discovery;
    const char *name = column->field.name, *path = builder_table(builder)->files->path;
    if (seen->identifier)
        column->form.role = seen->numbers > seen->texts ? ROLE_IDENTIFIER : ROLE_NONE;
    else if (seen->numbers)
        builder_note(
            builder,
            "column '%s' of %s is not compared: it has %zu cells of text and %zu of numbers", name,
            path, seen->texts, seen->numbers);
    else if (!seen->texts && (column->kept[0].types | column->kept[1].types) & 1U << CELL_MISSING)
        builder_note(builder, "column '%s' of %s is not compared: it has no values", name, path);
    column->form.unit = NULL;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        free(column->kept[side].numbers);
        column->kept[side].numbers = NULL;
    }
}

static bool decide_role(struct table_builder *builder, struct column_builder *column,
                        const struct column_builder *namesake)
{
    const struct discovery *seen = &column->discovery;
    bool has_ids = seen->identifier && seen->numbers;
    if (column->field.keep & KEEP_NUMBERS) {
        column->form.role = seen->identifier ? ROLE_IDENTIFIER : ROLE_METRIC;
    } else if (!looks_like_metric(column) && (has_ids || !looks_like_metric(namesake))) {
        pass_over(builder, column);
    } else if (seen->first_fault) {
        *builder->error = *seen->first_fault;
        return builder->all.count > 1 &&
               error_append(builder->error, ", or name the columns to compare with --metric");
    } else if (has_ids) {
        return error_at(builder->error, (struct place){.file = builder_table(builder)->files->path},
                        "column '%s' has numbers among true and false; write it one way, or name "
                        "the columns to compare with --metric",
                        column->field.name);
    } else {
        column->form.role = ROLE_METRIC;
        column->field.keep |= KEEP_NUMBERS;
    }
    return true;
}

bool builder_find_metrics(struct table_builder *builder, const struct table_builder *other)
{
    for (size_t i = 0; i < builder->all.count; i++) {
        struct column_builder *column = builder->all.items[i];
        if (column->discovery.undecided &&
            !decide_role(builder, column,
                         other ? column_of(builder_find(other, column->field.name)) : NULL))
            return false;
    }
    return true;
}

static void copy_names(const struct table_builder *builder, struct table *table,
                       const struct names *from, struct names *to)
{
    for (size_t i = 0; i < from->count; i++)
        if (!row_filter_splits_by(&builder->filter, from->items[i]))
            names_add(to, arena_string(&table->arena, from->items[i]));
}

static void copy_defaults(const struct table_builder *builder, struct table *table)
{
    const struct table_defaults *defaults = &builder->defaults;
    if (defaults->identity && !row_filter_splits_by(&builder->filter, defaults->identity))
        table->defaults.identity = arena_string(&table->arena, defaults->identity);
    copy_names(builder, table, &defaults->slice_by, &table->defaults.slice_by);
    copy_names(builder, table, &defaults->pair_by, &table->defaults.pair_by);
    copy_names(builder, table, &defaults->cluster_by, &table->defaults.cluster_by);
}

bool builder_finish(struct table_builder *builder)
{
    for (size_t i = 0; i < builder->all.count; i++)
        if (!column_check_notations(builder->all.items[i], builder->cursors, builder->error))
            return false;
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        for (size_t i = 0; i < builder->all.count; i++)
            column_move(builder->all.items[i], &builder->cursors[side], builder->tables[side]);
        copy_defaults(builder, builder->tables[side]);
    }
    return row_filter_conclude(&builder->filter, builder->tables, builder->error);
}
