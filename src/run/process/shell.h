/* Words as a POSIX shell writes them. */
#ifndef STOCHGATE_RUN_PROCESS_SHELL_H
#define STOCHGATE_RUN_PROCESS_SHELL_H

#include "base/error.h"
#include "base/memory/arena.h"
#include "base/memory/buffer.h"
#include "base/text/names.h"

#define SHELL_DEFAULT "sh"
#define SHELL_NONE "none"

/* Appends the arguments that run `command`: the shell's own words, -c and the command; or for
 * SHELL_NONE the command's words, with quotes and backslashes undone and nothing expanded. */
bool shell_arguments(const char *shell, const char *command, struct names *arguments,
                     struct arena *arena, struct error *error);

/* Appends `word` so that a shell reads it back, except for line ends at its end. The result is
 * one line, which text_add_visible() leaves as it is. */
void shell_add_quoted(struct buffer *out, const char *word);

#endif
