/* The noise decides which steps are real, and the steps decide what is noise. So the search starts
 * from too little noise, and repeats while the noise that is left over asks for a higher penalty.
 *
 * The penalty is t^2 x sd^2 x (1 + r) / (1 - r), where t is Student's at alpha over the number of
 * values, and r is the correlation of neighbouring errors: the last factor is by how much an AR(1)
 * process swells the variance of a mean. */
#include "history/levels/levels.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "history/levels/partition.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/distributions.h"

/* Differences below this are rounding. */
static const double LEAST_NOISE = 1e-9;

/* Up to a tenth of the runs may be spikes. If more stray, straying is the noise. */
static const double USUAL_SHARE = 0.9;

/* An error of over this many sds is left out of the noise. */
static const double SPIKE_SDS = 3;

/* A series that wanders more than this is changing, and its moves should show. */
static const double MOST_CORRELATION = 0.8;

/* The search ends once the penalty would grow by less than this factor. */
static const double SETTLED = 1.05;

/* The 95% point of the likelihood ratio for the place of a step (Siegmund, 1988). */
static const double PLACE_RATIO = 7.35;

/* A series without its holes, and its division so far. */
struct fitting {
    double *values, *errors, *scratch;
    size_t *positions, count;
    size_t *starts, stretches; /* starts[stretches] is `count` */
    double alpha, penalty;
    double noise, swelling, degrees;
};

static struct fitting open_fitting(const double *values, size_t count)
{
    struct fitting fitting = {.values = memory_array(3 * count, sizeof(double)),
                              .positions = memory_array(2 * count + 1, sizeof(size_t)),
                              .swelling = 1};
    fitting.errors = fitting.values + count;
    fitting.scratch = fitting.errors + count;
    fitting.starts = fitting.positions + count;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i])) {
            fitting.positions[fitting.count] = i;
            fitting.values[fitting.count++] = values[i];
        }
    return fitting;
}

static void close_fitting(struct fitting *fitting)
{
    free(fitting->values);
    free(fitting->positions);
}

/* The sd of normal errors, `share` of which are as small as that share of these. */
static double spread_of(const double *errors, size_t count, double share, double *scratch)
{
    for (size_t i = 0; i < count; i++)
        scratch[i] = fabs(errors[i]);
    sort_values(scratch, count);
    return scratch[(size_t)(share * (double)(count - 1))] / gsl_cdf_ugaussian_Pinv((1 + share) / 2);
}

/* A value farther than this from its level is a spike to the search. */
static double reach_of(const struct fitting *fitting)
{
    return sqrt(fitting->penalty / SPIKES_A_STRETCH);
}

/* The straight line that fits a stretch's values within `reach` of their median. */
struct line_fit {
    double mean, slope, centre, count;
};

static struct line_fit fit_line(const struct fitting *fitting, size_t start, size_t end,
                                double reach)
{
    sort_copy(fitting->scratch, fitting->values + start, end - start);
    double median = fitting->scratch[(end - start) / 2];
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t i = start; i < end; i++) {
        double along = (double)(i - start), error = fitting->values[i] - median;
        if (fabs(error) > reach)
            continue;
        n++;
        x += along;
        y += error;
        xx += along * along;
        xy += along * error;
    }
    double slope = n > 2 ? (xy - x * y / n) / (xx - x * x / n) : 0;
    return (struct line_fit){median + y / n, slope, (double)start + x / n, n};
}

/* Errors are taken from a slope, or a steady creep would pass for noise. */
static void find_errors(const struct fitting *fitting, size_t start, size_t end)
{
    struct line_fit line = fit_line(fitting, start, end, 2 * reach_of(fitting));
    for (size_t i = start; i < end; i++)
        fitting->errors[i] =
            fitting->values[i] - line.mean - line.slope * ((double)i - line.centre);
}

/* Each fitted number takes a degree of freedom, and about (1 + 3r) / n from the correlation. */
static void measure_noise(struct fitting *fitting)
{
    for (size_t k = 0; k < fitting->stretches; k++)
        find_errors(fitting, fitting->starts[k], fitting->starts[k + 1]);
    double limit =
        SPIKE_SDS * spread_of(fitting->errors, fitting->count, USUAL_SHARE, fitting->scratch);
    double n = 0, squares = 0, products = 0, previous = 0, fitted = 2 * (double)fitting->stretches;
    for (size_t i = 0; i < fitting->count; i++) {
        double error = fitting->errors[i];
        if (fabs(error) > limit)
            continue;
        n++;
        squares += error * error;
        products += error * previous;
        previous = error;
    }
    fitting->degrees = fmax(n - fitted, n / 3);
    fitting->noise = fmax(sqrt(squares / fitting->degrees), LEAST_NOISE);
    double r = squares > 0 ? products / squares : 0;
    r = fmax(0, fmin(r + fitted * (1 + 3 * fmax(r, 0)) / n, MOST_CORRELATION));
    fitting->swelling = (1 + r) / (1 - r);
}

static double bar_of(const struct fitting *fitting)
{
    return student_critical(fitting->alpha / (double)fitting->count / 2, fitting->degrees);
}

static double penalty_of(const struct fitting *fitting)
{
    return pow(bar_of(fitting) * fitting->noise, 2) * fitting->swelling;
}

/* Differences between neighbours barely feel steps or spikes. */
static void guess_noise(struct fitting *fitting)
{
    for (size_t i = 1; i < fitting->count; i++)
        fitting->errors[i - 1] = fitting->values[i] - fitting->values[i - 1];
    double spread = spread_of(fitting->errors, fitting->count - 1, 0.5, fitting->scratch);
    fitting->noise = fmax(spread / sqrt(2), LEAST_NOISE);
    fitting->degrees = (double)fitting->count;
}

