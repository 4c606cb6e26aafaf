#ifndef STOCHGATE_CLI_COMMANDS_HISTORY_SHOW_H
#define STOCHGATE_CLI_COMMANDS_HISTORY_SHOW_H

#include "cli/steps/job.h"

/* Reports on the history that is the second operand. Prints any error, and gives the exit code. */
int history_show(struct job *job);

#endif
