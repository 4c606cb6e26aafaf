/* The fast path for JSON Lines that a program wrote: flat objects that differ only in their values,
 * each a number or a string without escapes. All between the values is compared, not parsed. */
#ifndef STOCHGATE_READ_FAST_FLAT_JSON_H
#define STOCHGATE_READ_FAST_FLAT_JSON_H

#include "read/fast/plain_rows.h"

/* A zeroed stencil, given `shortcut.builder`, fits no line. */
struct flat_json {
    struct plain_rows shortcut;
    struct gap *gaps; /* before each value, and after the last */
    struct field **fields;
    struct span *cells;
    size_t width;
    struct buffer model;
};

/* Takes the lines off the text window that are like `model`, which is the line before them and
 * has been read as a row. It may take none. */
void flat_json_take(struct flat_json *stencil, struct span model, struct text_window *window);

void flat_json_release(struct flat_json *stencil);

#endif
