/* The best division of a line of values into flat stretches. */
#ifndef STOCHGATE_HISTORY_LEVELS_PARTITION_H
#define STOCHGATE_HISTORY_LEVELS_PARTITION_H

#include <stddef.h>

/* A stretch costs a little more than two spikes. So three runs make a level at either end of a
 * line, and five make one that the line comes back from: fewer happen by chance where spikes are
 * common. */
#define SPIKES_A_STRETCH 2.1

/* Fills `starts`, which has room for `count`, with the index at which each stretch starts, and
 * returns their number. `penalty` is the squared error that a further stretch must save, and is
 * above zero. There must be a value, and none may be NaN. */
size_t partition_find(const double *values, size_t count, double penalty, size_t *starts);

#endif
