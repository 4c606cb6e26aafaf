/* Paired cases by name: those that got worst, and those that the candidate lost. */
#ifndef STOCHGATE_GATE_CHECKS_WORST_CASES_H
#define STOCHGATE_GATE_CHECKS_WORST_CASES_H

#include "gate/samples/build_samples.h"

/* Sets the check's examples. */
void cases_list_worst(struct check *check, const struct samples *samples, const struct work *work);

/* Adds a finding if the candidate has no row at all for some of the baseline's ids. */
void cases_find_lost(struct work *work, const struct samples *samples);

#endif
