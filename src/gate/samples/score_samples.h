/* A task's rows as the bootstrap of a score takes them: by row, case or cluster. */
#ifndef STOCHGATE_GATE_SAMPLES_SCORE_SAMPLES_H
#define STOCHGATE_GATE_SAMPLES_SCORE_SAMPLES_H

#include "gate/samples/build_samples.h"
#include "stats/scores/draws.h"

struct collection {
    struct drawing drawing;
    struct side sides[SIDE_COUNT];
};

enum scope { SCOPE_CANDIDATE, SCOPE_BOTH };

/* Gathers what collect_scores() needs: the cases, if the rows are paired. */
void collect_cases(struct samples *samples, const struct work *work);

/* SCOPE_BOTH leaves out the cases that one side lacks. The caller releases the drawing. */
struct collection collect_scores(const struct work *work, const struct samples *samples,
                                 enum scope scope, bool resample);

/* Why a score that has rows can be undefined. */
const char *collect_obstacle(const struct bound_metric *bound);

#endif
