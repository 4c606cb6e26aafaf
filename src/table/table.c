#include "table/table.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/redaction/redactor.h"

size_t table_position(const struct table *table, const char *name)
{
    struct positions alike = name_index_find(&table->column_index, name);
    for (size_t i = 0; i < alike.count; i++)
        if (strcmp(table->columns[alike.items[i]]->name, name) == 0)
            return alike.items[i];
    for (size_t i = 0; i < alike.count; i++)
        if (name_same(table->columns[alike.items[i]]->name, name))
            return alike.items[i];
    return table->column_count;
}

struct column *table_find(const struct table *table, const char *name)
{
    size_t position = table_position(table, name);
    return position < table->column_count ? table->columns[position] : NULL;
}

struct column *table_add_column(struct table *table, const char *name)
{
    struct column *column = arena_array(&table->arena, 1, sizeof *column);
    column->name = arena_string(&table->arena, name);
    name_index_add(&table->column_index, name, table->column_count);
    *ARRAY_APPEND(table->columns, table->column_count) = column;
    return column;
}

void table_index_columns(struct table *table)
{
    multimap_release(&table->column_index);
    for (size_t i = 0; i < table->column_count; i++)
        name_index_add(&table->column_index, table->columns[i]->name, i);
}

void table_add_file(struct table *table, const char *path, const char *format)
{
    *ARRAY_APPEND(table->files, table->file_count) = (struct table_file){
        .path = arena_string(&table->arena, path), .format = arena_string(&table->arena, format)};
}

/* Whether the row's line continues the span. The span's second row sets its stride. */
static bool extend_span(struct table_span *span, size_t row, size_t line)
{
    size_t offset = row - span->first_row;
    if (offset == 1 && line >= span->line && line - span->line <= UINT32_MAX)
        span->stride = (uint32_t)(line - span->line);
    return line == span->line + offset * span->stride;
}

void table_count_row(struct table *table, size_t line)
{
    uint32_t file = (uint32_t)table->file_count - 1;
    struct table_span *last = table->span_count ? &table->spans[table->span_count - 1] : NULL;
    if (!last || last->file != file || !extend_span(last, table->row_count, line))
        *ARRAY_APPEND(table->spans, table->span_count) = (struct table_span){
            .line = line, .first_row = (uint32_t)table->row_count, .file = file};
    table->files[file].rows++;
    table->row_count++;
}

struct place table_place(const struct table *table, size_t row)
{
    size_t low = 0, high = table->span_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (table->spans[middle].first_row <= row)
            low = middle;
        else
            high = middle;
    }
    const struct table_span *span = &table->spans[low];
    return (struct place){.file = table->files[span->file].path,
                          .line = span->line + (row - span->first_row) * span->stride};
}

const char *table_label(const struct column *column, size_t row)
{
    uint32_t code = column->labels[row];
    return code == NO_CODE ? NULL : column->texts.entries[code].text;
}

void table_note(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    names_add(&table->notes, arena_vprintf(&table->arena, format, arguments));
    va_end(arguments);
}

void table_omit(struct table *table, const char *metric, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *ARRAY_APPEND(table->omissions, table->omission_count) =
        (struct omission){.metric = metric ? arena_string(&table->arena, metric) : NULL,
                          .message = arena_vprintf(&table->arena, format, arguments)};
    va_end(arguments);
}

void table_learn_secrets(const struct table *table, struct redactor *redactor)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        redactor_learn(redactor, (struct keyed_text){span_of(column->name), NULL});
        for (size_t code = 0; code < column->texts.count; code++)
            redactor_learn(redactor, (struct keyed_text){span_of(column->texts.entries[code].text),
                                                         column->name});
    }
}

void table_release(struct table *table)
{
    if (table->glimpse)
        table_release(table->glimpse);
    for (size_t i = 0; i < table->column_count; i++) {
        free(table->columns[i]->numbers);
        free(table->columns[i]->labels);
        dictionary_release(&table->columns[i]->texts);
    }
    free(table->columns);
    multimap_release(&table->column_index);
    free(table->files);
    free(table->spans);
    free(table->omissions);
    names_release(&table->defaults.slice_by);
    names_release(&table->defaults.pair_by);
    names_release(&table->defaults.cluster_by);
    names_release(&table->notes);
    arena_release(&table->arena);
    *table = (struct table){0};
}
