/* Slices that have a new name: joining those that the policy names, and suggesting the others. */
#ifndef STOCHGATE_GATE_CHECKS_RENAMES_H
#define STOCHGATE_GATE_CHECKS_RENAMES_H

#include "gate/samples/finding.h"

/* Each suggestion of a name looks at every slice, so only the first few missing slices get one. */
enum { MOST_SUGGESTIONS = 50 };

/* Gives the baseline's labels the names that the policy's `rename` has for them, in each column
 * where the candidate has the new name. False if that would pool two of the baseline's labels. */
bool renames_apply(const struct policy *policy, struct table *baseline,
                   const struct table *candidate, struct error *error);

/* The one of the candidate's labels that `renamings` make of `label`, or else `label` itself. */
const char *renames_find(const struct names *renamings, const char *label,
                         const struct dictionary *candidates);

/* Ends the message of each missing slice with its likely new name, or with what else to do. */
void renames_suggest(const struct plan *plan, struct findings *findings);

#endif
