/* The groups that a gap compares: the candidate's rows of one task, by the values of a column. */
#ifndef STOCHGATE_GATE_SAMPLES_GAP_GROUPS_H
#define STOCHGATE_GATE_SAMPLES_GAP_GROUPS_H

#include "gate/samples/score_samples.h"

struct gap_group {
    const char *name;
    struct rows rows;
    size_t count; /* of values, cases or clusters */
    double value; /* NaN if it is undefined */
    double error; /* rough: it only picks the pairs that are worth a test */
    struct samples samples;
    struct drawing drawing;
};

struct gap_groups {
    struct gap_group *items; /* by name; those without any row are left out */
    size_t count;
    uint32_t *order;
};

struct gap_groups gap_groups_make(const struct work *work, bool resample);

/* Compares `lower` as a candidate with `higher` as its baseline, where higher is better. */
struct outcome gap_groups_compare(const struct work *work, const struct gap_group *higher,
                                  const struct gap_group *lower, struct comparison comparison);

void gap_groups_release(struct gap_groups *groups);

#endif
