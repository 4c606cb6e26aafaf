/* The secrets that are known without a policy. stochgate-redaction(7) lists them. */
#ifndef STOCHGATE_BASE_REDACTION_BUILT_IN_H
#define STOCHGATE_BASE_REDACTION_BUILT_IN_H

#include "base/text/span.h"

struct secret_kind {
    const char *pattern;
    /* A whole match in ASCII holds one of these, in either case; the list ends with NULL. With no
     * list, any text may match. They spare compiling patterns, which outweighs a small job. */
    const char *const *clues;
    size_t least_digits; /* and it holds so many digits, with only spaces and ().- between them */
    bool (*confirms)(struct span match); /* NULL if every match is a secret */
    bool telling;  /* even the start of a match, where a text was cut short, is likely a secret */
    bool personal; /* it is data, and no credential that may be changed to no effect */
};

/* False if no whole match can be in the text, which is ASCII in lower case. */
bool secret_has_clue(const struct secret_kind *kind, const char *lowered);

/* In the order in which they are tried; NULL past the last. */
const struct secret_kind *built_in_secret(size_t index);

/* Patterns for the name of a key or column whose text is a secret: any text, or one with digits. */
extern const char SECRET_KEY_PATTERN[], NUMBER_KEY_PATTERN[];

/* Two broader patterns, by which the first release redacted the commands on its tapes. */
extern const char *const FIRST_RELEASE_PATTERNS[2];

#endif
