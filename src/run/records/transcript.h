/* One run's output, in any input format, as records. */
#ifndef STOCHGATE_RUN_RECORDS_TRANSCRIPT_H
#define STOCHGATE_RUN_RECORDS_TRANSCRIPT_H

#include "formats/input.h"

/* What messages call it. */
#define TRANSCRIPT_NAME "the output"

/* Gives a compact JSON object a line, for each row of `input`, and the first starts with the form.
 * They have every column that the format offers, and those of `request` that it makes on demand.
 * NULL, with the error, if it is refused. */
const char *transcript_make(struct input_options input, const struct request *request,
                            struct arena *arena, struct error *error);

/* Whether the records have a metric, and more than one column. */
bool transcript_is_table(const char *records);

#endif
