/* How far two texts share their words. They are read as UTF-8, but may hold any bytes. */
#ifndef STOCHGATE_STATS_SCORES_SIMILARITY_H
#define STOCHGATE_STATS_SCORES_SIMILARITY_H

#include "base/text/span.h"

/* ROUGE-L takes time in the product of the two lengths: about half a second at this many. */
enum { SIMILARITY_MOST_TOKENS = 100000 };

/* Both are symmetric and run from 0 to 1. A text with no tokens scores 1 against the very same
 * bytes, and otherwise 0. */
double similarity_f1(struct span left, struct span right);

/* NaN if both texts have over SIMILARITY_MOST_TOKENS tokens. */
double similarity_rouge_l(struct span left, struct span right);

#endif
