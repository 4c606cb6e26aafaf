/* What came of one run, in the form in which it is taped, and as rows of the input format "run". */
#ifndef STOCHGATE_RUN_RECORDS_RESPONSE_H
#define STOCHGATE_RUN_RECORDS_RESPONSE_H

#include "formats/run/run_file.h"
#include "run/process/process.h"
#include "run/schedule/schedule.h"

/* All of it is valid UTF-8, and never NULL. The records may hold secrets, and the rest is redacted.
 */
struct response {
    const char *records;     /* one compact JSON object a line; "" if it failed or printed none */
    const char *error;       /* why it failed, such as "exit status 3"; "" if it did not */
    const char *diagnostics; /* the end of a failed run's standard error */
};

enum response_source {
    RESPONSE_OF_OUTPUT,    /* records, or any input format */
    RESPONSE_OF_TEXT,      /* all of the output, as one value */
    RESPONSE_OF_STATUS,    /* nothing but whether it failed */
    RESPONSE_OF_RESOURCES, /* the time and memory that it used */
};

struct response_reader {
    enum response_source source;
    const char *format, *rows; /* --input-format and --rows, or NULL */
    bool prefers_records; /* those two describe a baseline, and only such output as is no records */
    const struct request *request;
    struct redactor *redactor;
};

/* The output is at `path` if the process wrote there, and else what it printed. NULL is allowed. */
struct response response_of_process(const struct response_reader *reader,
                                    const struct process_end *end, const char *path,
                                    struct arena *arena);

/* Whether the command succeeded, and the run failed only because its output was refused. */
bool response_is_unreadable(const struct response *response);

bool response_has_form(const struct response *response);

/* From a tape, which may have been edited, or recorded with fewer patterns. */
struct response response_of_stored(const struct response *stored, struct redactor *redactor,
                                   struct arena *arena);

struct row_context {
    bool sided;  /* there are two commands */
    bool paired; /* there are cases */
    bool timed, same_seeds;
    bool in_rounds;           /* the two runs of a round are to be paired */
    bool stored;              /* the case gives its redacted id and columns */
    struct shard_claim shard; /* a run without --shard is the one part of one */
};

const char *run_side_name(enum run_side side);

/* Whether it did not fail, and no record of its own says `"ok": false`. */
bool response_is_ok(const struct response *response);

/* Appends at least one line, and gives response_is_ok(). */
bool rows_add(struct buffer *out, const struct run *run, const struct response *response,
              struct row_context context);

#endif
