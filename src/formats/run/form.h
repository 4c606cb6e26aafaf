/* What a tool's format knew of one run's output: its metrics, their units and directions, and the
 * columns that divide its rows. It is kept with the run's first record, so that the rows alone, in
 * a file or on a tape, are judged as the tool's own file would be. */
#ifndef STOCHGATE_FORMATS_RUN_FORM_H
#define STOCHGATE_FORMATS_RUN_FORM_H

#include "formats/common/format.h"

/* Appends that of a table that was read with `request`, as one compact JSON object. */
void form_write(struct buffer *out, const struct table *table, const struct request *request);

/* The name under which a run's rows hold one of the tool's columns. */
const char *form_column_name(const char *name, struct arena *arena);

/* Whether the column holds numbers that are to be written in the unit of the form. */
bool form_is_measurement(const struct table *table, const struct column *column);

/* Declares it to the builder, for the rows that follow. False, with the error, if it is damaged.
 * `whose` names the runs in its omissions. */
bool form_declare(const struct reading *reading, const struct json *form, const char *whose,
                  size_t line);

#define FORM_FORMAT "format"
#define FORM_IDENTITY "identity"
#define FORM_PAIR_BY "pair_by"
#define FORM_METRICS "metrics"

/* The name of one of its metrics if that is gated by default, else NULL. */
const char *form_gated_name(const struct json *metric);

#endif
