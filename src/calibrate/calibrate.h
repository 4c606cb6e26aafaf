/* What one set of samples can and cannot detect, found by gating parts of it against each other. */
#ifndef STOCHGATE_CALIBRATE_CALIBRATE_H
#define STOCHGATE_CALIBRATE_CALIBRATE_H

#include "gate/gate.h"

/* The share of runs in which a change must be caught to count as detected. */
#define CALIBRATE_POWER 0.8

enum {
    CALIBRATE_FEWEST = 4,      /* a half of fewer has no variance */
    CALIBRATE_STEADY = 30,     /* with fewer, the sd itself is uncertain by over a quarter */
    CALIBRATE_SPLITTABLE = 10, /* ten values split in 252 ways; four in six, each 17% of all */
    CALIBRATE_MOST_CHECKS = 300,
};

/* One metric on one slice. Each size is a true worsening, as a share of the baseline if `relative`.
 * It is NaN where it does not apply, and infinite if no worsening would do. */
struct sensitivity {
    const char *metric, *unit;
    struct slice slice;
    size_t n;            /* a side */
    const char *counted; /* "value", "pair" or "cluster" */
    bool relative;
    double tolerance; /* `fail`, or `warn` where that is off */

    double proven; /* is told from no change at all */
    double warns;  /* warns or fails */
    double fails;
    size_t needed; /* the n at which `proven` is the tolerance; 0 if there is none */
};

struct false_alarms {
    size_t splits, rows;  /* none, or the rows that each split shares out */
    size_t alarms, fails; /* splits in which a test warned or failed; and failed */

    /* Splits that did not pass for a literal reason, such as a limit, and the first such reason. */
    size_t findings;
    const char *reason;

    /* The alarms in which every check that warned or failed had an n under CALIBRATE_SPLITTABLE. */
    size_t small;
};

/* A zeroed calibration is empty. */
struct calibration {
    double alpha;
    uint64_t seed;
    size_t rows;
    struct false_alarms false_alarms;
    struct sensitivity *checks;
    size_t check_count;
    struct names notes; /* in the style of a result's */
    struct arena arena;
};

struct calibrate_options {
    uint64_t seed;
    size_t threads;   /* changes no result */
    bool proven_only; /* find only `proven`, and roughly */
};

/* The policy must outlive the calibration, which the caller releases whatever the outcome. */
bool calibrate(struct calibration *calibration, const struct policy *policy,
               const struct table *table, const struct calibrate_options *options,
               struct error *error);
void calibration_release(struct calibration *calibration);

#endif
