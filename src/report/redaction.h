/* Takes the secrets out of what a report is drawn from, before any writer escapes or shortens it.
 * A string that is added to a result, and may hold users' text, is added here too. */
#ifndef STOCHGATE_REPORT_REDACTION_H
#define STOCHGATE_REPORT_REDACTION_H

#include "base/redaction/redactor.h"
#include "calibrate/result/calibration.h"
#include "history/result/review.h"

void result_redact(struct result *result, struct redactor *redactor);
void calibration_redact(struct calibration *calibration, struct redactor *redactor);
void review_redact(struct review *review, struct redactor *redactor);

/* A copy in the arena. */
struct slice slice_redact(const struct slice *slice, struct redactor *redactor,
                          enum redaction redaction, struct arena *arena);

#endif
