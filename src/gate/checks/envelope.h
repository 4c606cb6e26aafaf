/* The envelope check: whether the worst values grew, whatever the centre did. */
#ifndef STOCHGATE_GATE_CHECKS_ENVELOPE_H
#define STOCHGATE_GATE_CHECKS_ENVELOPE_H

#include "gate/samples/build_samples.h"

/* May add an alarm. The newest finding must be the change that `outcome` is of. */
void envelope_measure(struct work *work, const struct samples *samples,
                      const struct comparison *comparison, const struct outcome *outcome);

#endif
