/* What a comparison asks, and which method answers it. */
#ifndef STOCHGATE_STATS_NUMERIC_QUESTION_H
#define STOCHGATE_STATS_NUMERIC_QUESTION_H

enum stat_kind { STAT_AUTO, STAT_MEAN, STAT_QUANTILE, STAT_SD, STAT_RATE };

struct question {
    enum stat_kind kind;
    double quantile; /* of STAT_QUANTILE, strictly between 0 and 1; 0.5 is the median */
};

/* A user may pin the first four. */
enum method {
    METHOD_AUTO,
    METHOD_T,
    METHOD_BOOTSTRAP,
    METHOD_KS,
    METHOD_SCORE,
    METHOD_EXACT,
    METHOD_QUANTILE,
    METHOD_HISTORY,
    METHOD_NONE,
};

#endif
