/* The data.js that github-action-benchmark keeps. Of a commit, only the id is read. */
#ifndef STOCHGATE_HISTORY_SOURCES_DATA_JS_H
#define STOCHGATE_HISTORY_SOURCES_DATA_JS_H

#include "base/text/span.h"
#include "history/series/series.h"

bool data_js_detect(struct span head);

/* Fills a history that has only its path with the newest `most` runs, or with all for 0. `suite`
 * may be NULL if the file has just one. */
bool data_js_load(struct span text, const char *suite, size_t most, struct history *history,
                  struct error *error);

#endif
