/* How a text table is laid out, judged from its first rows. */
#ifndef STOCHGATE_READ_CSV_LAYOUT_H
#define STOCHGATE_READ_CSV_LAYOUT_H

#include "read/csv/csv.h"

/* Enough to outvote any title, and few enough to cost a small file nothing. */
enum { LAYOUT_SAMPLE_ROWS = 200 };

/* As delimiters: one value a line, and whichever fits best. */
enum { NO_DELIMITER = '\n', ANY_DELIMITER = '\0' };

struct layout {
    char delimiter;
    bool wide_gaps; /* as in struct csv */
    size_t width;   /* the cells in most rows */
    size_t start;   /* the offset of the header, or of the first row if there is none */
    size_t titles;  /* lines before `start` that are neither blank nor comments */
    bool has_header;
    bool is_one_row; /* the only row is a list of values */
    bool ambiguous;  /* every line is both a row of two cells and a number, as 12,5 is */
};

/* `head` is a text window, which holds all of the file if `complete`. */
struct layout layout_detect(struct span head, bool complete, char delimiter);

#endif
