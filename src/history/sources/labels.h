/* The names in a history: secrets on their way into a file and back, and slices that were renamed.
 */
#ifndef STOCHGATE_HISTORY_SOURCES_LABELS_H
#define STOCHGATE_HISTORY_SOURCES_LABELS_H

#include "base/redaction/redactor.h"
#include "history/series/series.h"

/* Puts stand-ins for the secrets in its series' and runs' names, so that it can be stored. */
bool labels_hide(struct history *history, struct redactor *redactor, struct error *error);

/* Gives the past's series the names that the candidate has for them: its secrets in place of their
 * stand-ins, the new names of the policy's `rename`, and `name` for the column `benchmark`. */
bool labels_match(struct history *past, const struct history *candidate,
                  const struct policy *policy, struct redactor *redactor, struct error *error);

#endif
