/* A candidate against a history, in place of a baseline.
 *
 * A series is taken in logarithms if all its values are positive and it is no rate, and a run
 * that lacks it is passed over. Where neither the candidate's format nor the policy gives a
 * direction, the one stored with the runs holds. A slice's wider tolerance does not take its
 * rows out of all rows. If the newest run has the candidate's very values, and no two runs
 * before it are alike, it is taken for the candidate itself and left out, unless it has been
 * accepted. */
#ifndef STOCHGATE_HISTORY_JUDGE_JUDGE_H
#define STOCHGATE_HISTORY_JUDGE_JUDGE_H

#include "history/judge/case.h"

/* Adds a check for each of the plan's tasks, and for what the candidate lacks. It is the `compare`
 * of struct gate_options, with a struct history_case as its context. */
bool history_judge(void *context, const struct plan *plan, struct result *result,
                   struct error *error);

#endif
