/* A score's columns, turned into one column of numbers a side that the gate takes as any other. */
#ifndef STOCHGATE_GATE_SCORES_SCORING_H
#define STOCHGATE_GATE_SCORES_SCORING_H

#include "gate/grouping/grouping.h"

/* One distinct text of a column. 1, 1.0, true and yes are one class. */
struct column_text {
    const char *name; /* as written; NULL if it means that there is no value */
    double number;    /* NaN unless it is a number or a boolean */
};

struct vocabulary {
    const struct column *column;
    struct column_text *values; /* by the column's codes */
    bool has_text, has_fraction;
    bool within_0_to_1; /* no number is outside 0 to 1 */
};

/* The column must be kept as labels. The caller frees `values`. */
struct vocabulary vocabulary_read(const struct column *column);

/* NULL if the row has no value. */
const struct column_text *vocabulary_text(const struct vocabulary *vocabulary, size_t row);

/* Numbered alike for every column that is added. A zeroed list is empty. */
struct classes {
    struct dictionary keys;
    struct column_text *items;
    size_t count;
};

struct scoring_side {
    const char *lacking; /* a column that this side does not have; then nothing else is set */
    const struct column *label, *prediction; /* for categories, both are its one column */

    /* One number a row, NaN if either column has no value: 1 for a right class and 0 for a wrong
     * one, the error, the loss for `brier` and `log_loss`, the prediction for `auc`,
     * `average_precision` and `ece`, or the similarity. */
    struct column derived;
    uint32_t *labels, *predictions; /* each row's class; NULL where the score has none */

    /* For a binary score, the negative rows whose prediction is no label. They count as right. */
    size_t stray_count, first_stray, negative_count;
};

struct scoring {
    const struct metric *metric;
    const struct table *const *tables;
    struct scoring_side sides[SIDE_COUNT];
    struct classes classes;
    bool binary; /* the rows' classes are NEGATIVE and POSITIVE, and not those of `classes` */
    bool macro;
    bool two_labels; /* or fewer */
};

/* Asks for all that a metric reads, whether it is a score or not. */
void scoring_request(struct request *request, const struct metric *metric);

/* Release the scoring whatever the outcome. */
bool scoring_make(struct scoring *scoring, const struct metric *metric,
                  const struct table *const tables[SIDE_COUNT], struct error *error);
void scoring_release(struct scoring *scoring);

/* The step of scoring_make() for a classifier, in classify.c: finds the positive class, and each
 * row's true and predicted class. The columns must be bound. */
bool classify_rows(struct scoring *scoring, struct error *error);

/* Whether the score reads its prediction as a number, and not as a class. */
bool score_takes_numbers(enum score_kind kind);

/* Whether only the order of the predictions counts, so that they may be any numbers. */
bool score_is_of_ranks(enum score_kind kind);

/* Whether the score is other than the mean of its derived column. */
bool score_is_resampled(enum score_kind kind);

/* Refuses the settings that the score cannot follow. */
bool score_settings_fit(const struct metric *metric, const struct settings *settings,
                        struct error *error);

/* What follows is in cases.c, and is about the paired cases that a report lists. */

/* Which way a row's derived value is better, given the metric's direction. */
enum better scoring_row_better(const struct scoring *scoring, enum better better);

/* Whether a wrong answer in this row of the candidate lowers the score. */
bool scoring_row_counts(const struct scoring *scoring, size_t row);

/* The case's label and its predictions, as the files have them. The candidate's row is NO_ROW for a
 * case that it lacks. NULL for a score whose own values say more, and where a rule may ban
 * the text. */
const char *scoring_describe_case(const struct scoring *scoring, const struct policy *policy,
                                  const size_t rows[SIDE_COUNT], struct arena *arena);

#endif
