/* Sets each id's value on one side beside its value on the other. The cases must be built. */
#ifndef STOCHGATE_GATE_SAMPLES_MATCH_PAIRS_H
#define STOCHGATE_GATE_SAMPLES_MATCH_PAIRS_H

#include "gate/samples/build_samples.h"

/* One id on both sides; NULL for a side that lacks it. Zeroed, it stands before the first id. */
struct matched_case {
    const struct group *baseline, *candidate;
    size_t next[SIDE_COUNT];
};

/* Steps to the next id that either side has. False past the last. */
bool match_next(const struct samples *samples, struct matched_case *match);

/* NULL if the side lacks the id. */
const struct group *match_find(const struct samples *samples, enum side_index side, uint32_t id);

struct pairing match_count(const struct samples *samples);

/* Fills `samples->pairs`, in sorted order, with one pair for each id that both sides have, or for
 * each cluster of those. Returns their number. `samples->pairing` must be counted. */
size_t match_pairs(struct samples *samples, const struct work *work);

#endif
