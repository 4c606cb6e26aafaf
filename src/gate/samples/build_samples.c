/* Values are sorted before they are summed, and pairs before they are tested, so that the order of
 * the rows cannot change a result even by rounding. */
#include "gate/samples/build_samples.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/plan/amounts.h"
#include "gate/samples/rates.h"
#include "stats/fast/radix_sort.h"

/* Below this many rows, a second thread costs more than it saves. */
enum { THREADED_ROWS = 50000 };

/* A slice's rows are scattered, so each is prefetched this many rows ahead. */
enum { ROWS_AHEAD = 32 };

double samples_row_value(const struct work *work, enum side_index side, size_t row)
{
    const struct metric_side *own = &work->task->bound->sides[side];
    if (!grouping_keeps(&work->plan->grouping, side, row, work->settings.warmup))
        return NAN;
    return own->column->numbers[row] * own->factor;
}

size_t samples_copy_values(double *values, size_t most, const struct work *work,
                           enum side_index side, struct rows rows)
{
    const double *numbers = work->task->bound->sides[side].column->numbers;
    double factor = work->task->bound->sides[side].factor;
    size_t count = 0, warmup = work->settings.warmup;
    for (size_t i = 0; i < rows.count && count < most; i++) {
        if (i + ROWS_AHEAD < rows.count)
            __builtin_prefetch(numbers + rows_at(rows, i + ROWS_AHEAD));
        size_t row = rows_at(rows, i);
        if (!isnan(numbers[row]) && grouping_keeps(&work->plan->grouping, side, row, warmup))
            values[count++] = numbers[row] * factor;
    }
    return count;
}

static struct sample sort_and_describe(double *values, size_t count)
{
    sort_values(values, count);
    return sample_describe(values, count);
}

/* Chan's rule for pooling: the groups' own sums of squares, and that of their means. */
static struct sample pool_summaries(const struct work *work, enum side_index side)
{
    const struct metric_side *own = &work->task->bound->sides[side];
    double total = 0, mean = 0, squares = 0;
    for (size_t i = 0; i < work->rows[side].count; i++) {
        size_t row = rows_at(work->rows[side], i);
        double value = samples_row_value(work, side, row), count = floor(own->count->numbers[row]);
        double sd = own->sd ? own->sd->numbers[row] * own->factor : NAN;
        if (isnan(value))
            continue;
        if (!(sd >= 0) || !(count >= 1)) {
            count = 1;
            sd = 0;
        }
        count = fmin(count, TABLE_MOST_ROWS);
        double share = count / (total + count), gap = value - mean;
        squares += (count - 1) * sd * sd + gap * gap * total * share;
        mean += gap * share;
        total += count;
    }
    return (struct sample){NULL, (size_t)total, total > 0 ? mean : NAN,
                           total > 1 ? sqrt(squares / (total - 1)) : NAN, NAN};
}

static struct sample describe_rows(struct side_samples *out, const struct work *work,
                                   enum side_index side)
{
    const struct metric_side *own = &work->task->bound->sides[side];
    struct rows rows = work->rows[side];
    size_t most = work->task->sides[side].values;
    if (own->count)
        return pool_summaries(work, side);
    double *values = out->buffers[0] = memory_array(most, sizeof *values);
    if (!rows.list && !work->settings.warmup && own->factor == 1)
        return sample_describe(values, sort_copy(values, own->column->numbers, rows.count));
    return sort_and_describe(values, samples_copy_values(values, most, work, side, rows));
}

/* Warm-ups included. */
static bool has_any_value(const struct work *work, enum side_index side, struct rows rows)
{
    for (size_t i = 0; i < rows.count; i++)
        if (!isnan(work->task->bound->sides[side].column->numbers[rows_at(rows, i)]))
            return true;
    return false;
}

static void add_group(struct groups *groups, struct group group, size_t size)
{
    size_t sized = groups->sizes ? groups->count : 0;
    *ARRAY_APPEND(groups->items, groups->count) = group;
    if (size == 1 && !groups->sizes)
        return;
    while (sized < groups->count)
        *ARRAY_APPEND(groups->sizes, sized) = 1;
    groups->sizes[sized - 1] = (uint32_t)size;
}

static void groups_release(struct groups *groups)
{
    free(groups->items);
    free(groups->sizes);
    free(groups->repeats);
}

