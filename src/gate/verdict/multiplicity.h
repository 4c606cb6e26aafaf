/* The correction over all checks. */
#ifndef STOCHGATE_GATE_VERDICT_MULTIPLICITY_H
#define STOCHGATE_GATE_VERDICT_MULTIPLICITY_H

#include "gate/samples/finding.h"

/* Three families of two-sided p-values, by finding; NaN for one that is not in the family. */
struct adjusted_p {
    double *beyond; /* past the tolerance, or a limit */
    double *worse, *better;
};

struct adjusted_p adjust_findings(const struct findings *findings);
void adjusted_p_release(struct adjusted_p *adjusted_p);

#endif
