/* What one set of samples can and cannot detect, found by gating parts of it against each other. */
#ifndef STOCHGATE_CALIBRATE_CALIBRATE_H
#define STOCHGATE_CALIBRATE_CALIBRATE_H

#include "calibrate/result/calibration.h"
#include "calibrate/result/meter.h"
#include "gate/gate.h"

struct calibrate_options {
    uint64_t seed;
    size_t threads;   /* changes no result */
    bool proven_only; /* find only `proven`, roughly, and of all rows if they have a check */
    struct meter *meter;
};

/* The policy must outlive the calibration, which the caller releases whatever the outcome. */
bool calibrate(struct calibration *calibration, const struct policy *policy,
               const struct table *table, const struct calibrate_options *options,
               struct error *error);
void calibration_release(struct calibration *calibration);

#endif
