/* How a text table is laid out, judged from its first rows. */
#ifndef STOCHGATE_READ_CSV_LAYOUT_H
#define STOCHGATE_READ_CSV_LAYOUT_H

#include "read/builder/cell_text.h"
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
    bool is_loose;  /* the rows are so unlike that this may be a program's messages, and no table */
    bool is_wordy;  /* no column holds values, and no delimiter but blanks divides the text */
    bool ambiguous; /* every line is both a row of two cells and a number, as 12,5 is */
};

/* `head` is a text window, which holds all of the file if `complete`. */
struct layout layout_detect(struct span head, bool complete, char delimiter);

/* Fills `width` marks from the first of `rows`, which run to the end of a text window. A column
 * with no telling cell follows the others. Returns whether a cell such as 1.234 could be either. */
bool decimal_find_marks(struct span rows, const struct layout *layout, enum decimal_mark *marks,
                        size_t width);

/* What a cell holds. Where a column has two kinds equally often, the later one wins. Booleans have
 * a kind for each spelling, so that the header `passed` stands out above true and false. */
enum cell_kind {
    KIND_EMPTY,
    KIND_TEXT,
    KIND_PASSED,
    KIND_PASS,
    KIND_TRUTH,
    KIND_NUMBER,
    KIND_COUNT
};

enum cell_kind cell_kind_of(struct span text);

/* The value on a line of a list: without blanks, quotes or a comment. Empty if there is none. */
struct span list_value(struct span line);

/* Whether a line is only decoration: a code fence, or a rule such as |---|---|. */
bool list_is_decoration(struct span line);

/* Lays `head` out as a list. False if it does not go on as one. */
bool list_lay_out(struct span head, struct layout *layout);

#endif
