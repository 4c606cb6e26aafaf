/* A result's reports and exit code. */
#ifndef STOCHGATE_CLI_STEPS_OUTPUT_H
#define STOCHGATE_CLI_STEPS_OUTPUT_H

#include "cli/options/options.h"
#include "gate/result/result.h"

/* False if `path`, given with `flag`, cannot be written, or would overwrite the policy, an operand
 * or a shard. */
bool output_check_path(const struct options *options, const char *flag, const char *path,
                       struct error *error);

/* Checks every --report. Call it before any slow work, and before output_write(). */
bool output_check(const struct options *options, struct error *error);

/* Sets the result's exit code, writes every report, and gives the code: EXIT_NO_VERDICT, once it
 * has said why, if any could not be written. */
int output_write(const struct options *options, struct result *result);

#endif
