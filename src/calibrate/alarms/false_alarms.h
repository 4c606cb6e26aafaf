/* How often the gate objects to one half of a table, given the other as its baseline. */
#ifndef STOCHGATE_CALIBRATE_ALARMS_FALSE_ALARMS_H
#define STOCHGATE_CALIBRATE_ALARMS_FALSE_ALARMS_H

#include "calibrate/alarms/halves.h"
#include "calibrate/result/calibration.h"

/* Sets the calibration's `false_alarms`. The halver is the plan's. */
void alarms_count(struct calibration *calibration, const struct plan *plan,
                  const struct halver *halver, size_t threads);

#endif
