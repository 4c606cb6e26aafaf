/* Judging a sample that grows: each look judges all the values so far. */
#ifndef STOCHGATE_GATE_SEQUENTIAL_H
#define STOCHGATE_GATE_SEQUENTIAL_H

#include "gate/result/result.h"

/* The level of look `look`, from 1 to `looks`. The levels add up to `alpha`, so by the union bound
 * the chance of a false alarm at any look is at most `alpha`, whatever the test and whenever the
 * sampling stops. */
double sequential_alpha(double alpha, size_t look, size_t looks);

/* The same where the number of looks is not known beforehand. The `last` takes all that the earlier
 * ones have left, which is at least 60% of `alpha`. Which look is the last must not depend on how
 * the sides compare. */
double sequential_open_alpha(double alpha, size_t look, bool last);

/* Whether more values could change the check's status. */
bool sequential_is_open(const struct check *check);

/* Whether more values could settle something that the result leaves open. */
bool sequential_wants_more(const struct result *result);

#endif
