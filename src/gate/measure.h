/* Carries out a plan's tasks, over threads. */
#ifndef STOCHGATE_GATE_MEASURE_H
#define STOCHGATE_GATE_MEASURE_H

#include "gate/samples/finding.h"

/* The findings come in the order of the tasks, whatever the number of threads. */
bool measure_plan(const struct plan *plan, struct findings *findings, struct error *error);

#endif
