/* How the commands are started, and how a person starts one run again. */
#ifndef STOCHGATE_RUN_PROCESS_LAUNCHER_H
#define STOCHGATE_RUN_PROCESS_LAUNCHER_H

#include "run/process/process.h"
#include "run/schedule/schedule.h"

#define SEED_SETTING "STOCHGATE_SEED="
#define OUT_SETTING "STOCHGATE_OUT="

struct launcher_config {
    const char *commands[RUN_SIDES]; /* the baseline's may be NULL */
    const char *shell;
    const struct process_site *sites; /* by side; or NULL */
    const char *cases_path;           /* or NULL */
    double timeout;
    bool timed, discards_output;
};

struct launcher {
    struct launcher_config config;
    struct redactor *redactor;
    const char *shown[RUN_SIDES];                   /* the commands, redacted, as valid UTF-8 */
    const char *taped[RUN_SIDES];                   /* the same, with stand-ins for personal data */
    struct names arguments[RUN_SIDES], environment; /* each ends with NULL */
    char seed_setting[sizeof SEED_SETTING "4294967295"];
    const char *out_folder; /* which the caller sets; without one, STOCHGATE_OUT is empty */
    struct buffer out_setting;
};

/* Call launcher_close() whatever the outcome, and do not move the launcher until then. */
bool launcher_open(struct launcher *launcher, const struct launcher_config *config,
                   struct redactor *redactor, struct arena *arena, struct error *error);

/* It holds until the next call. */
struct process_config launcher_prepare(struct launcher *launcher, const struct run *run);

/* The run's STOCHGATE_OUT, or NULL. It holds until the next call of either. */
const char *launcher_out_path(struct launcher *launcher, const struct run *run);

/* One line for a POSIX shell, redacted. */
const char *launcher_replay(const struct launcher *launcher, const struct run *run,
                            struct arena *arena);

void launcher_close(struct launcher *launcher);

/* Appends the arguments that run `command`: the shell's own words, -c and the command; or for
 * "none" the command's words, with quotes and backslashes undone and nothing expanded. */
bool launcher_add_arguments(const char *shell, const char *command, struct names *arguments,
                            struct arena *arena, struct error *error);

/* Appends `word` so that a shell reads it back, except for line ends at its end. The result is
 * one line, which text_add_visible() leaves as it is. */
void launcher_add_quoted(struct buffer *out, const char *word, struct arena *arena);

/* Appends each of those arguments, quoted, after a space. */
void launcher_add_command(struct buffer *out, const char *shell, const char *command,
                          struct arena *arena);

#endif
