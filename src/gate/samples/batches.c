/* The method of batch means (Schmeiser, 1982). Values that were taken one after another share the
 * noise of their minute, so n of them are worth fewer than n. Long batches of them are nearly
 * independent, and the spread between the batches measures that noise too. */
#include "gate/samples/batches.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/samples/build_samples.h"
#include "stats/choose.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/neighbours.h"

enum {
    FEWEST_VALUES = 15,
    FEWEST_BATCHES = 3,
    USUAL_BATCHES = 5,    /* or twice as many, */
    VALUES_FOR_TEN = 100, /* from this many values on */
    MOST_BATCHES = 160,   /* more would add little power */
    FINER = 2,            /* batches are long enough if this many parts of each are not alike */
    MOST_EXAMINED = 4096, /* values of a side, from its first */
};

/* In standard errors. Independent values pass the first in one check of 20, which costs power but
 * no false alarm. They pass the second, which is for a mere note, in one of 300,000. */
static const double ALIKE = 1.65, SURELY_ALIKE = 4.5;

static const struct sample *all_values(const struct work *work, enum side_index side)
{
    return &work->samples->sides[side].rows;
}

static size_t fewest_values(const struct work *work)
{
    size_t m = all_values(work, BASELINE)->count, n = all_values(work, CANDIDATE)->count;
    return m < n ? m : n;
}

/* The longest stretch of the rows that lies in one slice, if they come slice by slice; else all. */
static struct rows longest_stretch(struct rows rows, const struct slicing *slicing,
                                   enum side_index side, size_t files, size_t *start)
{
    size_t stretches = 0, longest = 0, longest_start = 0;
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        uint32_t key = slicing_key(slicing, side, rows_at(rows, *start + first));
        while (end < rows.count && slicing_key(slicing, side, rows_at(rows, *start + end)) == key)
            end++;
        if (++stretches > slicing->slice_count * files)
            return rows;
        longest_start = end - first > longest ? first : longest_start;
        longest = end - first > longest ? end - first : longest;
    }
    *start += longest_start;
    return (struct rows){rows.list, longest};
}

static struct likeness measure_values(const double *values, size_t count)
{
    double *sorted = memory_array(count, sizeof *sorted);
    struct sample ranked = {.values = sorted, .count = sort_copy(sorted, values, count)};
    struct likeness likeness = neighbours_measure(values, count, &ranked);
    free(sorted);
    return likeness;
}

/* Rows that are grouped by slice look alike for that reason alone, so one slice speaks for them. */
static struct likeness measure_side(const struct work *work, enum side_index side)
{
    const struct grouping *grouping = &work->plan->grouping;
    struct rows rows = work->rows[side];
    size_t start = 0, count = 0;
    for (size_t i = 1; i < grouping->slicing_count; i++)
        if (!work->task->slice->count ||
            grouping->slicings[i].slices[0].columns != work->task->slice->columns)
            rows = longest_stretch(rows, &grouping->slicings[i], side,
                                   grouping->tables[side]->file_count, &start);
    double *values =
        memory_array(rows.count < MOST_EXAMINED ? rows.count : MOST_EXAMINED, sizeof *values);
    for (size_t i = 0; i < rows.count && count < MOST_EXAMINED; i++) {
        values[count] = samples_row_value(work, side, rows_at(rows, start + i));
        count += !isnan(values[count]);
    }
    struct likeness likeness = count < FEWEST_VALUES ? (struct likeness){NAN, 0}
                               : count == all_values(work, side)->count
                                   ? neighbours_measure(values, count, all_values(work, side))
                                   : measure_values(values, count);
    free(values);
    return likeness;
}

/* The statistic of each of `count` batches, in order, for the caller to free. The batches differ in
 * size by at most one. */
static double *reduce(const struct work *work, enum side_index side, size_t count,
                      struct question statistic)
{
    size_t total = all_values(work, side)->count;
    double *values = memory_array(total, sizeof *values);
    samples_copy_values(values, total, work, side, work->rows[side]);
    for (size_t i = 0; i < count; i++) {
        size_t first = i * total / count, size = (i + 1) * total / count - first;
        sort_values(values + first, size);
        struct sample batch = sample_describe(values + first, size);
        values[i] = sample_stat(&batch, statistic);
    }
    return values;
}

