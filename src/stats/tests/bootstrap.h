/* Means by the studentized bootstrap. */
#ifndef STOCHGATE_STATS_TESTS_BOOTSTRAP_H
#define STOCHGATE_STATS_TESTS_BOOTSTRAP_H

#include "stats/comparison/comparison.h"

/* For independent sides or pairs. Data without any noise go to student_compare(). */
void bootstrap_compare(struct outcome *outcome, const struct comparison *comparison);

#endif
