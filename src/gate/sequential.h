/* Judging a sample that grows: each look judges all the values so far. */
#ifndef STOCHGATE_GATE_SEQUENTIAL_H
#define STOCHGATE_GATE_SEQUENTIAL_H

#include "gate/result/result.h"

/* The level of look `look`, from 1 to `looks`. The levels add up to `alpha`, so by the union bound
 * the chance of a false alarm at any look is at most `alpha`, whatever the test and whenever the
 * sampling stops. */
double sequential_alpha(double alpha, size_t look, size_t looks);

/* Whether more values could settle something that the result leaves open. */
bool sequential_wants_more(const struct result *result);

#endif