/* Whether the baseline's batches would be alike if each were cut in FINER parts. The candidate is
 * not asked, lest a regression that fills part of it end up in one batch. */
static bool parts_are_alike(const struct work *work, const double *values, size_t batches)
{
    size_t total = all_values(work, BASELINE)->count, size = fewest_values(work) / batches / FINER;
    size_t count = total / size < MOST_EXAMINED ? total / size : MOST_EXAMINED;
    double *sums = memory_zeroed(count, sizeof *sums);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < size; j++)
            sums[i] += values[i * size + j];
    double evidence = measure_values(sums, count).correlation * sqrt((double)count);
    free(sums);
    return !(evidence < ALIKE);
}

/* An autoregression with this correlation has (1 + r) / (1 - r) values for each independent one,
 * and a batch should hold two such. If the usual number allows that, it doubles for as long as the
 * batches would stay long enough. */
static size_t count_batches(const struct work *work, double correlation)
{
    size_t fewest = fewest_values(work), total = all_values(work, BASELINE)->count;
    double most = (double)fewest / 2 * (1 - correlation) / (1 + correlation);
    size_t count = fewest < VALUES_FOR_TEN ? USUAL_BATCHES : 2 * USUAL_BATCHES;
    if (most < (double)count || fewest < VALUES_FOR_TEN)
        return (size_t)fmin(fmax(most, FEWEST_BATCHES), (double)count);
    double *values = memory_array(total, sizeof *values);
    samples_copy_values(values, total, work, BASELINE, work->rows[BASELINE]);
    while (count < MOST_BATCHES && 4 * count * FINER <= fewest &&
           !parts_are_alike(work, values, 2 * count))
        count *= 2;
    free(values);
    return count;
}

/* A batch must be large enough to hold a pinned quantile. A rate's cases may come in any order, and
 * a pinned test is the textbook's. */
static bool suits_batches(const struct work *work, size_t batch_size)
{
    struct question stat = work->settings.stat;
    return !work->task->bound->rate && work->settings.test == METHOD_AUTO &&
           (stat.kind != STAT_QUANTILE ||
            (double)batch_size * fmin(stat.quantile, 1 - stat.quantile) >= 1);
}

struct batching batches_choose(const struct work *work)
{
    const struct grouping *grouping = &work->plan->grouping;
    if (!work->settings.batches || grouping->paired || grouping->clustered ||
        work->task->bound->scoring || bound_metric_is_summary(work->task->bound) ||
        fewest_values(work) < FEWEST_VALUES)
        return (struct batching){0};
    struct likeness b = measure_side(work, BASELINE);
    if (neighbours_are_cleared(b))
        return (struct batching){0};
    struct likeness c = measure_side(work, CANDIDATE);
    double evidence = neighbours_evidence(b, c);
    if (!(evidence > ALIKE))
        return (struct batching){0};
    double correlation = evidence / sqrt(b.count + c.count);
    size_t count = count_batches(work, correlation);
    return (struct batching){
        .count = suits_batches(work, fewest_values(work) / count) ? count : 0,
        .correlation = correlation,
        .is_sure = evidence > SURELY_ALIKE,
    };
}

/* The statistic of a batch depends on its size, so the larger side has more batches, not longer. */
struct outcome batches_compare(const struct work *work, struct comparison comparison)
{
    struct sample *sides[] = {&comparison.baseline, &comparison.candidate};
    double *reduced[SIDE_COUNT], size = (double)fewest_values(work) / (double)work->batching.count;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        comparison.whole[side] = all_values(work, side);
        size_t count = (size_t)round((double)comparison.whole[side]->count / size);
        reduced[side] = reduce(work, side, count, comparison.shown);
        sort_values(reduced[side], count);
        *sides[side] = sample_describe(reduced[side], count);
    }
    comparison.question.kind = STAT_AUTO;
    struct outcome outcome = choose_and_compare(&comparison), unexplained = outcome;
    outcome_explain(&outcome, "neighbours are alike, so batches of %.0f; %s", size,
                    unexplained.why);
    free(reduced[BASELINE]);
    free(reduced[CANDIDATE]);
    return outcome;
}
