/* Files, directories and pipes to tables. */
#ifndef STOCHGATE_FORMATS_INPUT_H
#define STOCHGATE_FORMATS_INPUT_H

#include "base/text/span.h"
#include "table/request.h"

struct format;
struct redactor;

/* Called now and then while a large input is read, from any reading thread, one call at a time.
 * `total` is 0 where the size is unknown. */
struct input_progress {
    void (*show)(void *context, uint64_t bytes_read, uint64_t total);
    void *context;
};

/* Samples that are in memory already, in any format. They are read as a file of these bytes is. */
struct input_text {
    const char *name; /* for messages and reports; NULL if there are none */
    struct span bytes;
    bool unredacted; /* they are as the commands printed them */
};

/* As the user gave them. */
struct input_options {
    struct names baseline, candidate; /* each a file, a directory of shards, or "-" */
    bool split;                       /* `candidate` holds both sides */
    const char *split_by;             /* COLUMN[=BASE,CAND]; NULL leaves it to the format */
    struct names where;               /* each COLUMN=VALUE */
    const char *format;               /* NULL to detect it */
    const char *rows;                 /* dotted path to the rows in a JSON document, or NULL */
    bool ignore_procs;                /* --ignore-procs */
    struct input_text held; /* stands for `candidate`; `format` and `rows` do not apply to it */
    /* It is the output of one run among many. `format` and `rows` then apply to `held` too, and
     * what a format does with two sides is left until all the runs are read. */
    bool one_run;
    const struct format *const *extra_formats; /* tried first; NULL ends the list */
    struct redactor *redactor;  /* puts back the secrets that it knows or can learn; or NULL */
    struct names renamed_cases; /* in pairs: a name that a stored file may have, and today's */
    size_t threads;
    struct input_progress progress; /* `show` is NULL if there is none */
};

/* Fills two zeroed tables, which the caller releases whatever the outcome. With no baseline path
 * and no split, `baseline` stays empty. A side that is read has at least one row. */
bool input_read(const struct input_options *options, const struct request *request,
                struct table *baseline, struct table *candidate, struct error *error);

/* The name of the format that the text would be read in; NULL, with the error, if it is refused. */
const char *input_detect(const struct input_text *text, struct error *error);

/* The names that `format` takes, by index; NULL past the last. */
const char *input_format_name(const struct format *const *extra_formats, size_t index);

#endif
