/* The change in, and the limits on, a score that is not a mean. */
#ifndef STOCHGATE_GATE_CHECKS_RESAMPLED_SCORE_H
#define STOCHGATE_GATE_CHECKS_RESAMPLED_SCORE_H

#include "gate/samples/finding.h"

/* The candidate must have values. */
void resampled_measure(struct work *work);

#endif
