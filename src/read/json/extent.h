/* Where a JSON value ends, judged by its brackets and quotes alone. */
#ifndef STOCHGATE_READ_JSON_EXTENT_H
#define STOCHGATE_READ_JSON_EXTENT_H

#include "base/text/span.h"

/* The length of the value that starts `text`; 0 if it may run past the end. */
size_t json_extent(struct span text);

/* The length up to the next blank or punctuation after the first byte, or up to the end. */
size_t json_word_extent(struct span text);

/* The length up to and with the first bracket that nests deeper than the limit; 0 if none does. */
size_t json_too_deep(struct span text);

#endif
