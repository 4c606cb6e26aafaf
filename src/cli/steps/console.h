/* Standard output and standard error. */
#ifndef STOCHGATE_CLI_STEPS_CONSOLE_H
#define STOCHGATE_CLI_STEPS_CONSOLE_H

#include "cli/options/options.h"
#include "report/report.h"

/* Prints "stochgate: " and one line on standard error. Users' bytes cannot drive the terminal.
 * The built-in secrets are taken out; for a policy's too, see job_refuse(). */
void console_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints the error, and gives EXIT_NO_VERDICT. */
int console_refuse(const struct error *error);

/* Prints and releases `text`. Gives EXIT_PASS, or EXIT_NO_VERDICT once it has said why. */
int console_print(struct buffer *text);

/* Whether the descriptor is a terminal that understands escape sequences. */
bool console_is_terminal(int descriptor);

/* For a report that goes to `path`, where "-" is standard output. */
struct report_style console_style(const struct options *options, const char *path);

/* One line on a terminal's standard error that shows how long work is going, and then vanishes. */
struct progress {
    bool wanted, shown;
    double next_time; /* on the monotonic clock, in seconds */
};

/* It stays silent under --quiet, off a terminal, and for work that ends quickly. */
struct progress progress_start(const struct options *options);

/* Cheap enough to call often: the line is redrawn a few times a second. ASCII only. */
void progress_show(struct progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);

/* Call before printing anything else. */
void progress_clear(struct progress *progress);

#endif
