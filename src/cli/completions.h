/* Shell completions, from the command and option tables. */
#ifndef STOCHGATE_CLI_COMPLETIONS_H
#define STOCHGATE_CLI_COMPLETIONS_H

#include "base/memory/buffer.h"

/* The shells' names by index; NULL past the last. */
const char *completions_shell_name(size_t index);

/* `shell` is one of those names. */
void completions_write(struct buffer *out, const char *shell);

#endif
