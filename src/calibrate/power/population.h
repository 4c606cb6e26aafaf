/* For each check of a plan, the values from which simulated samples are drawn. */
#ifndef STOCHGATE_CALIBRATE_POWER_POPULATION_H
#define STOCHGATE_CALIBRATE_POWER_POPULATION_H

#include "calibrate/power/simulation.h"
#include "calibrate/result/calibration.h"
#include "gate/plan/plan.h"

/* Appends a check with no sizes yet to the calibration for each task, up to CALIBRATE_MOST_CHECKS,
 * and gives their populations, which live in its arena. `*test_count` gets the number of tests that
 * share alpha, over all the tasks. */
struct population *populations_gather(struct calibration *calibration, const struct plan *plan,
                                      size_t *test_count);

#endif
