/* A calibration as text for people, and as JSON. */
#ifndef STOCHGATE_REPORT_CALIBRATION_H
#define STOCHGATE_REPORT_CALIBRATION_H

#include "base/memory/buffer.h"
#include "calibrate/calibrate.h"

void calibration_write_text(struct buffer *out, const struct calibration *calibration);
void calibration_write_json(struct buffer *out, const struct calibration *calibration);

/* A simulated size, to the two digits that it is good for. */
const char *calibration_size(struct arena *arena, const struct sensitivity *check, double size);

#endif
