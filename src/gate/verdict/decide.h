/* The decision rule: from every finding's numbers to its status. */
#ifndef STOCHGATE_GATE_VERDICT_DECIDE_H
#define STOCHGATE_GATE_VERDICT_DECIDE_H

#include "gate/samples/finding.h"

/* Sets every status, and drops the alarms that are not proven and the findings that only repeat
 * another. Returns the number of tests that were corrected for. */
size_t decide_findings(struct findings *findings, double alpha);

/* How far a change check's estimate is in the direction that is worse; negative if it is better. */
double decide_worsening(const struct check *check);

/* The worst change that its interval allows. */
double decide_worst_case(const struct check *check);

/* The smaller side's n. */
size_t decide_count(const struct check *check);

#endif
