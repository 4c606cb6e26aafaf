/* What a reader should know about the run as a whole. None of it changes a status. */
#ifndef STOCHGATE_GATE_VERDICT_NOTES_H
#define STOCHGATE_GATE_VERDICT_NOTES_H

#include "gate/samples/finding.h"

/* Adds the notes and the geometric means. */
void notes_add(struct result *result, const struct plan *plan, const struct findings *findings);

#endif
