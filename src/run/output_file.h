/* The file of -o, which grows as runs finish. */
#ifndef STOCHGATE_RUN_OUTPUT_FILE_H
#define STOCHGATE_RUN_OUTPUT_FILE_H

#include <stdio.h>

#include "base/error.h"
#include "base/memory/buffer.h"
#include "run/schedule/schedule.h"

/* Set `path`, or leave it NULL to write nothing, and zero the rest. */
struct output_file {
    const char *path;
    FILE *file;
    const struct run *latest; /* in the schedule, of those written */
    bool out_of_order;
};

/* An earlier file is replaced only when the first run comes. */
bool output_file_add(struct output_file *output, const struct run *run, struct error *error);

/* If runs finished out of turn, a regular file is then replaced, in one step, by `all`. */
bool output_file_close(struct output_file *output, const struct buffer *all, struct error *error);

#endif
