/* Takes 2 x 2M numbers from 0.28 to 0.13 CPU seconds. It stores rows without builder_row(), for a
 * stretch of lines that hold only plain numbers and labels seen before. Close it before anything
 * else uses the builder.
 *
 *     if (!plain_rows_row(&rows, cells, line)) {
 *         plain_rows_close(&rows);
 *         put the cells, and call builder_row();
 *         if (plain_rows_is_due(&rows))
 *             plain_rows_open(&rows, fields, width, line + 1);
 *     }
 */
#ifndef STOCHGATE_READ_FAST_PLAIN_ROWS_H
#define STOCHGATE_READ_FAST_PLAIN_ROWS_H

#include "read/builder/table_builder.h"
#include "read/fast/digits.h"
#include "read/fast/label_cache.h"
#include "read/stream/text_window.h"

/* What to do with one cell of each row. */
struct plain_rows_step {
    size_t cell;
    struct column_builder *column;
    double *numbers; /* from the stretch's first row on; NULL for a label */
    uint32_t *labels;
    const struct dictionary *texts;
    struct label_cache *cache;
};

/* Closed when all but `builder` is zero. */
struct plain_rows {
    struct table_builder *builder;
    struct plain_rows_step *steps;
    size_t step_count;
    size_t first_line, taken, room;
    size_t pause, wait; /* rows between attempts, and until the next */
};

/* Whether to try opening; ask once for each row that went through builder_row(). After short
 * stretches it says no for a while, so that a file which this does not suit pays little for it. */
bool plain_rows_is_due(struct plain_rows *rows);

/* Prepares for rows from `line` on whose cells go in `fields`, which are distinct and were those of
 * the last row too. It stays closed if such rows need any work that only builder_row() does. */
void plain_rows_open(struct plain_rows *rows, struct field *const *fields, size_t width,
                     size_t line);

/* Counts the rows taken. */
void plain_rows_close(struct plain_rows *rows);

/* Closes it too. */
void plain_rows_release(struct plain_rows *rows);

/* Takes the lines that are just a number off the text window, as rows of this one field. */
void plain_rows_take_list(struct plain_rows *rows, struct field *field, struct text_window *window);

static inline bool plain_rows_store(const struct plain_rows_step *step, struct span cell,
                                    size_t row)
{
    if (!cell.length)
        return false;
    if (step->numbers)
        return digits_scan(cell, &step->numbers[row]) == cell.length;
    uint32_t code = label_cache_find(step->cache, step->texts, cell);
    step->labels[row] = code;
    return code != NO_CODE;
}

/* Stores the row, whose cells are in a text window, or else does nothing. */
static inline bool plain_rows_row(struct plain_rows *rows, const struct span *cells, size_t line)
{
    size_t row = rows->taken;
    if (row == rows->room || line != rows->first_line + row)
        return false;
    const struct plain_rows_step *step = rows->steps;
    for (size_t left = rows->step_count; left; left--, step++)
        if (!plain_rows_store(step, cells[step->cell], row))
            return false;
    rows->taken = row + 1;
    return true;
}

#endif
