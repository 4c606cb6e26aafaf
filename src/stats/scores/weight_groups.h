/* Merges the units into a bounded number of groups, each of which takes one random weight in a
 * resample, so that a resample takes no longer for more rows. */
#ifndef STOCHGATE_STATS_SCORES_WEIGHT_GROUPS_H
#define STOCHGATE_STATS_SCORES_WEIGHT_GROUPS_H

#include "stats/scores/formula.h"

/* Stands for `copies` units that have the same rows. */
struct distinct_unit {
    uint64_t hash;
    uint32_t copies, first_unit;
    uint32_t own_group; /* set by weight_groups_make(); none if it is spread over blocks */
};

struct distinct_units {
    struct distinct_unit *items;
    size_t count;
};

/* Of identical units, keeps only the first one's rows, with `unit` as its index in the result and
 * `copies` set. Sorts them by side, then value, then all else. The caller frees the items. */
struct distinct_units distinct_units_find(struct scored *scored);

/* What each group adds to the sums. The slots of side 1 follow those of side 0. */
struct weight_groups {
    struct weight_group {
        double copies;
        size_t term_count;
    } * items;
    struct term *terms; /* group after group */
    size_t count, term_count;
};

/* The result does not depend on the order that the rows came in. */
struct weight_groups weight_groups_make(const struct scored *scored, struct distinct_units distinct,
                                        const struct formula *formula, uint64_t seed);
void weight_groups_release(struct weight_groups *groups);

#endif
