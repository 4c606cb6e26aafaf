/* A run's response as rows of the input format "run". */
#ifndef STOCHGATE_RUN_RECORDS_ROWS_H
#define STOCHGATE_RUN_RECORDS_ROWS_H

#include "formats/run/run_file.h"
#include "run/records/response.h"
#include "run/schedule/schedule.h"

struct row_context {
    bool sided;  /* there are two commands */
    bool paired; /* there are cases */
    bool timed;
    struct shard_claim shard; /* a run without --shard is the one part of one */
};

const char *run_side_name(enum run_side side);

/* Appends at least one line. Gives whether the run is ok: it did not fail, and no record of its
 * own says `"ok": false`. */
bool rows_add(struct buffer *out, const struct run *run, const struct response *response,
              struct row_context context);

#endif
