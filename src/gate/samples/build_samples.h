/* A task's rows as samples: first paired, then reduced to clusters. */
#ifndef STOCHGATE_GATE_SAMPLES_BUILD_SAMPLES_H
#define STOCHGATE_GATE_SAMPLES_BUILD_SAMPLES_H

#include "gate/samples/repeats.h"

/* The rows of one id or cluster, reduced to one value. */
struct group {
    uint32_t key, row; /* `row` is the first of them */
    double value;
};

struct groups {
    struct group *items;     /* by rising key */
    uint32_t *sizes;         /* of each item; NULL if all have one row */
    struct repeats *repeats; /* of each item, if the cases are fixed or reduced; else NULL */
    size_t count;
    size_t emptied; /* those left out for want of rows, though they had some values */
};

static inline size_t groups_size(struct groups groups, const struct group *group)
{
    return groups.sizes ? groups.sizes[group - groups.items] : 1;
}

struct side_samples {
    struct sample rows;   /* every value past the warm-up, or each case that is reduced */
    struct sample units;  /* the same by this side's ids or clusters; `rows` if there are none */
    struct sample tested; /* the same without the ids that the other side lacks */
    struct groups cases;  /* by id, if paired */
    size_t emptied;       /* of its clusters */
    size_t value_count;   /* past the warm-up, before any case is reduced */
    size_t repeat_count;  /* of the cases that are tested */
    double *buffers[3];
};

struct samples {
    struct side_samples sides[SIDE_COUNT];
    struct pair *pairs; /* the tested values, case by case; NULL if the sides are independent */
    struct pairing pairing;
    struct repeating repeating;
};

/* A resampled score reads the rows itself, so it gets samples only where they pair its cases.
 * Clusters may be built without `with_rows`, which leaves each side's `rows` empty. */
void samples_build(struct samples *samples, const struct work *work, bool with_rows);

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

/* Paired cases, in match_pairs.c. */

/* NULL if the cases, or the side, lack the id. */
const struct group *groups_find(struct groups cases, uint32_t id);
const struct group *match_find(const struct samples *samples, enum side_index side, uint32_t id);

/* Completes `samples->repeating` from the cases of both sides. Where reduced cases have more
 * repeats on one side, that side's value becomes the chance for as many as the other has. */
void match_repeats(struct samples *samples);

struct pairing match_count(const struct samples *samples);

/* Fills `samples->pairs`, in sorted order, with one pair for each id that both sides have, or for
 * each cluster of those. Returns their number. `samples->pairing` must be counted. */
size_t match_pairs(struct samples *samples, const struct work *work);

/* Sets a check's examples to the cases that got worse by most. */
void cases_list_worst(struct check *check, const struct work *work);

/* The first of the ids that the candidate has no row for, and how many there are in all. */
struct check_cases cases_list_lost(const struct work *work);

#endif
