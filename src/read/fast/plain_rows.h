/* The fast path past builder_row(), for a stretch of lines that each add nothing but plain numbers
 * and known labels. Close it before anything else uses the builder.
 *
 *     if (!plain_rows_row(&shortcut, cells, line)) {
 *         plain_rows_close(&shortcut);
 *         put the cells, and call builder_row();
 *         if (plain_rows_is_due(&shortcut))
 *             plain_rows_open(&shortcut, fields, width, line + 1);
 *     }
 */
#ifndef STOCHGATE_READ_FAST_PLAIN_ROWS_H
#define STOCHGATE_READ_FAST_PLAIN_ROWS_H

#include "read/builder/table_builder.h"
#include "read/fast/digits.h"
#include "read/fast/label_cache.h"
#include "read/stream/text_window.h"

struct plain_rows_step {
    size_t cell;
    struct field *field;
    double *numbers; /* from the stretch's first row on; NULL for a label */
    uint32_t *labels;
    struct label_cache *cache;
};

/* Closed when all but `builder` is zero. */
struct plain_rows {
    struct table_builder *builder;
    struct plain_rows_step *steps;
    size_t step_count, step_capacity;
    size_t first_line, taken, room;
    size_t pause, wait; /* rows between attempts, and until the next */
};

/* Call it once for each row that went the long way. After short stretches it says no for a while,
 * so that a file which the shortcut does not suit pays little for it. */
bool plain_rows_is_due(struct plain_rows *shortcut);

/* For rows from `line` on whose cells belong to `fields`, among which none is twice. The last row
 * must have had the same. It stays closed if such rows need more than it does. */
void plain_rows_open(struct plain_rows *shortcut, struct field *const *fields, size_t width,
                     size_t line);

/* Counts the rows taken. */
void plain_rows_close(struct plain_rows *shortcut);

/* Closes it too. */
void plain_rows_release(struct plain_rows *shortcut);

/* Takes the lines that are just a number off the text window, as rows of this one field. */
void plain_rows_take_list(struct plain_rows *shortcut, struct field *field,
                          struct text_window *window);

static inline bool plain_rows_store(const struct plain_rows_step *step, struct span cell,
                                    size_t row)
{
    if (!cell.length)
        return false;
    if (step->numbers)
        return digits_scan(cell, &step->numbers[row]) == cell.length;
    uint32_t code = label_cache_find(step->cache, &step->field->kept->texts, cell);
    step->labels[row] = code;
    return code != NO_CODE;
}

/* Stores the row, whose cells are in a text window, or else does nothing. */
static inline bool plain_rows_row(struct plain_rows *shortcut, const struct span *cells,
                                  size_t line)
{
    size_t row = shortcut->taken;
    if (row == shortcut->room || line != shortcut->first_line + row)
        return false;
    const struct plain_rows_step *step = shortcut->steps;
    for (size_t left = shortcut->step_count; left; left--, step++)
        if (!plain_rows_store(step, cells[step->cell], row))
            return false;
    shortcut->taken = row + 1;
    return true;
}

#endif
