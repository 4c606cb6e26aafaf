/* A baseline as it is stored, and what a new recording of it changes. */
#ifndef STOCHGATE_BASELINE_WRITE_H
#define STOCHGATE_BASELINE_WRITE_H

#include "base/json/writer.h"
#include "baseline/build.h"

/* Fills an empty buffer. `itself` is the result of gating the record's table against itself. The
 * text is read back before this returns, so false means that it could not have been. */
bool baseline_write(struct buffer *out, const struct record *record, const struct result *itself,
                    struct error *error);

/* The items of the key `summary`. */
void baseline_write_summary(struct json_writer *writer, const struct result *itself);

/* Lines on what moved between the old baseline and the new samples, which `result` compares. */
void baseline_write_moves(struct buffer *out, const struct result *result, bool all);

#endif
