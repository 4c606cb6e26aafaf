/* A tape: what it holds, finding the response to a run, adding new ones, and going stale.
 *
 * Each of its "depends" has a "sha256" and a "path" from the tape's directory. After each batch
 * the file is sorted by command, case and seed, and replaced in one step. Until then a new
 * response is a comment, which replaces any earlier one for the same run. A shard drops no old
 * response, even when it records. */
#ifndef STOCHGATE_RUN_TAPE_TAPE_H
#define STOCHGATE_RUN_TAPE_TAPE_H

#include "run/records/response.h"

/* A tape has version 2 only if a response in it has a form, which version 1 cannot hold. */
enum { TAPE_PLAIN_VERSION = 1, TAPE_VERSION = 2, TAPE_MOST_BYTES = 1 << 30 };

#define TAPE_VERSION_KEY "stochgate_tape"

/* Starts a comment that holds a response: a JSON list of its seed, command, case, case_sha256,
 * output, error and stderr. */
#define TAPE_APPENDED "#+ "

/* One run and its response. Strings are valid UTF-8, and "" where there is nothing. */
struct tape_entry {
    const char *command, *case_id, *case_sha256;
    struct response response;
    uint32_t seed;
    unsigned line : 31; /* where it was read; 0 if it was appended */
    bool ours : 1;      /* this process recorded it */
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

/* An empty file is an empty tape. Release it whatever the outcome. */
bool tape_file_read(struct tape_file *file, const char *path, struct error *error);

/* The same, and then checks the entries, redacts all but their records, and sorts them. */
bool tape_file_load(struct tape_file *file, const char *path, struct redactor *redactor,
                    struct error *error);

/* By command, case and seed. Of entries that agree in those, only the last is kept. */
void tape_file_sort(struct tape_file *file);
void tape_file_release(struct tape_file *file);

/* Says that a tape would pass its limit, and gives false. */
bool tape_refuse_size(const char *path, struct error *error);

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
    const char *trees; /* with --against, a digest of both trees; else NULL */
};

struct tape {
    struct tape_config config;
    const char *commands[RUN_SIDES]; /* redacted */
    struct redactor *redactor;
    struct tape_file file;
    size_t loaded;     /* the first entries, which are sorted; those that we record follow */
    const char *stale; /* why its old responses were dropped, or NULL */
    bool changed;
    bool begun; /* the file has our dependencies, so responses can be appended to it */
    size_t replayed, recorded;
};

/* Call tape_close() whatever the outcome. A stale tape is an error in TAPE_REPLAY alone. */
bool tape_open(struct tape *tape, const struct tape_config *config, const char *const *commands,
               struct redactor *redactor, struct error *error);

/* Where the tape has a command or a case under the name that the first release gave it, that name
 * is used from now on. */
void tape_keep_former_names(struct tape *tape, struct cases *cases);

/* Whether the entry was recorded with --against, in other trees than ours. */
bool tape_entry_is_stale(const struct tape *tape, const struct tape_entry *entry);

/* The loaded entry that has the same command, case and seed, or NULL. */
const struct tape_entry *tape_entry_like(const struct tape *tape, const struct tape_entry *entry);

/* NULL if the run must be taken afresh. */
const struct response *tape_find(const struct tape *tape, const struct run *run);

/* Says what has changed since the tape was recorded, and gives false. */
bool tape_explain_miss(const struct tape *tape, const struct run *run, struct error *error);

/* Once this returns, the response is in the file. */
bool tape_add(struct tape *tape, const struct run *run, const struct response *response,
              struct error *error);

/* For tape_add(), which has put the entry among the others. */
bool tape_append(struct tape *tape, const struct tape_entry *entry, struct error *error);

/* Puts the file in order, if we have changed it. TAPE_RECORD drops the old responses only once the
 * sampling is `complete`. */
bool tape_save(struct tape *tape, bool complete, struct error *error);

/* Whether a part of a command could change unseen, as a key may. */
bool tape_is_blind(const struct tape *tape);
void tape_close(struct tape *tape);

#endif
