/* Each of a plan's checks as the values that its test would count. */
#ifndef STOCHGATE_CALIBRATE_POWER_POOLS_H
#define STOCHGATE_CALIBRATE_POWER_POOLS_H

#include "calibrate/calibrate.h"
#include "calibrate/power/simulation.h"
#include "gate/plan/plan.h"

/* Appends a check with no sizes yet to the calibration for each task, up to CALIBRATE_MOST_CHECKS,
 * and gives their pools, which live in its arena. `*test_count` gets the number of tests that
 * share alpha, over all the tasks. */
struct pool *pools_gather(struct calibration *calibration, const struct plan *plan,
                          size_t *test_count);

#endif
