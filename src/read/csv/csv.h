/* Records of delimited text, as in RFC 4180: quotes, doubled quotes and line ends inside quotes.
 * Blanks around a cell are dropped, and a quote that does not start a cell is text.
 *
 *     struct csv csv = {.delimiter = ','};
 *     while (csv_next(&csv, window, error))
 *         use csv.cells[0] to csv.cells[csv.count - 1], which start on csv.line;
 *     bool sound = !csv.failed;
 *     csv_release(&csv);
 */
#ifndef STOCHGATE_READ_CSV_CSV_H
#define STOCHGATE_READ_CSV_CSV_H

#include "read/stream/text_window.h"

struct csv {
    char delimiter;    /* a space stands for a run of blanks */
    bool wide_gaps;    /* with a space: one space alone is text */
    bool has_comments; /* a line that starts with # is a record of no cells */
    size_t width;      /* if set, #x starts a row and no comment on a line of this many cells */

    struct span *cells; /* hold until the next call */
    size_t count, line;
    size_t comments; /* passed over so far */
    bool failed;

    size_t capacity;
    struct buffer unquoted; /* if it is empty, every cell is in the text window */
};

/* Takes the next record that has any text in it. False at the end, or with `failed` set. */
bool csv_next(struct csv *csv, struct text_window *window, struct error *error);

enum csv_outcome { CSV_RECORD, CSV_UNCLOSED, CSV_TEXT_AFTER_QUOTE, CSV_TOO_WIDE };

struct csv_extent {
    enum csv_outcome outcome;
    size_t size;  /* of the record with its line end, or up to the fault */
    size_t lines; /* line ends within `size` */
};

/* Splits the record that starts `text`, which must run to the end of a text window. For a look
 * at the head of a file. */
struct csv_extent csv_split(struct csv *csv, const char *text);

/* The number of cells that are not empty. */
size_t csv_filled(const struct csv *csv);

void csv_release(struct csv *csv);

#endif
