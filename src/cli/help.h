/* --help and --completions, both from the command and option tables. */
#ifndef STOCHGATE_CLI_HELP_H
#define STOCHGATE_CLI_HELP_H

#include "cli/options/options.h"

/* One screen, or every option explained under --verbose. */
void help_write(struct buffer *out, const struct options *options);

/* The script for the shell that --completions names. */
void completions_write(struct buffer *out, const struct options *options);

#endif
