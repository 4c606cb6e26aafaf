/* Long names cut to a width. A name is a run of words, which end at a separator or a capital. The
 * words that the most names share say the least, and are the first to give way to "...". */
#ifndef STOCHGATE_REPORT_COMMON_SHORT_NAMES_H
#define STOCHGATE_REPORT_COMMON_SHORT_NAMES_H

#include "report/common/digest.h"

#define ELISION "..."

/* How often each word occurs in the slices of a digest. */
struct word_counts {
    struct dictionary words;
    size_t *counts; /* by a word's code */
};

struct word_counts word_counts_make(const struct digest *digest);
void word_counts_release(struct word_counts *counts);

/* `name` must be valid UTF-8, and `width` more than that of an elision. */
const char *short_name(struct arena *arena, const struct word_counts *counts, const char *name,
                       size_t width);

/* The same for very little room: first the name loses the keys of its KEY=VALUE parts. */
const char *shortest_name(struct arena *arena, const struct word_counts *counts, const char *name,
                          size_t width);

#endif
