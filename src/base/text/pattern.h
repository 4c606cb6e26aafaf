/* A policy's regular expressions: PCRE2 over UTF-8, with bounded work. */
#ifndef STOCHGATE_BASE_TEXT_PATTERN_H
#define STOCHGATE_BASE_TEXT_PATTERN_H

#include "base/error.h"

/* For one thread at a time. */
struct pattern;

enum search_outcome { SEARCH_ABSENT, SEARCH_FOUND, SEARCH_GAVE_UP };

struct search {
    enum search_outcome outcome;
    size_t start, end; /* of what was found, in bytes */
};

/* NULL, with the error filled, if the pattern is not valid. */
struct pattern *pattern_open(const char *text, struct place place, struct error *error);

/* The first match at or after byte `from`. In `text`, a byte that is not valid UTF-8 matches
 * nothing, and the rest is still searched. */
struct search pattern_search(struct pattern *pattern, const char *text, size_t length, size_t from);

/* Where the first match starts, at or after byte `from`, that more text might complete; `length`
 * if there is none. */
size_t pattern_unfinished_start(struct pattern *pattern, const char *text, size_t length,
                                size_t from);

/* NULL is allowed. */
void pattern_close(struct pattern *pattern);

#endif
