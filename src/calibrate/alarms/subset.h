/* Some of a table's rows as a table of their own, which borrows its names and labels. */
#ifndef STOCHGATE_CALIBRATE_ALARMS_SUBSET_H
#define STOCHGATE_CALIBRATE_ALARMS_SUBSET_H

#include "gate/grouping/group_index.h"

/* Takes the rows whose mark has any of `bits`, in order and in their files. */
void subset_make(struct table *subset, const struct table *table, const uint8_t *marks,
                 unsigned bits);

/* A zeroed table is allowed. */
void subset_release(struct table *subset);

#endif
