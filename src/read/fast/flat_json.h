/* Takes 2 x 1M JSON lines from 0.42 CPU seconds, with the scanner alone, to 0.27. It reads lines
 * that a program wrote: flat objects that differ only in their values, each a number or a string
 * without escapes. The text between the values is compared with a model line, not parsed. */
#ifndef STOCHGATE_READ_FAST_FLAT_JSON_H
#define STOCHGATE_READ_FAST_FLAT_JSON_H

#include "read/fast/plain_rows.h"

/* The search for a repeated key takes quadratic time, and a longer line would gain little. */
enum { MOST_FLAT_VALUES = 128 };

/* Zero it but for `rows.builder`. */
struct flat_json {
    struct plain_rows rows;
    struct flat_part {
        struct fixed_text fixed; /* with any quotes around the values */
        bool before_string;
    } parts[MOST_FLAT_VALUES + 1]; /* before each value, and after the last */
    struct field *fields[MOST_FLAT_VALUES];
    struct span cells[MOST_FLAT_VALUES];
    size_t width;
    struct buffer model;
};

/* Takes the lines off the text window that are like `model`, which is the line before them and
 * has been read as a row. It may take none. */
void flat_json_take(struct flat_json *flat, struct span model, struct text_window *window);

void flat_json_release(struct flat_json *flat);

#endif
