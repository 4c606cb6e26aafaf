/* A calibration as text for people, and as JSON; and the starter policy that it yields. */
#ifndef STOCHGATE_REPORT_CALIBRATION_H
#define STOCHGATE_REPORT_CALIBRATION_H

#include "calibrate/starter/starter.h"

void calibration_write_text(struct buffer *out, const struct calibration *calibration);
void calibration_write_json(struct buffer *out, const struct calibration *calibration);

/* A simulated size, to the two digits that it is good for. */
const char *calibration_size(struct arena *arena, const struct sensitivity *check, double size);

/* As YAML with comments. A terse one has neither the metrics' comments nor rules for their types.
 */
void starter_write(struct buffer *out, const struct starter *starter, bool terse);

#endif
