/* A second test, by order alone, for means of heavy-tailed or tied data. */
#ifndef STOCHGATE_STATS_TESTS_OUTLIER_GUARD_H
#define STOCHGATE_STATS_TESTS_OUTLIER_GUARD_H

#include "stats/comparison/comparison.h"

typedef void method_function(struct outcome *outcome, const struct comparison *comparison);

/* Compares by `method`, and shares the level with the sign test for pairs, with KS where the
 * question is open, or else with a permutation test. Where the second test could never reach its
 * share, the method has it all. */
void outlier_guard_compare(struct outcome *outcome, const struct comparison *comparison,
                           method_function *method);

#endif
