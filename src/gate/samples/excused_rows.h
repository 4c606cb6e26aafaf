/* A task without the rows that another slice's own terms excuse; see gate/plan/own_terms.h. */
#ifndef STOCHGATE_GATE_SAMPLES_EXCUSED_ROWS_H
#define STOCHGATE_GATE_SAMPLES_EXCUSED_ROWS_H

#include "gate/samples/finding.h"

/* The lists of rows that a work borrows. Zeroed, there are none. */
struct kept_rows {
    uint32_t *lists[EXCUSE_COUNT][SIDE_COUNT];
};

/* Takes the excused rows out of the work, whose task then becomes a copy in `arena`. Where a wider
 * tolerance would excuse all of them, the work keeps them, and takes the widest. Gives whether the
 * work changed. */
bool work_excuse_rows(struct work *work, enum row_excuse excuse, struct kept_rows *kept,
                      struct arena *arena);

void kept_rows_release(struct kept_rows *kept);

#endif
