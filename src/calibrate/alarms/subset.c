#include "calibrate/alarms/subset.h"

#include <stdlib.h>

#include "base/memory/memory.h"

static void copy_column(struct table *subset, const struct column *column, struct rows rows)
{
    struct column *copy = table_add_column(subset, column->name);
    *copy = *column;
    if (column->numbers)
        copy->numbers = memory_array(rows.count, sizeof *copy->numbers);
    if (column->labels)
        copy->labels = memory_array(rows.count, sizeof *copy->labels);
    for (size_t i = 0; column->numbers && i < rows.count; i++)
        copy->numbers[i] = column->numbers[rows.list[i]];
    for (size_t i = 0; column->labels && i < rows.count; i++)
        copy->labels[i] = column->labels[rows.list[i]];
}

void subset_make(struct table *subset, const struct table *table, const uint8_t *marks,
                 unsigned bits)
{
    *subset = (struct table){.defaults = table->defaults};
    uint32_t *rows = memory_array(table->row_count, sizeof *rows), row = 0;
    for (size_t file = 0; file < table->file_count; file++) {
        table_add_file(subset, table->files[file].path, table->files[file].format);
        for (size_t end = row + table->files[file].rows; row < end; row++) {
            if (marks[row] & bits) {
                rows[subset->row_count] = row;
                table_count_row(subset, 0);
            }
        }
    }
    for (size_t i = 0; i < table->column_count; i++)
        copy_column(subset, table->columns[i], (struct rows){rows, subset->row_count});
    free(rows);
}

void subset_release(struct table *subset)
{
    for (size_t i = 0; i < subset->column_count; i++)
        subset->columns[i]->texts = (struct dictionary){0};
    subset->defaults = (struct table_defaults){0};
    table_release(subset);
}
