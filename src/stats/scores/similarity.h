/* How far two texts share their words. */
#ifndef STOCHGATE_STATS_SCORES_SIMILARITY_H
#define STOCHGATE_STATS_SCORES_SIMILARITY_H

#include <stddef.h>

/* ROUGE-L takes time in the product of the two lengths: about half a second at this many. */
enum { SIMILARITY_MOST_TOKENS = 100000 };

/* UTF-8, or any bytes; no NUL needs to end it. */
struct passage {
    const char *text;
    size_t length;
};

/* Both are symmetric and run from 0 to 1. A text with no tokens scores 1 against the very same
 * bytes, and otherwise 0. */
double similarity_f1(struct passage left, struct passage right);

/* NaN if both texts have over SIMILARITY_MOST_TOKENS tokens. */
double similarity_rouge_l(struct passage left, struct passage right);

#endif
