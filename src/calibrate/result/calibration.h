/* What `calibrate` finds: how often the gate raises a false alarm, and what each check detects. */
#ifndef STOCHGATE_CALIBRATE_RESULT_CALIBRATION_H
#define STOCHGATE_CALIBRATE_RESULT_CALIBRATION_H

#include "gate/result/result.h"

/* The share of runs in which a change must be caught to count as detected. */
#define CALIBRATE_POWER 0.8

enum {
    CALIBRATE_FEWEST = 4,      /* with fewer, one half has a single value and no variance */
    CALIBRATE_STEADY = 30,     /* with fewer, the sd itself is uncertain by over a quarter */
    CALIBRATE_SPLITTABLE = 10, /* ten values can be halved in 252 ways, but four in only six */
    CALIBRATE_MOST_SIMULATED = 300,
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

    double proven; /* the smallest that the test tells from no change */
    double warns;  /* the smallest that warns or fails */
    double fails;  /* the smallest that fails */
    size_t needed; /* the n at which `proven` is the tolerance; 0 if there is none */
};

struct false_alarms {
    size_t splits, rows;  /* the splits tried, and the rows that each shares out */
    size_t alarms, fails; /* splits in which a test warned or failed; and failed */

    /* Splits that broke a check that is no test, such as a limit, and the first such check. */
    size_t findings;
    const char *reason;

    /* The alarms in which every check that warned or failed had an n under CALIBRATE_SPLITTABLE. */
    size_t small;

    /* Whether the halves differ as whole runs do; and else whether the format shows them to be of
     * one sitting, so that the share of alarms says nothing of two. */
    bool by_clusters, one_sitting;
};

/* A zeroed calibration is empty. */
struct calibration {
    double alpha;
    uint64_t seed;
    size_t rows;
    struct false_alarms false_alarms;
    struct sensitivity *checks;
    size_t check_count;
    size_t unsized;     /* checks that are left out, as they would take too many simulations */
    bool unpaired;      /* paired cases were sized as if they were not, for want of repeats */
    struct names notes; /* in the style of a result's */
    struct arena arena;
};

#endif
