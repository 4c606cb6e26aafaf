/* The candidate against the baseline: the change, the far tail, and the distance. */
#ifndef STOCHGATE_GATE_CHECKS_CHANGE_H
#define STOCHGATE_GATE_CHECKS_CHANGE_H

#include "gate/samples/build_samples.h"

/* Both sides must have values. */
void change_measure(struct work *work, const struct samples *samples);

/* It borrows the gathered values. */
struct comparison change_comparison(const struct work *work, const struct samples *samples);

/* Fills a change finding from an outcome: its numbers, its thresholds and its p-values. */
void change_show(struct finding *finding, const struct outcome *outcome, const struct work *work);

#endif
