/* Each score that is no plain mean, as a function of a few sums over its rows, so that a resample
 * only adds. */
#ifndef STOCHGATE_STATS_SCORES_FORMULA_H
#define STOCHGATE_STATS_SCORES_FORMULA_H

#include "stats/comparison/comparison.h"

enum formula_kind {
    FORMULA_PRECISION,
    FORMULA_RECALL,
    FORMULA_F1,
    FORMULA_FALSE_POSITIVES, /* their share of the negative rows */
    FORMULA_MCC,
    FORMULA_AUC,
    FORMULA_AVERAGE_PRECISION,
    FORMULA_ECE,
    FORMULA_RMSE,
    FORMULA_R2,
    FORMULA_MIX, /* the total share of the classes that are commoner on side 1 */
};

/* Side 0 is the baseline and side 1 the candidate; either may have no rows. */
enum { SCORED_SIDES = 2 };

/* A binary score has these two classes. */
enum { NEGATIVE, POSITIVE };

struct scored_row {
    double value;  /* the prediction for ranks and ECE, the error for RMSE and R2, else 0 */
    double target; /* the right answer for R2, else 0 */
    double weight; /* 1, or the row's share of its case */
    uint32_t unit; /* rows of one unit are resampled together */
    uint32_t copies;
    uint16_t label, prediction;
    uint8_t side;
};

static inline double full_weight(const struct scored_row *row)
{
    return row->weight * row->copies;
}

struct scored {
    enum formula_kind kind;
    bool macro;  /* over all the classes, and not the positive one */
    bool paired; /* each unit has rows on both sides; otherwise on one */
    size_t class_count, unit_count;
    struct scored_row *rows;
    size_t row_count;
};

/* What one row adds to the sums. */
struct terms {
    size_t count;
    struct term {
        uint32_t slot;
        double amount;
    } items[4];
};

/* A slot is an index into a side's sums. ECE, RMSE and the mix have these: the total weight; the
 * imagined row's amount, with the squared errors of RMSE; and one for each part. A part is a bin's
 * error for ECE, or a class's share for the mix. Average precision has the first two, for the
 * positive rows' weight and the credits. */
enum { TOTAL_SLOT, IMAGINED_SLOT, FIRST_PART_SLOT };

struct formula_side {
    double *sums;          /* as observed */
    double value;          /* NaN if it is undefined */
    double *signs;         /* what each part counts for, as observed */
    double *null_variance; /* for ECE, the variance of each part's sum if the model is calibrated */
    struct terms extremes[2]; /* the rows that would move the score farthest, by direction */
};

struct formula {
    enum formula_kind kind;
    bool macro;
    size_t slot_count, part_count;
    uint16_t *classes; /* those that the rows have; the slots go by their place in this list */
    size_t class_count;
    struct formula_side sides[SCORED_SIDES];
};

/* The values that a score can take. */
struct score_range {
    double least, most;
};

struct score_range formula_range(enum formula_kind kind);

/* The rows must be by side and then by value. Rewrites them into what formula_terms() takes. */
void formula_make(struct formula *formula, struct scored *scored);

/* For one copy of the row. */
struct terms formula_terms(const struct formula *formula, const struct scored_row *row);
void terms_add(double *sums, const struct terms *terms, double weight);

double formula_value(const struct formula *formula, size_t side, const double *sums);

/* The same with one more row, of the given weight. The sums are left as they were. */
double formula_value_with(const struct formula *formula, size_t side, double *sums,
                          const struct terms *row, double weight);

/* What resamples miss of a macro average whose classes have few rows each. Else both are 0. */
struct sparsity {
    double shortfall; /* how far the score may fall below its truth on average */
    double variance;
};

struct sparsity formula_sparsity(const struct formula *formula, size_t side);

void formula_release(struct formula *formula);

/* The rest, in ranks.c, take one side's rows by rising value. */

/* Replaces each value by the row's placement. A tie counts as half. */
void ranks_set_placements(struct scored_row *rows, size_t count);

/* Replaces each value by the row's credit, and sets the rows to imagine. The credits are NaN unless
 * there are rows of both classes. */
void ranks_set_credits(struct scored_row *rows, size_t count, struct terms extremes[2]);

#endif