/* A cluster reduces to the pinned statistic. The repeats of an id go by `repeats`. */
static struct groups group_rows(const struct work *work, enum side_index side, struct rows rows,
                                const struct group_index *keys)
{
    struct question question = work->settings.stat;
    struct repeating repeating = {0};
    if (keys == &work->plan->grouping.ids && !work->plan->grouping.pairs_runs) {
        question.kind = STAT_MEAN;
        repeating = repeats_plan(work);
    }
    struct groups groups = {0};
    size_t described = 0;
    uint32_t *ordered = group_index_order_rows(keys, side, rows);
    double *values = memory_array(rows.count, sizeof *values);
    for (struct rows left = {ordered, rows.count}; left.count;) {
        struct rows own = group_index_take_group(keys, side, &left);
        uint32_t key = group_index_of_row(keys, side, own.list[0]);
        struct sample sample =
            sort_and_describe(values, samples_copy_values(values, own.count, work, side, own));
        double value = sample_stat(&sample, question);
        if (isnan(value)) {
            groups.emptied += has_any_value(work, side, own);
            continue;
        }
        if (repeating.fixed || repeating.rule != REPEATS_MEAN)
            *ARRAY_APPEND(groups.repeats, described) = repeats_describe(&sample);
        if (repeating.rule != REPEATS_MEAN)
            value = repeats_reduce(groups.repeats[groups.count], repeating.rule, sample.count);
        add_group(&groups, (struct group){key, own.list[0], value}, sample.count);
    }
    free(values);
    free(ordered);
    return groups;
}

static struct sample describe_groups(struct groups groups, double **buffer)
{
    *buffer = memory_array(groups.count, sizeof **buffer);
    for (size_t i = 0; i < groups.count; i++)
        (*buffer)[i] = groups.items[i].value;
    return sort_and_describe(*buffer, groups.count);
}

static struct sample describe_clusters(const struct work *work, enum side_index side,
                                       struct rows rows, double **buffer, size_t *emptied)
{
    struct groups clusters = group_rows(work, side, rows, &work->plan->grouping.clusters);
    struct sample sample = describe_groups(clusters, buffer);
    *emptied = clusters.emptied;
    groups_release(&clusters);
    return sample;
}

/* Each reduced case counts once in its cluster, in place of its rows. */
static struct sample cluster_cases(const struct work *work, enum side_index side,
                                   struct groups cases, double **buffer)
{
    const struct group_index *keys = &work->plan->grouping.clusters;
    uint32_t *firsts = memory_array(cases.count, sizeof *firsts);
    for (size_t i = 0; i < cases.count; i++)
        firsts[i] = cases.items[i].row;
    uint32_t *ordered = group_index_order_rows(keys, side, (struct rows){firsts, cases.count});
    double *values = memory_array(cases.count, sizeof *values);
    size_t count = 0;
    *buffer = memory_array(cases.count, sizeof **buffer);
    for (struct rows left = {ordered, cases.count}; left.count;) {
        struct rows own = group_index_take_group(keys, side, &left);
        for (size_t i = 0; i < own.count; i++)
            values[i] =
                groups_find(cases, group_index_of_row(&work->plan->grouping.ids, side, own.list[i]))
                    ->value;
        struct sample cluster = sort_and_describe(values, own.count);
        (*buffer)[count] = sample_stat(&cluster, work->settings.stat);
        count += !isnan((*buffer)[count]);
    }
    free(values);
    free(ordered);
    free(firsts);
    return sort_and_describe(*buffer, count);
}

static void build_reduced_side(struct side_samples *out, const struct work *work,
                               enum side_index side)
{
    for (size_t i = 0; i < out->cases.count; i++)
        out->value_count += groups_size(out->cases, &out->cases.items[i]);
    out->rows = out->units = describe_groups(out->cases, &out->buffers[0]);
    if (work->plan->grouping.clustered)
        out->units = cluster_cases(work, side, out->cases, &out->buffers[1]);
    out->tested = out->units;
}

struct sample_builder {
    struct samples *samples;
    const struct work *work;
    bool with_rows;
};

static void build_side(void *context, size_t index)
{
    const struct sample_builder *builder = context;
    const struct work *work = builder->work;
    const struct grouping *grouping = &work->plan->grouping;
    enum side_index side = (enum side_index)index;
    struct side_samples *out = &builder->samples->sides[side];
    out->rows = out->units = out->tested = sample_describe(NULL, 0);
    if (!work->task->sides[side].values)
        return;
    if (grouping->paired && !work->task->bound->sides[side].count)
        out->cases = group_rows(work, side, work->rows[side], &grouping->ids);
    if (builder->samples->repeating.rule != REPEATS_MEAN) {
        build_reduced_side(out, work, side);
        return;
    }
    if (grouping->clustered)
        out->units =
            describe_clusters(work, side, work->rows[side], &out->buffers[1], &out->emptied);
    /* Built last, so that this copy reuses the memory that the grouping has freed. */
    if (builder->with_rows)
        out->rows = describe_rows(out, work, side);
    out->value_count = out->rows.count;
    bool ids_repeat = out->cases.count && out->cases.count < out->rows.count;
    if (!grouping->clustered)
        out->units = ids_repeat ? describe_groups(out->cases, &out->buffers[1]) : out->rows;
    out->tested = out->units;
}

