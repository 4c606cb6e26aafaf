/* A past run's error is its value less the level that was known before it, just as the candidate's
 * will be. The first runs have too few before them, and take the level of their neighbours. */
#include "history/judge/track.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/sample.h"

/* A move that holds for this many runs is a step, and says nothing about noise. */
enum { STEP_RUNS = 3 };

/* While steps are sought, their own errors may still swell the noise. Differences between
 * neighbours barely feel them, so the noise is then at most this many times their upper quartile,
 * which for normal data is three times too much. */
static const double MOST_OVER_DIFFERENCES = 3;

struct sorted sorted_present(const double *values, size_t count)
{
    struct sorted sorted = {memory_array(count, sizeof *sorted.values), 0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            sorted.values[sorted.count++] = values[i];
    sort_values(sorted.values, sorted.count);
    return sorted;
}

double sorted_quantile(struct sorted sorted, double quantile)
{
    struct sample sample = {.values = sorted.values, .count = sorted.count};
    return sorted.count ? sample_quantile(&sample, quantile) : NAN;
}

double quantile_of_present(const double *values, size_t count, double quantile)
{
    struct sorted sorted = sorted_present(values, count);
    double value = sorted_quantile(sorted, quantile);
    free(sorted.values);
    return value;
}

size_t count_present(const double *values, size_t count)
{
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        present += !isnan(values[i]);
    return present;
}

bool track_only_steps(const double *values, size_t past)
{
    size_t repeats = 0;
    double last = NAN;
    for (size_t run = 0; run < past; run++) {
        if (isnan(values[run]))
            continue;
        if (repeats == 1 && values[run] != last)
            return false;
        repeats = values[run] == last ? repeats + 1 : 1;
        last = values[run];
    }
    return true;
}

/* The past values without their holes. */
struct line {
    double *values;
    size_t count;
};

/* Of the runs from `first` up to `end`, but for `skipped`: at most LEVEL_RUNS of them. */
static double median_of(struct line line, size_t first, size_t end, size_t skipped)
{
    double values[LEVEL_RUNS];
    struct sorted sorted = {values, 0};
    for (size_t i = first; i < end && i < line.count; i++)
        if (i != skipped)
            values[sorted.count++] = line.values[i];
    sort_values(values, sorted.count);
    return sorted_quantile(sorted, 0.5);
}

static struct level level_round(struct line line, size_t run, double median)
{
    if (run < 2)
        return (struct level){median, median, median};
    double last = line.values[run - 1], other = line.values[run - 2];
    return (struct level){fmin(median, fmax(last, other)), median, fmax(median, fmin(last, other))};
}

static struct level level_before(struct line line, size_t run)
{
    size_t first = run > LEVEL_RUNS ? run - LEVEL_RUNS : 0;
    return level_round(line, run, median_of(line, first, first + FEWEST_RUNS, run));
}

double track_level_for(const struct track *track, struct level level, double value)
{
    return track->two_sided ? fmax(level.lower, fmin(value, level.upper)) : level.upper;
}

/* Whether the runs next to it are also over half as far from its level. A stretch that reaches
 * either end of the window may go on beyond it. */
static bool has_lasted(struct line line, size_t run, double error)
{
    double middle = line.values[run] - error / 2, sign = copysign(1, error);
    size_t first = run, end = run + 1;
    while (end - first < STEP_RUNS && first && sign * (line.values[first - 1] - middle) > 0)
        first--;
    while (end - first < STEP_RUNS && end < line.count && sign * (line.values[end] - middle) > 0)
        end++;
    return end - first >= STEP_RUNS || !first || end == line.count;
}

static struct sorted sort_sizes(const double *values, size_t count)
{
    struct sorted sorted = {memory_array(count, sizeof *sorted.values), count};
    for (size_t i = 0; i < count; i++)
        sorted.values[i] = fabs(values[i]);
    sort_values(sorted.values, count);
    return sorted;
}

static void clear_steps(const struct track *track, struct line line, double *errors)
{
    struct sorted sizes = sort_sizes(errors, line.count);
    double noise = sorted_quantile(sizes, NOISE_QUANTILE);
    for (size_t i = 1; i < line.count; i++)
        sizes.values[i - 1] = fabs(line.values[i] - line.values[i - 1]);
    double differences = quantile_of_present(sizes.values, line.count - 1, 0.75);
    noise = fmax(fmin(noise, MOST_OVER_DIFFERENCES * differences), track->least_noise);
    for (size_t i = 0; i < line.count; i++)
        if (fabs(errors[i]) > JUMP * noise && has_lasted(line, i, errors[i]))
            errors[i] = 0;
    free(sizes.values);
}

static void measure_noise(struct track *track, struct line line)
{
    double *errors = memory_array(line.count, sizeof *errors);
    for (size_t i = 0; i < line.count; i++)
        errors[i] = line.values[i] - track_level_for(track, level_before(line, i), line.values[i]);
    clear_steps(track, line, errors);
    struct sorted sizes = sort_sizes(errors, line.count);
    track->noise = sorted_quantile(sizes, NOISE_QUANTILE);
    sizes.count--;
    track->noise_but_one = sorted_quantile(sizes, NOISE_QUANTILE);
    for (size_t run = 0, i = 0; run < track->past; run++)
        track->errors[run] = isnan(track->adjusted[run]) ? NAN : errors[i++];
    free(sizes.values);
    free(errors);
}

/* An accepted level goes back only as far as the runs that agree with it. */
static struct level newest_level(const struct track *track, struct line line)
{
    size_t oldest = line.count > LEVEL_RUNS ? line.count - LEVEL_RUNS : 0;
    size_t accepted = count_present(track->adjusted, track->accepted), first = oldest;
    if (accepted > oldest && accepted < line.count) {
        double near = JUMP * fmax(track->noise, track->least_noise);
        for (first = accepted; first > oldest; first--)
            if (fabs(line.values[first - 1] - line.values[accepted]) > near)
                break;
    }
    struct line since = {line.values + first, line.count - first};
    return level_round(since, since.count, median_of(since, 0, since.count, since.count));
}

void track_fit(struct track *track)
{
    struct line line = {memory_array(track->past, sizeof *line.values), 0};
    for (size_t run = 0; run < track->past; run++)
        if (!isnan(track->adjusted[run]))
            line.values[line.count++] = track->adjusted[run];
    if (line.count >= FEWEST_RUNS)
        measure_noise(track, line);
    track->level = newest_level(track, line);
    track->newest = line.values[line.count - 1];
    free(line.values);
}
