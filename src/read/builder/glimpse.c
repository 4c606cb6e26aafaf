/* A look at the columns of a plain table that nobody asked for, so that the gate can tell when it
 * pools what they tell apart. It ends after the first rows, and costs a long file nothing. */
#include "read/builder/table_builder.h"
#include "read/builder/table_builder_private.h"

#include <stdlib.h>

#include "base/memory/memory.h"

/* Enough rows to know a list of benchmarks by, and longer names than any has. */
enum { GLIMPSE_ROWS = 4096, GLIMPSE_COLUMNS = 32, LONGEST_LABEL = 1000 };

void glimpse_watch(struct table_builder *builder, struct column_builder *column)
{
    struct field *field = &column->field;
    if (!builder->file.is_plain || builder_rows_kept(builder) || field->keep || field->selects)
        return;
    *ARRAY_APPEND(builder->glimpsed.items, builder->glimpsed.count) = column;
    column->only_glimpsed = !field->wanted;
    field->wanted = true;
}

static bool holds_text(struct field *field)
{
    return field->cell.type == CELL_TEXT &&
           cell_interpret(cell_span(&field->cell), field->mark).type == CELL_TEXT;
}

static void start_column(struct table_builder *builder, struct column_builder *column)
{
    for (size_t side = 0; side < SIDE_COUNT && builder->tables[side]; side++) {
        struct table *table = builder->tables[side];
        if (!table->glimpse)
            table->glimpse = arena_array(&table->arena, 1, sizeof *table->glimpse);
        column->glimpse[side] = table_add_column(table->glimpse, column->field.name);
        column->glimpse[side]->labels = memory_array(GLIMPSE_ROWS, sizeof(uint32_t));
    }
}

static void stop_watching(struct column_builder *column)
{
    column->field.wanted &= !column->only_glimpsed;
    column->only_glimpsed = false;
    field_put(&column->field, (struct cell){.type = CELL_ABSENT});
}

/* The first row decides which columns are worth a look. */
static void choose_columns(struct table_builder *builder)
{
    size_t kept = 0;
    for (size_t i = 0; i < builder->glimpsed.count; i++) {
        struct column_builder *column = builder->glimpsed.items[i];
        if (kept < GLIMPSE_COLUMNS && !column->field.keep &&
            (holds_text(&column->field) || name_is_run(column->field.name))) {
            start_column(builder, column);
            builder->glimpsed.items[kept++] = column;
        } else {
            stop_watching(column);
        }
    }
    builder->glimpsed.count = kept;
}

static void add_label(struct column *labels, size_t row, struct span text)
{
    if (text.length > LONGEST_LABEL) {
        free(labels->labels);
        labels->labels = NULL;
    }
    if (labels->labels)
        labels->labels[row] =
            text.length ? dictionary_add(&labels->texts, text.text, text.length) : NO_CODE;
}

void glimpse_row(struct table_builder *builder, size_t side)
{
    if (side < SIDE_COUNT && builder_rows_kept(builder) == 1)
        choose_columns(builder);
    struct table *glimpse = side < SIDE_COUNT ? builder->tables[side]->glimpse : NULL;
    bool adds = glimpse && glimpse->row_count < GLIMPSE_ROWS;
    bool ends = builder->cursors[0].row >= GLIMPSE_ROWS &&
                (!builder->tables[1] || builder->cursors[1].row >= GLIMPSE_ROWS);
    for (size_t i = 0; i < builder->glimpsed.count; i++) {
        struct column_builder *column = builder->glimpsed.items[i];
        if (adds)
            add_label(column->glimpse[side], glimpse->row_count, field_text(&column->field));
        field_put(&column->field, (struct cell){.type = CELL_ABSENT});
        if (ends)
            stop_watching(column);
    }
    if (adds)
        glimpse->row_count++;
    if (ends)
        builder->glimpsed.count = 0;
}
