/* A result's reports and exit code. */
#ifndef STOCHGATE_CLI_STEPS_OUTPUT_H
#define STOCHGATE_CLI_STEPS_OUTPUT_H

#include "base/redaction/redactor.h"
#include "cli/options/options.h"
#include "report/common/writers.h"

/* False if `path`, given with `flag`, cannot be written, or would overwrite the policy, an operand
 * or a shard. */
bool output_check_path(const struct options *options, const char *flag, const char *path,
                       struct error *error);

/* Checks every --report. Call it before any slow work, and before output_write(). */
bool output_check(const struct options *options, struct error *error);

/* The files that a baseline or a tape, their owner, depends on. */
struct dependents {
    const char *owner;
    const struct dependency *items;
    size_t count;
};

/* False if a report or -o would overwrite one of them. */
bool output_check_depends(const struct options *options, struct dependents files,
                          struct error *error);

/* Redacts the result, sets its exit code, writes every report, and gives the code: EXIT_NO_VERDICT,
 * once it has said why, if any could not be written. */
int output_write(const struct options *options, struct redactor *redactor, struct result *result);

/* Anything with a verdict and reports, already redacted. */
struct reported {
    const void *subject;

    /* `format` is a name that --format or --report was given; "=FILE" may follow it. */
    void (*write)(struct buffer *out, const char *format, const struct report_style *style,
                  const void *subject);
    enum status verdict;
    int *exit_code; /* in the subject, whose reports show it */
};

/* As output_write(). */
int output_write_reports(const struct options *options, const struct reported *reported);

#endif
