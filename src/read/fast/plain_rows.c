#include "read/fast/plain_rows.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/table_builder_private.h"

enum {
    SHORTEST_STRETCH = 4, /* fewer rows save less time than opening costs */
    LONGEST_PAUSE = 1024,
    ROWS_TO_SET_STRIDE = 3, /* after these the table expects one row a line */
};

bool plain_rows_is_due(struct plain_rows *rows)
{
    if (rows->wait) {
        rows->wait--;
        return false;
    }
    rows->wait = rows->pause;
    if (rows->pause < LONGEST_PAUSE)
        rows->pause = 2 * rows->pause + 1;
    return true;
}

/* Whether every row goes to the one table, and to nothing else. */
static bool only_stores(const struct table_builder *builder)
{
    return !builder->failed && !builder->tables[1] && !builder->filter.filter_count &&
           !builder->inner_key_count && !builder->file_field && !builder->glimpsed.count &&
           !builder_is_observed(builder);
}

static bool add_step(struct plain_rows *rows, struct column_builder *column, size_t cell)
{
    const struct field *field = &column->field;
    const struct column *kept = column->kept;
    size_t row = rows->builder->cursors->row;
    struct plain_rows_step step = {.cell = cell, .column = column, .texts = &kept->texts};
    if (kept->numbers && !(field->keep & KEEP_LABELS) && column->notations.has_bare_numbers &&
        field->mark != MARK_COMMA && column->scale == 1)
        step.numbers = kept->numbers + row;
    else if (field->keep == KEEP_LABELS && kept->texts.count && !kept->numbers &&
             !column->discovery.undecided)
        step.labels = kept->labels + row;
    else
        return false;
    if (step.labels && !column->label_cache)
        column->label_cache = arena_array(&rows->builder->arena, 1, sizeof *column->label_cache);
    step.cache = column->label_cache;
    rows->steps[rows->step_count++] = step;
    return true;
}

void plain_rows_open(struct plain_rows *rows, struct field *const *fields, size_t width,
                     size_t line)
{
    const struct table_builder *builder = rows->builder;
    if (!only_stores(builder))
        return;
    rows->steps = memory_resize(rows->steps, width, sizeof *rows->steps);
    size_t covered = rows->step_count = 0;
    for (size_t i = 0; i < width; i++) {
        if (!fields[i])
            return;
        struct column_builder *column = column_of(fields[i]);
        if (fields[i]->wanted)
            covered += column_is_skipped(column, 0) || add_step(rows, column, i);
    }
    rows->first_line = line;
    if (covered == builder->wanted.count)
        rows->room = builder->cursors->capacity - builder->cursors->row;
}

static void count_rows(struct table *table, size_t line, size_t count)
{
    size_t counted = 0;
    while (counted < count && counted < ROWS_TO_SET_STRIDE)
        table_count_row(table, line + counted++);
    table->row_count += count - counted;
    table->files[table->file_count - 1].rows += count - counted;
}

void plain_rows_close(struct plain_rows *rows)
{
    struct table_builder *builder = rows->builder;
    size_t count = rows->taken;
    rows->taken = rows->room = 0;
    if (!count)
        return;
    if (count >= SHORTEST_STRETCH)
        rows->pause = rows->wait = 0;
    count_rows(builder->tables[0], rows->first_line, count);
    builder->file.rows += count;
    builder->cursors->row += count;
    builder->cursors->cells_given += count * rows->step_count;
    builder->cursors->cells_stored += count * rows->step_count;
    for (size_t i = 0; i < rows->step_count; i++) {
        if (rows->steps[i].numbers) {
            rows->steps[i].column->discovery.numbers += count;
            rows->steps[i].column->kept->types |= 1U << CELL_NUMBER;
        }
    }
}

void plain_rows_release(struct plain_rows *rows)
{
    plain_rows_close(rows);
    free(rows->steps);
}

static size_t scan_number_lines(struct text_window *window, double *numbers, size_t most)
{
    struct span rest = window->unread;
    size_t count = 0;
    for (; count < most; count++) {
        size_t end = digits_scan(rest, &numbers[count]);
        if (!end)
            break;
        if (rest.text[end] != '\n' && (rest.text[end] != '\r' || rest.text[++end] != '\n'))
            break;
        rest = span_after(rest, end + 1);
    }
    window_take(window, window->unread.length - rest.length, count);
    return count;
}

void plain_rows_take_list(struct plain_rows *rows, struct field *field, struct text_window *window)
{
    plain_rows_open(rows, &field, 1, window->line);
    if (rows->room && rows->step_count && rows->steps->numbers)
        rows->taken = scan_number_lines(window, rows->steps->numbers, rows->room);
    plain_rows_close(rows);
}
