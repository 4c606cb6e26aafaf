/* Lines that each hold one value, and the text that may stand above them. */
#ifndef STOCHGATE_READ_CSV_LIST_H
#define STOCHGATE_READ_CSV_LIST_H

#include "read/csv/layout.h"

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
