/* Standard output and standard error. */
#ifndef STOCHGATE_CLI_STEPS_CONSOLE_H
#define STOCHGATE_CLI_STEPS_CONSOLE_H

#include "cli/options/options.h"
#include "report/report.h"

/* Prints "stochgate: " and one line on standard error. Users' bytes cannot drive the terminal. */
void console_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints the error, and gives EXIT_NO_VERDICT. */
int console_refuse(const struct error *error);

/* Prints and releases `text`. Gives EXIT_PASS, or EXIT_NO_VERDICT once it has said why. */
int console_print(struct buffer *text);

/* Whether the descriptor is a terminal that understands escape sequences. */
bool console_is_terminal(int descriptor);

/* In columns; 0 if the descriptor is no terminal. */
size_t console_width(int descriptor);

/* For a report that goes to `path`, where "-" is standard output. */
struct report_style console_style(const struct options *options, const char *path);

#endif
