/* --help, from the command and option tables. */
#ifndef STOCHGATE_CLI_HELP_H
#define STOCHGATE_CLI_HELP_H

#include "base/memory/buffer.h"
#include "cli/options/options.h"

/* One screen, or every option explained under --verbose. */
void help_write(struct buffer *out, const struct options *options);

#endif
