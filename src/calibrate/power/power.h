/* The smallest worsening that one check catches, and the n that its tolerance needs. */
#ifndef STOCHGATE_CALIBRATE_POWER_POWER_H
#define STOCHGATE_CALIBRATE_POWER_POWER_H

#include "calibrate/power/simulation.h"
#include "calibrate/result/calibration.h"

/* More values a side than this are simulated with this many, and the answer is scaled. */
enum { POWER_MOST_SIMULATED = 1000 };

struct power_terms {
    double alpha;  /* this check's share, if it is the only one that changed */
    size_t trials; /* for each size */
    uint64_t seed;
    bool proven_only;
    bool many_checks; /* so a quicker test may stand in for the bootstrap */
};

/* Sets `proven`, `warns`, `fails` and `needed`. */
void power_measure(struct sensitivity *sensitivity, const struct population *population,
                   const struct power_terms *terms);

#endif
