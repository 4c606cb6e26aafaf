/* Standard deviations. */
#ifndef STOCHGATE_STATS_TESTS_SD_H
#define STOCHGATE_STATS_TESTS_SD_H

#include "stats/comparison/comparison.h"

/* The standard error of the logarithm of one sample's sd, which must be positive. */
double sd_log_error(const struct sample *sample);

/* Pairs are taken as independent sides. */
void sd_compare(struct outcome *outcome, const struct comparison *comparison);

#endif
