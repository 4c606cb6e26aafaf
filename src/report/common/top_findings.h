/* Which findings a short report explains, when there are too many to read. */
#ifndef STOCHGATE_REPORT_COMMON_TOP_FINDINGS_H
#define STOCHGATE_REPORT_COMMON_TOP_FINDINGS_H

#include "gate/result/result.h"

/* Starts zeroed. */
struct top_findings {
    size_t measured[STATUS_COUNT], unmeasured[STATUS_COUNT];
    size_t left_out;
};

/* How many checks from `first` on can share one sentence, as when a slice is gone from every
 * metric; at least 1. */
size_t top_findings_count_alike(const struct result *result, size_t first);

/* Whether to explain this check and those like it, `count` in all. Offer them in the result's
 * order. */
bool top_findings_admit(struct top_findings *top, const struct check *check, size_t count);

#endif
