/* The smallest worsening that one check catches, and the n that its tolerance needs. */
#ifndef STOCHGATE_CALIBRATE_POWER_POWER_H
#define STOCHGATE_CALIBRATE_POWER_POWER_H

#include "calibrate/calibrate.h"
#include "calibrate/power/simulation.h"

/* More values a side than this are simulated with this many, and the answer is scaled. */
enum { POWER_MOST_SIMULATED = 1000 };

struct power_terms {
    double alpha;  /* this check's share, if it is the only one that changed */
    size_t trials; /* for each size */
    uint64_t seed;
    bool proven_only;
    bool thrifty; /* there are many checks to size */
};

/* Sets `proven`, `warns`, `fails` and `needed`. */
void power_measure(struct sensitivity *sensitivity, const struct pool *pool,
                   const struct power_terms *terms);

#endif
