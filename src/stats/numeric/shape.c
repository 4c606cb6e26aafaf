/* L-skewness is l3 / l2 and L-kurtosis l4 / l2. The L-moments l (Hosking, 1990) are linear in the
 * ordered values, so they exist whenever the mean does, and one outlier cannot dominate them as it
 * does the ordinary skewness and kurtosis. Under four values, both ratios are given as 0. */
#include "stats/numeric/shape.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"

/* Evenly spaced order statistics give the ratios of a larger sample to three digits. */
enum { MOST_VALUES = 20000 };

static bool is_tied(const struct sample *sample)
{
    size_t half = sample->count < 4 ? 2 : (sample->count + 1) / 2;
    if (sample->count < half)
        return false;
    const double *values = sample->values;
    /* A run of half the values holds one of the two middle ones. */
    for (size_t middle = (sample->count - 1) / 2; middle <= sample->count / 2; middle++) {
        size_t first = middle, last = middle;
        while (first && nearly_equal(values[first - 1], values[middle]))
            first--;
        while (last + 1 < sample->count && nearly_equal(values[last + 1], values[middle]))
            last++;
        if (last - first + 1 >= half)
            return true;
    }
    return false;
}

/* Merges every `stride`-th residual of each side, and returns their number. */
static size_t merge_residuals(double *merged, const struct sample *one, const struct sample *other,
                              size_t stride)
{
    size_t i = stride / 2, j = stride / 2, count = 0;
    while (i < one->count || j < other->count) {
        double left = i < one->count ? one->values[i] - one->median : INFINITY;
        double right = j < other->count ? other->values[j] - other->median : INFINITY;
        merged[count++] = left <= right ? left : right;
        size_t step = (left <= right) * stride;
        i += step;
        j += stride - step;
    }
    return count;
}

/* From the probability-weighted moments b0 to b3. */
static void set_ratios(struct shape *shape, const double *values, size_t count)
{
    double n = (double)count, b0 = 0, b1 = 0, b2 = 0, b3 = 0;
    if (count < 4)
        return;
    for (size_t rank = 0; rank < count; rank++) {
        double i = (double)rank, x = values[rank] / n;
        b0 += x;
        b1 += x *= i / (n - 1);
        b2 += x *= (i - 1) / (n - 2);
        b3 += x * (i - 2) / (n - 3);
    }
    double l2 = 2 * b1 - b0;
    if (l2 <= 0)
        return;
    shape->l_skewness = (6 * b2 - 6 * b1 + b0) / l2;
    shape->l_kurtosis = (20 * b3 - 30 * b2 + 12 * b1 - b0) / l2;
}

static double shortest_half(const double *values, size_t count)
{
    double shortest = INFINITY;
    for (size_t i = 0; i + count / 2 < count; i++) {
        double width = values[i + count / 2] - values[i];
        shortest = width < shortest ? width : shortest;
    }
    return shortest;
}

/* From the sides' summaries, since taking every few residuals may skip the outliers that make it
 * large. */
static double pooled_sd(const struct sample *one, const struct sample *other)
{
    double m = (double)one->count, n = (double)other->count, degrees = m + n - 1;
    if (!other->count)
        return one->sd;
    double between = (one->mean - one->median) - (other->mean - other->median);
    return hypot(hypot(one->sd * sqrt((m - 1) / degrees), other->sd * sqrt((n - 1) / degrees)),
                 between * sqrt(m * n / (m + n) / degrees));
}

struct shape shape_measure(const struct sample *one, const struct sample *other)
{
    static const struct sample empty = {0};
    if (!other)
        other = &empty;
    size_t total = one->count + other->count, stride = (total + MOST_VALUES - 1) / MOST_VALUES;
    struct shape shape = {.count = total, .tied = is_tied(one) || is_tied(other)};
    double *residuals = memory_array(total / stride + 2, sizeof *residuals);
    size_t count = merge_residuals(residuals, one, other, stride);
    set_ratios(&shape, residuals, count);
    double sd = pooled_sd(one, other);
    shape.sd_ratio = sd > 0 ? sd / shortest_half(residuals, count) : 0;
    free(residuals);
    return shape;
}
