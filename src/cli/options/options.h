/* The commands and options that there are, and a command line parsed by them. */
#ifndef STOCHGATE_CLI_OPTIONS_OPTIONS_H
#define STOCHGATE_CLI_OPTIONS_OPTIONS_H

#include <stdint.h>

#include "base/text/names.h"

enum exit_code { EXIT_PASS = 0, EXIT_FAIL = 1, EXIT_NO_VERDICT = 2, EXIT_WARN = 3 };

/* How a row of the option table names the commands that take it. */
enum command_bit {
    FOR_COMPARE = 1 << 0,
    FOR_CHECK = 1 << 1,
    FOR_RUN = 1 << 2,
    FOR_RECORD = 1 << 3,
    FOR_CALIBRATE = 1 << 4,
    FOR_INIT = 1 << 5,
    FOR_HISTORY = 1 << 6,

    FOR_COMPARING = FOR_COMPARE | FOR_RUN,           /* those that have a baseline */
    FOR_JUDGING = FOR_COMPARE | FOR_CHECK | FOR_RUN, /* those that give a verdict */
    /* `record` and `calibrate` gate samples against themselves, so they take thresholds too. */
    FOR_CHANGES =
        FOR_COMPARING | FOR_RECORD | FOR_CALIBRATE | FOR_HISTORY, /* those that test for a change */
    FOR_GATING = FOR_CHANGES | FOR_CHECK,                         /* those that apply a policy */
    FOR_READING = FOR_GATING | FOR_INIT,                          /* those that read samples */
    FOR_ALL = 0xffff,
};

struct options;

/* Each is a file in cli/commands, and a row of the table in cli/main.c. */
struct command {
    const char *name;
    enum command_bit bit;
    const char *summary;
    const char *examples, *usage; /* whole lines, for --help */

    /* Prints its own diagnostics, and gives the exit code. */
    int (*run)(const struct options *options);
};

/* What becomes of a value, and the type of the field that takes it. */
enum option_storage {
    STORE_SWITCH,     /* bool */
    STORE_TEXT,       /* const char *; the last one given wins */
    STORE_ONCE,       /* the same, but a second is an error, as it would hide the first */
    STORE_LIST,       /* struct names */
    STORE_NUMBER,     /* uint64_t, from `least` to `most` */
    STORE_POLICY_KEY, /* no field: policy_set_flag() takes it, and checks it */
};

/* A row of the table in option_table.c, from which options are parsed, explained and completed. */
struct option_row {
    const char *name;     /* with its dashes */
    char letter;          /* or 0 */
    const char *argument; /* NULL for a switch; "FILE" completes as a file name */
    const char *help;
    unsigned commands;  /* command bits. Rows for different commands may share a name */
    unsigned prominent; /* the commands whose short help explains it; the rest only name it */

    enum option_storage storage;
    size_t offset; /* of the field in struct options */
    uint64_t least, most;

    /* The values on offer, listed up to a NULL or from a registry. A text option takes no others.
     */
    const char *const *words;
    const char *(*registry)(size_t index);
};

/* The next row after `row` that any of the commands takes, or NULL. NULL gives the first. */
const struct option_row *option_next(const struct option_row *row, unsigned commands);

/* The values on offer, by index; NULL after the last. */
const char *option_choice(const struct option_row *row, size_t index);

struct policy_flag {
    const char *name, *value;
};

/* Strings point into argv, and are NULL where nothing was given. */
struct options {
    const struct command *const *commands; /* all there are, the default first; ends with NULL */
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

    const char *history, *run_by, *suite, *name;

    uint64_t runs, jobs, warmup_runs, looks; /* 0 where not given */
    bool timed;
    const char *cases, *timeout, *shell, *shard, *tape, *tape_mode;
    const char *against, *commit, *build;
    const char *budget;
    bool same_seeds;

    const char *format, *color;
    struct names reports; /* each FORMAT=FILE */
    uint64_t warn_exit, fail_exit;
    bool quiet, verbose;

    uint64_t seed, threads;
    const char *completions; /* a shell */
    bool help, version;
};

/* Takes main()'s arguments. Call it once in a process, and release whatever the outcome. */
bool options_parse(struct options *options, const struct command *const *commands, int count,
                   char **arguments, struct error *error);
void options_release(struct options *options);

#endif
