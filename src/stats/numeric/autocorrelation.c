/* Signs about the median, as in Wald and Wolfowitz's runs test, so that outliers play no part.
 * For independent values the correlation has a standard error of 1 / sqrt(n). */
#include "stats/numeric/autocorrelation.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/sample.h"

/* Signs that correlate this much mean that n is overstated about threefold. */
static const double STRONG = 0.35;

/* Independent data cross this many standard errors in one slice of 300,000. */
static const double BEYOND_CHANCE = 4.5;

static bool is_sorted(const double *values, size_t count)
{
    bool rising = true, falling = true;
    for (size_t i = 1; i < count; i++) {
        rising &= values[i - 1] <= values[i];
        falling &= values[i - 1] >= values[i];
    }
    return rising || falling;
}

static double median_of(const double *values, size_t count)
{
    double *sorted = memory_array(count, sizeof *sorted);
    struct sample sample = {.values = sorted, .count = sort_copy(sorted, values, count)};
    double median = sample_quantile(&sample, 0.5);
    free(sorted);
    return median;
}

double lag_one_autocorrelation(const double *values, size_t count)
{
    double n = (double)count, least = fmax(STRONG, BEYOND_CHANCE / sqrt(n));
    if (least >= 1 || is_sorted(values, count))
        return 0;
    double median = median_of(values, count), above = 0, changes = 0;
    for (size_t i = 0; i < count; i++) {
        above += values[i] > median;
        changes += i && (values[i] > median) != (values[i - 1] > median);
    }
    double expected = 2 * above * (n - above) / n;
    double correlation = 1 - changes / expected;
    return expected >= BEYOND_CHANCE * 2 && correlation > least ? correlation : 0;
}
