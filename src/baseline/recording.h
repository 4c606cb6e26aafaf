/* What a recorded baseline says beyond its rows. It lives in its table's arena. */
#ifndef STOCHGATE_BASELINE_RECORDING_H
#define STOCHGATE_BASELINE_RECORDING_H

#include "base/system/dependency.h"

struct recording {
    const char *path;
    const char *format; /* of the samples that it was recorded from */
    const char *note;   /* or NULL */

    /* The table's numbers only stand in for the samples: in each slice and cluster they have the
     * right count, mean and sd, but no other statistic, and no order. */
    bool summary;

    struct dependency *dependencies;
    size_t dependency_count;
    struct recording *next; /* another shard of the same side, or NULL */
};

/* The hook by which a baseline reaches the gate, in `table.check`. It refuses a plan that needs
 * more than was recorded, and adds the `stale` checks and the note. */
extern const struct check_kind baseline_check;

#endif
