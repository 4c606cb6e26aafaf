/* A look over a whole history: where each series changed, and which worsenings still stand. */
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
