/* The sentence for a change or a limit, once its status is known. */
#ifndef STOCHGATE_GATE_VERDICT_EXPLAIN_H
#define STOCHGATE_GATE_VERDICT_EXPLAIN_H

#include "gate/samples/finding.h"

/* Sets `message` and `samples_needed`. `test_count` is the number of tests corrected for. */
void explain_findings(struct findings *findings, const struct plan *plan, size_t test_count);

#endif
