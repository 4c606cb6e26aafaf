/* Takes 2 x 2M CSV rows from 0.51 to 0.43 CPU seconds. It finds the delimiters of a line that has
 * no quotes many bytes at a time. */
#ifndef STOCHGATE_READ_FAST_SPLIT_LINE_H
#define STOCHGATE_READ_FAST_SPLIT_LINE_H

#include "read/fast/word.h"
#include "read/stream/text_window.h"

/* One bit for each of WINDOW_PADDING bytes, the first lowest. */
struct byte_masks {
    uint32_t delimiters;
    uint32_t stops;  /* line ends, quotes and NULs */
    uint32_t blanks; /* and other control characters */
};

static inline struct byte_masks byte_masks_at(const char *text, char delimiter)
{
    struct byte_masks masks = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < WINDOW_PADDING; at += LANES) {
        lanes bytes = lanes_load(text + at);
        masks.delimiters |= lanes_equal(bytes, delimiter) << at;
        masks.stops |=
            (lanes_equal(bytes, '\n') | lanes_equal(bytes, '"') | lanes_equal(bytes, '\0')) << at;
        masks.blanks |= lanes_up_to(bytes, ' ') << at;
    }
    return masks;
}

/* Splits a line of a text window into `*count` trimmed cells, and gives its size. Gives 0 for a
 * line that has a quote, no line end, an empty first cell, or too many cells for `capacity`. */
static inline size_t split_line(const char *line, char delimiter, struct span *cells,
                                size_t capacity, size_t *count)
{
    const char *start = line;
    struct span *cell = cells;
    uint32_t blanks = 0;
    for (const char *at = line; cells + capacity - cell > WINDOW_PADDING; at += WINDOW_PADDING) {
        struct byte_masks masks = byte_masks_at(at, delimiter);
        uint32_t within = (masks.stops & -masks.stops) - 1;
        blanks |= masks.blanks & ~masks.delimiters & within;
        for (uint32_t left = masks.delimiters & within; left; left &= left - 1) {
            const char *end = at + __builtin_ctz(left);
            *cell++ = span_between(start, end);
            start = end + 1;
        }
        if (masks.stops) {
            const char *end = at + __builtin_ctz(masks.stops);
            *cell++ = span_between(start, end);
            *count = (size_t)(cell - cells);
            for (size_t i = 0; blanks && i < *count; i++)
                cells[i] = span_trim(cells[i]);
            return *end == '\n' && cells->length ? (size_t)(end + 1 - line) : 0;
        }
    }
    return 0;
}

#endif
