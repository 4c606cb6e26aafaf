/* The findings' messages, once each status is known, and the clauses that kinds of check share. */
#ifndef STOCHGATE_GATE_VERDICT_EXPLAIN_H
#define STOCHGATE_GATE_VERDICT_EXPLAIN_H

#include "base/text/quantity.h"
#include "gate/samples/finding.h"

struct explainer {
    struct buffer text; /* the message being written */
    struct arena *arena;
    const struct plan *plan;
    size_t test_count;     /* the number of tests corrected for */
    const char *unit_name; /* what a test counts */
};

/* Sets every `message` and `samples_needed`. */
void explain_findings(struct findings *findings, const struct plan *plan, size_t test_count);

/* Adds the notes and the geometric means, in notes.c. */
void notes_add(struct result *result, const struct plan *plan, const struct findings *findings);

/* In repeats_words.c: the clauses and the notes on `cases`, `repeats` and rare failures. */
void repeats_explain(struct buffer *text, const struct finding *finding);
const char *repeats_advice(const struct finding *finding); /* for an unsure check; or NULL */
void repeats_note(struct result *result, const struct findings *findings);

/* Marks the changes that compare one sitting with another, and says so; in sittings.c. */
void sittings_tell(struct result *result, const struct plan *plan, struct findings *findings);

/* A side whose values of the metric are tested as those of one sitting; NULL if none is known. */
const struct table *sittings_find_single(const struct grouping *grouping,
                                         const struct bound_metric *bound);

/* " rose 12.3%, from 74.02 to 83.14", to follow the name of the statistic. */
void explain_move(struct buffer *text, const struct check *check);

/* "5%", or "[5%, 2ms] (here 2 ms)" */
void explain_tolerance(struct buffer *text, const struct check *check);

/* "3 values a side are too few to tell: take at least 5" */
void explain_too_few(struct explainer *explainer, struct finding *finding);

/* "; about 40 values a side would settle it" */
void explain_remedy(struct explainer *explainer, struct finding *finding);

/* "could be chance among 12 tests" */
void explain_spared(struct explainer *explainer);

#endif
