/* A command line, parsed. Strings point into argv, and are NULL where nothing was given. */
#ifndef STOCHGATE_CLI_OPTIONS_OPTIONS_H
#define STOCHGATE_CLI_OPTIONS_OPTIONS_H

#include <stdint.h>

#include "base/text/names.h"
#include "cli/command.h"

struct policy_flag {
    const char *name, *value;
};

struct options {
    const struct command *command;
    bool command_named; /* rather than the default */
    struct names operands;

    const char *policy;
    struct policy_flag *policy_flags; /* in the order given */
    size_t policy_flag_count;

    struct names baseline, candidate, where;
    const char *split_by, *rows, *input_format;
    bool ignore_procs;

    const char *output, *note;
    struct names depends;
    bool summary, update;

    uint64_t runs, jobs, warmup_runs, looks; /* 0 where not given */
    bool timed;
    const char *cases, *timeout, *shell, *shard, *tape, *tape_mode;

    const char *format, *color;
    struct names reports; /* each FORMAT=FILE */
    uint64_t warn_exit, fail_exit;
    bool quiet, verbose;

    uint64_t seed, threads;
    const char *completions; /* a shell */
    bool help, version;
};

/* `arguments` follows the program's name and ends with NULL. Release whatever the outcome. */
bool options_parse(struct options *options, char *const *arguments, struct error *error);
void options_release(struct options *options);

#endif
