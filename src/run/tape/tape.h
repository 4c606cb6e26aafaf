/* A tape: what it holds, finding the response to a run, adding new ones, and going stale. */
#ifndef STOCHGATE_RUN_TAPE_TAPE_H
#define STOCHGATE_RUN_TAPE_TAPE_H

#include "run/records/response.h"

enum { TAPE_VERSION = 1, TAPE_MOST_BYTES = 1 << 30 };

#define TAPE_VERSION_KEY "stochgate_tape"

/* One run and its response. Strings are valid UTF-8, and "" where there is nothing. */
struct tape_entry {
    const char *command, *case_id, *case_sha256;
    uint32_t seed;
    struct response response;
    size_t line; /* where it was read; 0 if this process recorded it */
};

/* A zeroed one is empty. */
struct tape_file {
    const char *note; /* or NULL */
    struct dependency *depends;
    size_t depend_count;
    struct tape_entry *entries;
    size_t entry_count;
    struct arena arena;
};

/* An empty file is an empty tape. The caller frees the lists and arena whatever the outcome. */
bool tape_file_read(struct tape_file *file, const char *path, struct error *error);

/* Replaces the file in one step. */
bool tape_file_write(const struct tape_file *file, const char *path, struct error *error);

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
    const char *const *commands; /* by side, redacted */
    struct redactor *redactor;
    struct tape_file file;
    struct dictionary keys; /* each entry's seed, command and case; its code is the entry's index */
    struct buffer key;
    const char *stale; /* why its old responses were dropped, or NULL */
    bool changed;
    size_t replayed, recorded;
};

/* Call tape_close() whatever the outcome. A stale tape is an error in TAPE_REPLAY alone. */
bool tape_open(struct tape *tape, const struct tape_config *config, const char *const *commands,
               struct redactor *redactor, struct error *error);

/* NULL if the run must be taken afresh. */
const struct response *tape_find(struct tape *tape, const struct run *run);

/* Says what has changed since the tape was recorded, and gives false. */
bool tape_explain_miss(const struct tape *tape, const struct run *run, struct error *error);

void tape_add(struct tape *tape, const struct run *run, const struct response *response);

/* Writes the tape if it has changed. TAPE_RECORD drops the old responses only once the sampling
 * is `complete`. */
bool tape_save(struct tape *tape, bool complete, struct error *error);
void tape_close(struct tape *tape);

#endif
