/* The data.js that github-action-benchmark keeps. Of a commit, only the id is read. */
#ifndef STOCHGATE_HISTORY_SOURCES_DATA_JS_H
#define STOCHGATE_HISTORY_SOURCES_DATA_JS_H

#include "base/text/span.h"
#include "history/series/series.h"

bool data_js_detect(struct span head);

struct data_js_choice {
    const char *suite; /* may be NULL if the file has just one */
    size_t most_runs;  /* only the newest are loaded; 0 for all */
    bool ignore_procs; /* as in struct input_options */
};

/* Fills a history that has only its path. */
bool data_js_load(struct span text, const struct data_js_choice *choice, struct history *history,
                  struct error *error);

#endif
