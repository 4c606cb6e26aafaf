/* What the load-test formats have in common. */
#ifndef STOCHGATE_FORMATS_LOAD_TESTS_LOAD_H
#define STOCHGATE_FORMATS_LOAD_TESTS_LOAD_H

#include "formats/common/csv_table.h"

/* A request that fails is often fast, so its time would pass for an improvement. It counts towards
 * the failure rate instead, and this says so. */
static inline void load_note_failures(const struct reading *reading, size_t failed, size_t total)
{
    if (failed)
        builder_note(reading->builder,
                     "%zu of %zu request%s in %s failed; they count in the failure rate, and their "
                     "times are left out",
                     failed, total, text_plural(total), reading->path);
}

#endif
