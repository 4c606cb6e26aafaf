/* A test of ranks finds a shift wherever the values are densest, and a sample has dense spots that
 * its source does not. Drawn from as it is, it would promise about 15 points too much power. So
 * each order statistic is averaged with its neighbours, over a window that narrows to nothing at
 * the ends, and the results are interpolated. Real gaps, as below spikes or between whole numbers,
 * are kept: each stretch between two is smoothed alone. */
#include "calibrate/power/power.h"

#include <stdlib.h>

#include "base/memory/memory.h"

/* Smoothed values for each real one: enough that two draws are seldom equal. */
enum { MOST_COPIES = 32 };

/* By chance, one of 20 spacings is as wide as the other 19 together once in 500,000 times. */
enum { GAP_REACH = 10 };

/* Of the distance to the nearer end. At the median this flattens a normal peak by under 3%. */
static const double WINDOW_SHARE = 0.3;

static bool is_gap_before(const double *values, size_t count, size_t index)
{
    size_t low = index > GAP_REACH ? index - GAP_REACH : 0;
    size_t high = index + GAP_REACH < count ? index + GAP_REACH : count - 1;
    return 2 * (values[index] - values[index - 1]) > values[high] - values[low];
}

static void smooth_stretch(double *smoothed, const double *values, size_t count, size_t copies)
{
    double *averages = memory_array(count, sizeof *averages);
    double *sums = memory_zeroed(count + 1, sizeof *sums);
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + (values[i] - values[0]);
    for (size_t i = 0; i < count; i++) {
        size_t reach = (size_t)(WINDOW_SHARE * fmin((double)i, (double)(count - 1 - i)));
        averages[i] = values[0] + (sums[i + reach + 1] - sums[i - reach]) / (double)(2 * reach + 1);
    }
    for (size_t i = 0; i < count * copies; i++) {
        double position = fmax(((double)i + 0.5) / (double)copies - 0.5, 0);
        size_t below = (size_t)position, above = below + 1 < count ? below + 1 : below;
        smoothed[i] =
            averages[below] + (position - (double)below) * (averages[above] - averages[below]);
    }
    free(sums);
    free(averages);
}

void population_smooth(struct population *population, struct arena *arena)
{
    const double *values = population->values;
    size_t count = population->size;
    size_t copies =
        LARGEST_POPULATION / count < MOST_COPIES ? LARGEST_POPULATION / count : MOST_COPIES;
    population->size *= copies;
    population->values = arena_array(arena, population->size, sizeof *values);
    for (size_t first = 0, end = 1; first < count; end++) {
        if (end < count && !is_gap_before(values, count, end))
            continue;
        smooth_stretch(population->values + first * copies, values + first, end - first, copies);
        first = end;
    }
}
