/* A path to a history: a history file, a data.js, a directory with an entry for each run, or a
 * table with a column that names the runs. */
#ifndef STOCHGATE_HISTORY_SOURCES_LOAD_H
#define STOCHGATE_HISTORY_SOURCES_LOAD_H

#include "history/series/series.h"

/* Fills a zeroed table from the samples at the paths, with the column of `run_by` as labels. */
struct sample_reader {
    bool (*read)(void *context, struct names paths, struct table *table, struct error *error);
    void *context;
};

struct history_source {
    const char *path;
    const char *run_by, *suite;  /* NULL where not given */
    size_t most_runs;            /* only the newest are loaded; 0 for all */
    bool ignore_procs;           /* for a data.js */
    const struct policy *policy; /* says what samples are reduced to */
    struct sample_reader reader;
};

enum source_kind {
    SOURCE_ABSENT,
    SOURCE_DIRECTORY,
    SOURCE_STREAM, /* a pipe, which cannot be looked at and then read */
    SOURCE_HISTORY_FILE,
    SOURCE_DATA_JS,
    SOURCE_SAMPLES, /* any other file, even one that is empty or cannot be read */
};

enum source_kind history_source_kind(const char *path);

/* Fills a zeroed history, which the caller releases whatever the outcome. A path at which there is
 * nothing gives an empty history that is `absent`. */
bool history_load(struct history *history, const struct history_source *source,
                  struct error *error);

#endif
