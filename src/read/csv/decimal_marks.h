/* Whether each column of a text table has decimal points or decimal commas. */
#ifndef STOCHGATE_READ_CSV_DECIMAL_MARKS_H
#define STOCHGATE_READ_CSV_DECIMAL_MARKS_H

#include "read/builder/cell_text.h"
#include "read/csv/layout.h"

/* Fills `width` marks from the first of `rows`, which run to the end of a text window. A column
 * with no telling cell follows the others. Returns whether a cell such as 1.234 could be either. */
bool decimal_find_marks(struct span rows, const struct layout *layout, enum decimal_mark *marks,
                        size_t width);

#endif
