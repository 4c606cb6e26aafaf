/* What a command is. Each is a file in cli/commands, and a row of the table in cli/main.c. */
#ifndef STOCHGATE_CLI_OPTIONS_COMMAND_H
#define STOCHGATE_CLI_OPTIONS_COMMAND_H

enum exit_code { EXIT_PASS = 0, EXIT_FAIL = 1, EXIT_NO_VERDICT = 2, EXIT_WARN = 3 };

/* How a row of the option table names the commands that take it. */
enum command_bit {
    FOR_COMPARE = 1 << 0,
    FOR_CHECK = 1 << 1,
    FOR_RUN = 1 << 2,
    FOR_RECORD = 1 << 3,
    FOR_CALIBRATE = 1 << 4,
    FOR_INIT = 1 << 5,

    FOR_COMPARING = FOR_COMPARE | FOR_RUN,           /* those that have a baseline */
    FOR_JUDGING = FOR_COMPARE | FOR_CHECK | FOR_RUN, /* those that give a verdict */
    /* `record` and `calibrate` gate samples against themselves, so they take thresholds too. */
    FOR_CHANGES = FOR_COMPARING | FOR_RECORD | FOR_CALIBRATE, /* those that test for a change */
    FOR_GATING = FOR_CHANGES | FOR_CHECK,                     /* those that apply a policy */
    FOR_READING = FOR_GATING | FOR_INIT,                      /* those that read samples */
    FOR_ALL = 0xffff,
};

struct options;

struct command {
    const char *name;
    enum command_bit bit;
    const char *summary;
    const char *examples, *usage; /* whole lines, for --help */

    /* Prints its own diagnostics, and gives the exit code. */
    int (*run)(const struct options *options);
};

#endif
