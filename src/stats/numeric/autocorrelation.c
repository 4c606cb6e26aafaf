/* r = 1 - changes / expected, where `changes` counts the neighbours that lie on opposite sides of
 * the median, and `expected` is its mean in a random order (Wald and Wolfowitz's runs test).
 * Outliers play no part. For independent values r has a standard error of 1 / sqrt(n), so 20 values
 * or fewer can show nothing. */
#include "stats/numeric/shape.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"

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
    double *copy = memcpy(memory_array(count, sizeof *copy), values, count * sizeof *copy);
    double low = gsl_stats_select(copy, 1, count, (count - 1) / 2);
    double high = gsl_stats_select(copy, 1, count, count / 2);
    free(copy);
    return low + (high - low) / 2;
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
