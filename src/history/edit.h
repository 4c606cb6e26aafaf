/* Changes to a history file. Each is made whole, under a lock, or not at all. */
#ifndef STOCHGATE_HISTORY_EDIT_H
#define STOCHGATE_HISTORY_EDIT_H

#include "base/redaction/redactor.h"
#include "history/series/series.h"

struct history_edit {
    const char *path;
    const char *note; /* or NULL */
    const struct policy *policy;
    struct redactor *redactor; /* for all that is stored */
    struct buffer *news;       /* takes lines for people, which say what was done */
};

/* Runs from one source. */
struct new_runs {
    struct history history;
    bool imported; /* from another history, which may well have been imported before */
};

/* Adds the runs that the file lacks, and creates it if need be. A name that it has with other
 * values is an error, unless the run is imported; `update` replaces those values. */
bool history_add(const struct history_edit *edit, struct new_runs *sources, size_t count,
                 bool update, struct error *error);

bool history_drop(const struct history_edit *edit, const struct names *runs, struct error *error);

/* Accepts the levels that a run has, or the newest for NULL, in the series that fit both `where`
 * and the policy. */
bool history_accept(const struct history_edit *edit, const char *run, const struct names *where,
                    struct error *error);

#endif
