/* Paired cases as examples: those that got worst, and those that the candidate lost. */
#ifndef STOCHGATE_GATE_SAMPLES_WORST_CASES_H
#define STOCHGATE_GATE_SAMPLES_WORST_CASES_H

#include "gate/samples/finding.h"

/* Sets a check's examples to the cases that got worse by most. */
void cases_list_worst(struct check *check, const struct work *work);

/* The first of the ids that the candidate has no row for, and how many there are in all. */
struct check_cases cases_list_lost(const struct work *work);

#endif
