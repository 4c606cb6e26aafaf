/* The rows from which a score that is no plain mean is computed. */
#ifndef STOCHGATE_STATS_SCORES_SCORED_H
#define STOCHGATE_STATS_SCORES_SCORED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum formula_kind {
    FORMULA_PRECISION,
    FORMULA_RECALL,
    FORMULA_F1,
    FORMULA_AUC,
    FORMULA_ECE,
    FORMULA_RMSE,
    FORMULA_MIX, /* the total share of the classes that are commoner on side 1 */
};

/* Side 0 is the baseline and side 1 the candidate; either may have no rows. */
enum { SCORED_SIDES = 2 };

/* A binary score has these two classes. */
enum { NEGATIVE, POSITIVE };

struct scored_row {
    double value;  /* the prediction for AUC and ECE, the error for RMSE, else 0 */
    double weight; /* 1, or the row's share of its case */
    uint32_t unit; /* rows of one unit are resampled together */
    uint32_t copies;
    uint16_t label, prediction;
    uint8_t side;
};

struct scored {
    enum formula_kind kind;
    bool macro;
    bool paired; /* each unit has rows on both sides; otherwise on one */
    size_t class_count, unit_count;
    struct scored_row *rows;
    size_t row_count;
};

#endif
