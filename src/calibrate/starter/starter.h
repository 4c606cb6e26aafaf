/* A first policy for one set of samples. It holds names and figures, and no value of any cell. */
#ifndef STOCHGATE_CALIBRATE_STARTER_STARTER_H
#define STOCHGATE_CALIBRATE_STARTER_STARTER_H

#include "calibrate/calibrate.h"

/* The narrowest tolerances that are proposed. */
#define STARTER_LEAST_SHARE 0.05
#define STARTER_LEAST_POINTS 0.02

struct starter_metric {
    const struct column *column; /* for a score, one that has only its name */
    struct score score;
    enum better better; /* BETTER_SAME if there is not even a guess */
    bool guessed, rate;

    bool relative;
    double tolerance;
    const struct sensitivity *typical; /* the check that the tolerance suits, or NULL */

    bool tested, too_few; /* some check has two values; some check would warn of too few */
    double least_present; /* a share of rows that may be demanded; NaN if no value is missing */
    double least_rate;    /* the same for runs that succeed, if this tells which did; else NaN */
};

/* A zeroed starter is empty. It borrows from the table and the policy given. */
struct starter {
    size_t rows;
    bool sought;          /* slices, pairs and clusters were looked for */
    struct policy design; /* a shallow copy of the one given; what is guessed has no place */
    struct starter_metric *metrics;
    size_t metric_count, score_count; /* the scores come first */
    bool unscored; /* there are labels and predictions, but the gate can compute no score of them */
    struct error why_unscored;
    struct calibration calibration;
    struct arena arena;
};

/* Adds the columns that might arrange the rows, going by a table that was surveyed, and says
 * whether there are any. The request borrows their names. */
bool starter_widen_request(struct request *request, const struct table *surveyed);

/* `given` holds what flags have settled already. Release the starter whatever the outcome. */
bool starter_make(struct starter *starter, const struct policy *given, const struct table *table,
                  const struct calibrate_options *options, struct error *error);
void starter_release(struct starter *starter);

/* BETTER_SAME if the name says nothing. */
enum better guess_direction(const char *name);

/* The columns that are named like a model's. Each is NULL if there is none. */
struct model_columns {
    const struct column *label, *prediction, *probability;
};

/* All are NULL unless there is a label and one of the others. */
struct model_columns guess_model_columns(const struct table *table);

/* Adds the scores that `given` names or, if it names no metric, those that the columns suggest. */
void starter_add_scores(struct starter *starter, const struct policy *given,
                        const struct table *table);

/* Whether the column is the labels or predictions of a score that was added. */
bool starter_scores_use(const struct starter *starter, const char *name);

/* Sets the slices, pairs and clusters that neither the format nor `given` has. */
void guess_grouping(struct starter *starter, const struct policy *given, const struct table *table);

#endif
