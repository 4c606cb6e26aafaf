/* Scores that are no mean over documents, but a function of sums over all of a task's: perplexity,
 * F1, Matthews correlation. A reader puts two numbers for each document, and reconcile() turns
 * them into values whose mean is the tool's own figure. */
#ifndef STOCHGATE_FORMATS_EVALS_CORPUS_SCORES_H
#define STOCHGATE_FORMATS_EVALS_CORPUS_SCORES_H

#include "formats/evals/runs.h"

/* A log-likelihood and a length, checks passed and made, or the right class and the predicted. */
struct corpus_terms {
    double first, second;
};

/* Declares the metric and puts a document's terms, unless no corpus score has the metric's name,
 * or it cannot take these terms. */
bool corpus_put(const struct reading *reading, struct metric_form form, struct corpus_terms terms);

/* For reconcile(), once tasks and models have their labels. */
void corpus_resolve(const struct sides *sides);

#endif
