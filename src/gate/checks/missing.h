/* What one side lacks: slices, metrics and values. */
#ifndef STOCHGATE_GATE_CHECKS_MISSING_H
#define STOCHGATE_GATE_CHECKS_MISSING_H

#include "gate/samples/finding.h"

/* Adds a finding if only one side has values for the task. */
void missing_find_side(struct work *work);

/* Adds a finding if missing values are new in the candidate, or may be more frequent there. */
void missing_find_values(struct work *work);

/* Adds a finding if some of the candidate's clusters had values, but too few to give one. */
void missing_find_clusters(struct work *work, size_t emptied);

/* Adds a finding for each entry of `slices` that names a slice which neither side has. False if an
 * entry could never apply, whatever the data. */
bool missing_find_named(const struct plan *plan, struct findings *findings, struct error *error);

/* Adds to the findings of missing slices the names that they may have changed to. */
void missing_suggest_names(const struct plan *plan, struct findings *findings);

#endif
