/* A starter policy as YAML with comments. */
#ifndef STOCHGATE_REPORT_STARTER_H
#define STOCHGATE_REPORT_STARTER_H

#include "base/memory/buffer.h"
#include "calibrate/starter/starter.h"

/* `given` is as for starter_make(). */
void starter_write(struct buffer *out, const struct starter *starter, const struct policy *given);

#endif
