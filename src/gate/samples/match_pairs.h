/* Sets each id's value on one side beside its value on the other. The cases must be gathered. */
#ifndef STOCHGATE_GATE_SAMPLES_MATCH_PAIRS_H
#define STOCHGATE_GATE_SAMPLES_MATCH_PAIRS_H

#include "gate/samples/build_samples.h"

/* Calls `visit` for each id that either side has, with NULL for the side that lacks it. */
void match_visit(const struct samples *samples,
                 void (*visit)(void *context, const struct group *baseline,
                               const struct group *candidate),
                 void *context);

/* NULL if the side lacks the id. */
const struct group *match_find(const struct samples *samples, enum side_index side, uint32_t id);

struct pairing match_count(const struct samples *samples);

/* Fills `gathered->pairs`, in sorted order, with one pair for each id that both sides have, or for
 * each cluster of those. Returns their number. `gathered->pairing` must be counted. */
size_t match_pairs(struct samples *samples, const struct work *work);

#endif
