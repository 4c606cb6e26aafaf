/* A task's rows as the bootstrap of a score takes them: by row, case or cluster. */
#ifndef STOCHGATE_GATE_SAMPLES_SCORE_SAMPLES_H
#define STOCHGATE_GATE_SAMPLES_SCORE_SAMPLES_H

#include "gate/samples/build_samples.h"
#include "stats/scores/draws.h"

struct score_samples {
    struct drawing drawing;
    struct side sides[SIDE_COUNT];
};

enum scope { SCOPE_CANDIDATE, SCOPE_BOTH };

/* SCOPE_BOTH leaves out the cases that one side lacks. The caller releases the drawing. */
struct score_samples score_samples_build(const struct work *work, enum scope scope, bool resample);

struct outcome compare_scores(const struct work *work, const struct drawing *drawing);

/* Opens the message of a change in the mix of categories with the one that moved most. */
void explain_mix_shift(struct finding *finding, const struct work *work,
                       struct changed_class most_changed);

/* If either side has rows but no score, leaves the finding unjudged and says why. */
bool explain_undefined_score(struct finding *finding, const struct work *work);

#endif
