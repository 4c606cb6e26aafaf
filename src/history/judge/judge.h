/* A candidate against a history, in place of a baseline. */
#ifndef STOCHGATE_HISTORY_JUDGE_JUDGE_H
#define STOCHGATE_HISTORY_JUDGE_JUDGE_H

#include "history/judge/case.h"

/* Adds a check for each of the plan's tasks, and for what the candidate lacks. It is the `compare`
 * of struct gate_options, with a struct history_case as its context. */
bool history_judge(void *context, const struct plan *plan, struct result *result,
                   struct error *error);

#endif
