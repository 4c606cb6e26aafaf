/* A tape in use: looking up the response to a run, adding new ones, and going stale. */
#ifndef STOCHGATE_RUN_TAPE_TAPE_H
#define STOCHGATE_RUN_TAPE_TAPE_H

#include "run/schedule/schedule.h"
#include "run/tape/tape_file.h"

enum tape_mode { TAPE_ONCE, TAPE_REPLAY, TAPE_RECORD };

/* By mode; NULL past the last. */
const char *tape_mode_name(size_t mode);

struct tape_config {
    const char *path; /* NULL for no tape: nothing is found, and nothing is kept */
    enum tape_mode mode;
    const char *note; /* NULL keeps the tape's own */
    struct names depends;
};

struct tape {
    struct tape_config config;
    struct redactor *redactor;
    struct tape_file file;
    struct dictionary keys; /* each entry's seed, command and case; its code is the entry's index */
    struct buffer key;
    const char *stale; /* why its old responses were dropped, or NULL */
    bool changed;
    size_t replayed, recorded;
};

/* Call tape_close() whatever the outcome. A stale tape is an error in TAPE_REPLAY alone. */
bool tape_open(struct tape *tape, const struct tape_config *config, struct redactor *redactor,
               struct error *error);

/* `command` is redacted, here and below. NULL if the run must be taken afresh. */
const struct response *tape_find(struct tape *tape, const char *command, const struct run *run);

/* Says what has changed since the tape was recorded, and gives false. */
bool tape_explain_miss(const struct tape *tape, const char *command, const struct run *run,
                       struct error *error);

void tape_add(struct tape *tape, const char *command, const struct run *run,
              const struct response *response);

/* Writes the tape if it has changed. TAPE_RECORD drops the old responses only once the sampling
 * is `complete`. */
bool tape_save(struct tape *tape, bool complete, struct error *error);
void tape_close(struct tape *tape);

#endif
