/* What the gate adds where a side is a recorded baseline. */
#ifndef STOCHGATE_BASELINE_CHECKS_H
#define STOCHGATE_BASELINE_CHECKS_H

#include "gate/plan/plan.h"

/* Refuses a plan that needs more of the baseline than each group's count, mean and sd. `advice`
 * ends the message. */
bool recorded_summary_fits(const struct plan *plan, const char *advice, struct error *error);

#endif
