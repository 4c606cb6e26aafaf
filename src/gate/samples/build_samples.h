/* A task's rows as samples: first paired, then reduced to clusters. */
#ifndef STOCHGATE_GATE_SAMPLES_BUILD_SAMPLES_H
#define STOCHGATE_GATE_SAMPLES_BUILD_SAMPLES_H

#include "gate/samples/finding.h"

/* The rows of one id or cluster, reduced to one value. */
struct group {
    uint32_t key, row; /* `row` is the first of them */
    uint32_t size;
    double value;
};

struct groups {
    struct group *items; /* by rising key */
    size_t count;
    size_t emptied; /* those left out for want of rows, though they had some values */
};

struct side_samples {
    struct sample rows;   /* every value past the warm-up */
    struct sample own;    /* the same by this side's ids or clusters; `rows` if there are none */
    struct sample tested; /* the same without the ids that the other side lacks */
    struct groups cases;  /* by id, if paired */
    size_t emptied;       /* of its clusters */
    double *buffers[3];
};

struct samples {
    struct side_samples sides[SIDE_COUNT];
    struct pair *pairs; /* the tested values, case by case; NULL if the sides are independent */
    struct pairing pairing;
};

/* A resampled score reads the rows itself, so it gets samples only where they pair its cases. */
void samples_build(struct samples *samples, const struct work *work);

/* The same for a clustered design, but with each side's `rows` left empty. */
void samples_build_clusters(struct samples *samples, const struct work *work);

void samples_release(struct samples *samples);

/* NaN for a row that has no value or is a warm-up. */
double samples_row_value(const struct work *work, enum side_index side, size_t row);

/* The first `most` values in the order of the rows. Returns their number. */
size_t samples_copy_values(double *values, size_t most, const struct work *work,
                           enum side_index side, struct rows rows);

/* A check's view of a sample, with a sketch unless only the verdict is wanted. */
struct side samples_describe(const struct sample *sample, const struct work *work,
                             enum side_index side);

/* What a test of the change is given. It borrows the work's samples. */
struct comparison samples_comparison(const struct work *work);

static inline bool is_pinned_beyond_mean(struct question question)
{
    return question.kind == STAT_QUANTILE || question.kind == STAT_SD;
}

#endif