static void divide(struct fitting *fitting)
{
    guess_noise(fitting);
    do {
        fitting->penalty = penalty_of(fitting);
        fitting->stretches =
            partition_find(fitting->values, fitting->count, fitting->penalty, fitting->starts);
        fitting->starts[fitting->stretches] = fitting->count;
        measure_noise(fitting);
    } while (penalty_of(fitting) > SETTLED * fitting->penalty);
}

/* Runners change, so a stretch may be noisier than its series. The upper quartile of its errors
 * shows that without heeding a spike or two. */
static double own_noise(const struct fitting *fitting, size_t start, size_t end)
{
    double own = spread_of(fitting->errors + start, end - start, 0.75, fitting->scratch);
    return fmax(fitting->noise, own);
}

/* A slope scatters the runs round the level, but makes the level no less certain. The segment's
 * positions are still indexes of the values without holes. */
static struct segment describe(const struct fitting *fitting, size_t start, size_t end)
{
    find_errors(fitting, start, end);
    double noise = own_noise(fitting, start, end);
    struct line_fit line =
        fit_line(fitting, start, end, fmax(reach_of(fitting), SPIKE_SDS * noise));
    for (size_t i = start; i < end; i++)
        fitting->errors[i] = fitting->values[i] - line.mean;
    return (struct segment){.first = start,
                            .last = end - 1,
                            .earliest = start,
                            .latest = start,
                            .level = line.mean,
                            .noise = own_noise(fitting, start, end),
                            .error = noise * sqrt(fitting->swelling / line.count)};
}

/* Joins neighbours whose levels are not apart by their own noise. */
static void collect_segments(const struct fitting *fitting, struct levels *levels)
{
    levels->segments = memory_array(fitting->stretches, sizeof *levels->segments);
    for (size_t k = 0; k < fitting->stretches; k++) {
        struct segment next = describe(fitting, fitting->starts[k], fitting->starts[k + 1]);
        for (; levels->count; levels->count--) {
            const struct segment *last = &levels->segments[levels->count - 1];
            if (fabs(next.level - last->level) > levels->bar * hypot(next.error, last->error))
                break;
            next = describe(fitting, last->first, next.last + 1);
        }
        levels->segments[levels->count++] = next;
    }
}

/* What it costs to put a value at one level and not at the other. The cap is wider than the
 * search's, or a run that is plainly at one level could pass for a spike of the other. */
static double cost_of_moving(const struct fitting *fitting, size_t index,
                             const struct segment *from, const struct segment *to)
{
    double reach = 2 * fmax(reach_of(fitting), SPIKE_SDS * fmax(from->noise, to->noise));
    double value = fitting->values[index];
    return pow(fmin(fabs(value - to->level), reach), 2) -
           pow(fmin(fabs(value - from->level), reach), 2);
}

/* The range reaches at most half way into either segment, so that no two ranges overlap. */
static void find_range(const struct fitting *fitting, const struct segment *before,
                       struct segment *after)
{
    double most = PLACE_RATIO * pow(fitting->noise, 2) * fitting->swelling, cost = 0;
    for (size_t i = before->last; i > (before->first + before->last + 1) / 2; i--)
        if ((cost += cost_of_moving(fitting, i, before, after)) < most)
            after->earliest = i;
    cost = 0;
    for (size_t i = after->first; i < (after->first + after->last) / 2; i++)
        if ((cost += cost_of_moving(fitting, i, after, before)) < most)
            after->latest = i + 1;
}

static void restore_positions(const struct fitting *fitting, const struct levels *levels)
{
    for (size_t k = 0; k < levels->count; k++) {
        struct segment *segment = &levels->segments[k];
        segment->first = fitting->positions[segment->first];
        segment->last = fitting->positions[segment->last];
        segment->earliest = fitting->positions[segment->earliest];
        segment->latest = fitting->positions[segment->latest];
    }
}

static struct levels fit_too_few(const struct fitting *fitting)
{
    struct levels levels = {memory_array(1, sizeof *levels.segments), 1, NAN, NAN, NAN};
    *levels.segments = (struct segment){.last = fitting->count - 1,
                                        .level = fit_line(fitting, 0, fitting->count, 0).mean,
                                        .noise = NAN,
                                        .error = NAN};
    return levels;
}

static struct levels fit_enough(struct fitting *fitting)
{
    divide(fitting);
    struct levels levels = {
        .noise = fitting->noise, .degrees = fitting->degrees, .bar = bar_of(fitting)};
    collect_segments(fitting, &levels);
    for (size_t k = 1; k < levels.count; k++)
        find_range(fitting, &levels.segments[k - 1], &levels.segments[k]);
    return levels;
}

struct levels levels_fit(const double *values, size_t count, double alpha)
{
    struct fitting fitting = open_fitting(values, count);
    fitting.alpha = alpha;
    struct levels levels =
        fitting.count < LEVELS_FEWEST_VALUES ? fit_too_few(&fitting) : fit_enough(&fitting);
    restore_positions(&fitting, &levels);
    close_fitting(&fitting);
    return levels;
}

struct levels levels_fit_exact(const double *values, size_t count)
{
    struct levels levels = {.degrees = 1};
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        if (!levels.count || values[i] != levels.segments[levels.count - 1].level)
            *ARRAY_APPEND(levels.segments, levels.count) =
                (struct segment){.first = i, .earliest = i, .latest = i, .level = values[i]};
        levels.segments[levels.count - 1].last = i;
    }
    return levels;
}

const struct segment *levels_at(const struct levels *levels, size_t position)
{
    size_t low = 0, high = levels->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (levels->segments[middle].first <= position)
            low = middle;
        else
            high = middle;
    }
    return &levels->segments[low];
}
