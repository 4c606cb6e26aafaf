/* The run to look at first when a gate does not pass. */
#ifndef STOCHGATE_RUN_WORST_RUN_H
#define STOCHGATE_RUN_WORST_RUN_H

#include "gate/result/result.h"
#include "run/sampler.h"

struct run_records {
    const struct sampler *sampler;
    const struct policy *policy;
    const struct table *candidate; /* as read from the sampler's rows */
};

/* The worst run of the worst check that points to one, else the first run that failed. NULL if
 * there is neither, or if the verdict is a pass. */
const struct run *worst_run_find(const struct run_records *records, const struct result *result);

#endif
