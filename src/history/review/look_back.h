/* A look over a whole history: where each series changed, and which worsenings still stand.
 *
 * A series is unsure if it is worse by more than `warn` but that is unproven, or if only its
 * newest run is, by more than noise too. It has improved if it is better than its first or
 * accepted level by more than `warn`, with nothing standing. It is gone once it has been absent
 * for three runs, and for longer than ever before. An exact count steps at once. In a dozen
 * runs, a step in the last three can pass for noise. */
#ifndef STOCHGATE_HISTORY_REVIEW_LOOK_BACK_H
#define STOCHGATE_HISTORY_REVIEW_LOOK_BACK_H

#include "history/result/review.h"
#include "history/series/series.h"

struct review_terms {
    const struct policy *policy;
    struct names where;
    size_t threads; /* at least 1 */
};

/* Fills a zeroed review, which the caller releases whatever the outcome. It fails if no series is
 * chosen, or if a tolerance is in a unit that does not fit one. */
bool history_review(struct review *review, const struct history *history,
                    const struct review_terms *terms, struct error *error);

void review_release(struct review *review);

#endif
