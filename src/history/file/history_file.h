/* The history file: JSON Lines, of which each adds a run, drops one, or accepts levels. Lines are
 * only ever appended, and each stands alone, so the union of two files is a file.
 *
 * A line has the version, the run's name under "run", "drop" or "accept", perhaps a "note", and
 * a "time": when it was added, in UTC and never before the newest line, or its date in a
 * data.js. Its "checks" are groups of series, each with a "metric", "stat" and "better", perhaps
 * a "unit" and "exact", the columns that it is sliced "by", and "values". A run keeps the place
 * at which its name first appears. */
#ifndef STOCHGATE_HISTORY_FILE_HISTORY_FILE_H
#define STOCHGATE_HISTORY_FILE_HISTORY_FILE_H

#include "base/text/span.h"
#include "history/series/series.h"

/* The key that starts each line, and holds its version. */
#define HISTORY_MARK "stochgate_history"
enum { HISTORY_VERSION = 1 };

enum record_kind { RECORD_RUN, RECORD_DROP, RECORD_ACCEPT, RECORD_KIND_COUNT };

/* The key that holds the name of the record's run. */
static inline const char *record_key(enum record_kind kind)
{
    return kind == RECORD_RUN ? "run" : kind == RECORD_DROP ? "drop" : "accept";
}

/* A line, without its checks. */
struct record {
    enum record_kind kind;
    const char *name, *time, *note; /* the note may be NULL */
    struct span text;
    size_t line;
};

/* A file's lines. It borrows the text. A zeroed struct has none. */
struct records {
    const char *path;
    struct record *items; /* by time, and then by line */
    size_t count;
    struct dictionary names;     /* of every run that was added or dropped, as first seen */
    const struct record **alive; /* by code in `names`: its newest run, or NULL if it is dropped */
    struct arena arena;
};

/* Whether the text starts as a history file does. An empty one counts. */
bool records_detect(struct span head);

/* Release the records whatever the outcome. */
bool records_parse(struct records *records, struct span text, const char *path,
                   struct error *error);

/* The run of that name, or NULL if there is none or it is dropped. */
const struct record *records_find(const struct records *records, const char *name);

/* Fills an empty history with the newest `most` runs, or with all for 0. The checks of older runs
 * are not parsed. */
bool records_load(const struct records *records, size_t most, struct history *history,
                  struct error *error);

/* Fills a history that has only its path with one run. */
bool record_load(const struct record *run, struct history *history, struct error *error);

void records_release(struct records *records);

/* Appends the record as a line, with the values that the history has at `run`. With a NULL history
 * it has no checks. */
void record_write(struct buffer *out, const struct record *record, const struct history *history,
                  size_t run);

/* A history file that no other stochgate can change until it is closed. */
struct locked_file {
    struct buffer text;
    struct records records;
    int descriptor;
};

/* Waits for the lock, and reads the file. Close it whatever the outcome. */
bool locked_file_open(struct locked_file *file, const char *path, bool create, struct error *error);

/* Replaces the file by itself and `lines` in one step, so that a kill or a full disk loses nothing.
 */
bool locked_file_append(struct locked_file *file, const struct buffer *lines, struct error *error);

void locked_file_close(struct locked_file *file);

#endif
