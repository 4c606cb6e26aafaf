/* Random halves of a table that differ only as two runs of the same code would, and how often the
 * gate objects to one of them, given the other as its baseline. */
#ifndef STOCHGATE_CALIBRATE_ALARMS_ALARMS_H
#define STOCHGATE_CALIBRATE_ALARMS_ALARMS_H

#include "calibrate/result/calibration.h"
#include "calibrate/result/meter.h"
#include "gate/plan/plan.h"

/* A unit goes whole to one side, and each stratum's units are shared out evenly. Clusters, or else
 * rows, are dealt within their slices. Where cases are paired, the repeats of each are dealt. */
struct halver {
    const struct grouping *grouping;
    size_t warmup; /* leading rows of each run, which are not dealt */
    bool by_repeats;
    struct group_index strata;
    uint32_t *units; /* the first row of each, by stratum */
    size_t unit_count;
};

/* The plan must have the same table on both sides, and outlive the halver. */
void halver_open(struct halver *halver, const struct plan *plan);
void halver_close(struct halver *halver);

/* Whether most strata have something to share out. */
bool halver_can_split(const struct halver *halver);

/* The caller frees both with subset_release(). Safe to call from several threads. */
void halver_split(const struct halver *halver, uint64_t seed, struct table halves[SIDE_COUNT]);

/* A subset of about `most` rows, in which small slices keep all that they have. */
void halver_thin(const struct halver *halver, size_t most, uint64_t seed, struct table *thinned);

/* A zeroed table is allowed. */
void subset_release(struct table *subset);

/* Sets the calibration's `false_alarms`. The halver is the plan's. */
void alarms_count(struct calibration *calibration, const struct plan *plan,
                  const struct halver *halver, size_t threads, struct meter *meter);

#endif