/* Each run has every case, so the runs are the units, over the cases that both sides have. */
static void cluster_matched_rows(struct samples *samples, const struct work *work,
                                 enum side_index side)
{
    uint32_t *kept = memory_array(work->rows[side].count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < work->rows[side].count; i++) {
        size_t row = rows_at(work->rows[side], i);
        uint32_t id = group_index_of_row(&work->plan->grouping.ids, side, row);
        if (match_find(samples, BASELINE, id) && match_find(samples, CANDIDATE, id))
            kept[count++] = (uint32_t)row;
    }
    struct side_samples *out = &samples->sides[side];
    out->tested =
        describe_clusters(work, side, (struct rows){kept, count}, &out->buffers[2], &out->emptied);
    free(kept);
}

static void pair_sides(struct samples *samples, const struct work *work)
{
    size_t count = match_pairs(samples, work);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        struct side_samples *out = &samples->sides[side];
        if (!work->plan->grouping.clustered && count == out->cases.count &&
            !samples->repeating.uneven)
            continue;
        double *values = out->buffers[2] = memory_array(count, sizeof *values);
        for (size_t i = 0; i < count; i++)
            values[i] = side == BASELINE ? samples->pairs[i].baseline : samples->pairs[i].candidate;
        out->tested = sort_and_describe(values, count);
    }
}

void samples_build(struct samples *samples, const struct work *work, bool with_rows)
{
    *samples = (struct samples){.repeating = repeats_plan(work)};
    if (!work->task->sides[CANDIDATE].values ||
        (work_is_resampled(work) && !work->plan->grouping.paired))
        return;
    struct sample_builder builder = {samples, work, with_rows};
    bool large = work->rows[BASELINE].count > THREADED_ROWS;
    parallel_for(SIDE_COUNT, large ? work->precision.threads : 1, build_side, &builder);
    match_repeats(samples);
    if (!samples->sides[BASELINE].cases.count || !samples->sides[CANDIDATE].cases.count)
        return;
    samples->pairing = match_count(samples);
    if (work->plan->grouping.crossed) {
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
            cluster_matched_rows(samples, work, side);
    } else {
        pair_sides(samples, work);
    }
}

void samples_release(struct samples *samples)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        groups_release(&samples->sides[side].cases);
        for (size_t i = 0; i < COUNT_OF(samples->sides[side].buffers); i++)
            free(samples->sides[side].buffers[i]);
    }
    free(samples->pairs);
}

struct side samples_describe(const struct sample *sample, const struct work *work,
                             enum side_index side)
{
    const struct side_samples *own = &work->samples->sides[side];
    struct side out = {
        .present = true,
        .n = repeating_counts_repeats(work->samples->repeating) ? own->repeat_count : sample->count,
        .rows = own->value_count,
        .missing = work->task->sides[side].missing,
        .value = NAN,
        .mean = sample->mean,
        .sd = sample->sd,
        .median = sample->median,
    };
    if (!sample->values || work->precision.verdict_only)
        return out;
    bool whole = sample->count <= SKETCH_MOST_POINTS;
    out.sketch_count = whole ? sample->count : SKETCH_MOST_POINTS;
    double *sketch = arena_array(&work->findings->arena, out.sketch_count, sizeof *sketch);
    for (size_t i = 0; i < out.sketch_count; i++)
        sketch[i] = whole ? sample->values[i]
                          : sample_quantile(sample, (double)i / (SKETCH_MOST_POINTS - 1));
    out.sketch = sketch;
    return out;
}

/* Clusters already hold the pinned statistic, so what is asked of them is its average. */
struct comparison samples_comparison(const struct work *work)
{
    const struct samples *samples = work->samples;
    const struct settings *settings = &work->settings;
    const struct bound_metric *bound = work->task->bound;
    struct comparison comparison = {
        .baseline = samples->sides[BASELINE].tested,
        .candidate = samples->sides[CANDIDATE].tested,
        .pairs = samples->pairs,
        .rate = bound->rate && !is_pinned_beyond_mean(settings->stat),
        .chances = samples->repeating.uneven && !work->plan->grouping.clustered,
        .question = settings->stat,
        .method = settings->test,
        .better = settings->better,
        .fail = amounts_fail(settings, bound),
        .warn = amounts_warn(settings, bound),
        .precision = work->precision,
    };
    if (rate_has_rare_failures(settings, &comparison))
        comparison.warn = rate_doubled_failures(&comparison);
    if (work->plan->grouping.clustered && is_pinned_beyond_mean(settings->stat)) {
        comparison.question.kind = STAT_AUTO;
        comparison.averages_only = true;
    }
    if (settings->unsure != ACTION_PASS || comparison.baseline.count < settings->min_samples ||
        comparison.candidate.count < settings->min_samples)
        comparison.precision.verdict_only = false;
    comparison.precision.failures_only = comparison.precision.verdict_only &&
                                         settings->source[SETTING_WARN].file && settings->warn.off;
    return comparison;
}
