#include "read/fast/plain_rows.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/table_builder_private.h"

enum {
    SHORTEST_STRETCH = 4, /* a shorter one does not repay the opening */
    LONGEST_PAUSE = 1024,
    ROWS_TO_SET_STRIDE = 3, /* after these the newest span has a stride of one */
};

bool plain_rows_is_due(struct plain_rows *shortcut)
{
    if (shortcut->wait) {
        shortcut->wait--;
        return false;
    }
    shortcut->wait = shortcut->pause;
    if (shortcut->pause < LONGEST_PAUSE)
        shortcut->pause = 2 * shortcut->pause + 1;
    return true;
}

/* Whether every row goes to the one table, and to nothing else. */
static bool only_stores(const struct table_builder *builder)
{
    return !builder->failed && !builder->tables[1] && !builder->filter.filter_count &&
           !builder->file_field && builder->observed_side == SIDE_COUNT;
}

static bool add_step(struct plain_rows *shortcut, struct field *field, size_t cell)
{
    const struct column *column = field->kept;
    size_t row = shortcut->builder->destinations->row;
    struct plain_rows_step step = {.cell = cell, .field = field, .cache = field->label_caches[0]};
    if (column->numbers && !(field->keep & KEEP_LABELS) && field->has_bare_numbers &&
        field->mark != MARK_COMMA && field->scale == 1)
        step.numbers = column->numbers + row;
    else if (field->keep == KEEP_LABELS && step.cache && !column->numbers && !field->on_trial)
        step.labels = column->labels + row;
    else
        return false;
    shortcut->steps[shortcut->step_count++] = step;
    return true;
}

void plain_rows_open(struct plain_rows *shortcut, struct field *const *fields, size_t width,
                     size_t line)
{
    const struct table_builder *builder = shortcut->builder;
    if (!only_stores(builder))
        return;
    if (shortcut->step_capacity < width) {
        shortcut->steps = memory_resize(shortcut->steps, width, sizeof *shortcut->steps);
        shortcut->step_capacity = width;
    }
    size_t covered = shortcut->step_count = 0;
    for (size_t i = 0; i < width; i++) {
        if (!fields[i])
            return;
        if (fields[i]->wanted)
            covered += field_is_settled(fields[i], 0) || add_step(shortcut, fields[i], i);
    }
    shortcut->first_line = line;
    if (covered == builder->wanted.count)
        shortcut->room = builder->destinations->capacity - builder->destinations->row;
}

static void count_rows(struct table *table, size_t line, size_t count)
{
    size_t counted = 0;
    while (counted < count && counted < ROWS_TO_SET_STRIDE)
        table_count_row(table, line + counted++);
    table->row_count += count - counted;
    table->files[table->file_count - 1].rows += count - counted;
}

void plain_rows_close(struct plain_rows *shortcut)
{
    struct table_builder *builder = shortcut->builder;
    size_t count = shortcut->taken;
    shortcut->taken = shortcut->room = 0;
    if (!count)
        return;
    if (count >= SHORTEST_STRETCH)
        shortcut->pause = shortcut->wait = 0;
    count_rows(builder->tables[0], shortcut->first_line, count);
    builder->file.rows += count;
    builder->destinations->row += count;
    builder->destinations->cells_given += count * shortcut->step_count;
    builder->destinations->cells_stored += count * shortcut->step_count;
    for (size_t i = 0; i < shortcut->step_count; i++) {
        if (shortcut->steps[i].numbers) {
            shortcut->steps[i].field->evidence.numbers += count;
            shortcut->steps[i].field->kept->types |= 1U << CELL_NUMBER;
        }
    }
}

void plain_rows_release(struct plain_rows *shortcut)
{
    plain_rows_close(shortcut);
    free(shortcut->steps);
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

void plain_rows_take_list(struct plain_rows *shortcut, struct field *field,
                          struct text_window *window)
{
    plain_rows_open(shortcut, &field, 1, window->line);
    if (shortcut->room && shortcut->step_count && shortcut->steps->numbers)
        shortcut->taken = scan_number_lines(window, shortcut->steps->numbers, shortcut->room);
    plain_rows_close(shortcut);
}
