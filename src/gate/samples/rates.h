/* Two ways in which a rate can get far worse and yet pass. */
#ifndef STOCHGATE_GATE_SAMPLES_RATES_H
#define STOCHGATE_GATE_SAMPLES_RATES_H

#include "gate/samples/finding.h"

/* Whether the comparison is of a rate whose zeros are rare failures, with no tolerance set. A share
 * of that rate would allow many times the failures. */
bool rate_has_rare_failures(const struct settings *settings, const struct comparison *comparison);

/* Its warning level: the fall that doubles the failures. */
struct tolerance rate_doubled_failures(const struct comparison *comparison);

/* The values a side that an exact test needs to reach its level, if these are fewer and yet
 * worsened by more than chance allows; else 0. */
size_t rate_count_needed(const struct comparison *comparison, const struct outcome *outcome);

#endif
