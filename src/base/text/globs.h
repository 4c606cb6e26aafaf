/* Many patterns, of which those that a value fits are found without trying each. */
#ifndef STOCHGATE_BASE_TEXT_GLOBS_H
#define STOCHGATE_BASE_TEXT_GLOBS_H

#include "base/memory/multimap.h"
#include "base/text/names.h"

/* It lives in an arena, and borrows the patterns. Zeroed, it has none. */
struct globs {
    const struct glob_outline *outlines;
    size_t count;
};

struct globs globs_make(const struct names *patterns, struct arena *arena);

/* Adds the position of each pattern for which name_matches() holds, in no order and perhaps more
 * than once. Safe to call from several threads. */
void globs_find(const struct globs *globs, const char *value, struct positions *found);

bool globs_match(const struct globs *globs, const char *value);

#endif
