/* The tests of `cases: fixed`. The samples' `repeating.fixed` must be true. */
#ifndef STOCHGATE_GATE_SAMPLES_FIXED_CASES_H
#define STOCHGATE_GATE_SAMPLES_FIXED_CASES_H

#include "gate/samples/build_samples.h"
#include "stats/tests/one_sample.h"

struct outcome fixed_cases_compare(const struct work *work, const struct comparison *comparison);
struct outcome fixed_cases_test_limits(const struct work *work, const struct one_sample *limits);

#endif
