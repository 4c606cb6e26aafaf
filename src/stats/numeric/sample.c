/* Moments take two passes, the first about the median, so that 1e12 - 1, 1e12, 1e12 + 1 has an sd
 * of exactly 1 (Chan, Golub and LeVeque, 1983). Deviations are scaled by a power of two, so that
 * their squares neither overflow nor vanish. */
#include "stats/numeric/sample.h"

#include <float.h>
#include <math.h>

/* Summing in blocks keeps the rounding error of ten million terms near that of a few thousand. */
enum { BLOCK_SIZE = 1024 };

/* Room for a parse, a change of unit and a move by the tolerance, each rounded once. */
static const double ROUNDING = 8 * DBL_EPSILON;

struct deviation_sums {
    double deviations, squares;
};

static struct deviation_sums sum_deviations(const struct sample *sample, double centre,
                                            double factor)
{
    struct deviation_sums total = {0, 0};
    for (size_t start = 0; start < sample->count; start += BLOCK_SIZE) {
        size_t end = start + BLOCK_SIZE < sample->count ? start + BLOCK_SIZE : sample->count;
        struct deviation_sums block = {0, 0};
        for (size_t i = start; i < end; i++) {
            double deviation = (sample->values[i] - centre) * factor;
            block.deviations += deviation;
            block.squares += deviation * deviation;
        }
        total.deviations += block.deviations;
        total.squares += block.squares;
    }
    return total;
}

struct sample sample_describe(const double *values, size_t count)
{
    struct sample sample = {values, count, NAN, NAN, NAN};
    if (!count)
        return sample;
    sample.mean = sample.median = sample_quantile(&sample, 0.5);
    if (count > 1)
        sample.sd = 0;
    if (nearly_equal(values[0], values[count - 1]))
        return sample;
    double n = (double)count;
    double scale = ldexp(1, ilogb(fmax(values[count - 1] - values[0], DBL_MIN)));
    sample.mean += sum_deviations(&sample, sample.median, 1 / scale).deviations / n * scale;
    struct deviation_sums sums = sum_deviations(&sample, sample.mean, 1 / scale);
    sample.sd = sqrt((sums.squares - sums.deviations * sums.deviations / n) / (n - 1)) * scale;
    return sample;
}

double sample_quantile(const struct sample *sample, double quantile)
{
    if (!sample->values || !sample->count)
        return NAN;
    double position = quantile * (double)(sample->count - 1);
    size_t below = (size_t)position;
    if (below + 1 >= sample->count)
        return sample->values[sample->count - 1];
    const double *pair = sample->values + below;
    return pair[0] + (position - (double)below) * (pair[1] - pair[0]);
}

double sample_stat(const struct sample *sample, struct question question)
{
    if (question.kind == STAT_QUANTILE)
        return sample_quantile(sample, question.quantile);
    return question.kind == STAT_SD ? sample->sd : sample->mean;
}

double sample_moment(const struct sample *sample, double centre, double scale, int power)
{
    double sum = 0;
    for (size_t i = 0; i < sample->count; i++) {
        double deviation = (sample->values[i] - centre) / scale, term = 1;
        for (int j = 0; j < power; j++)
            term *= deviation;
        sum += term;
    }
    return sum / (double)sample->count;
}

bool sample_is_binary(const struct sample *sample)
{
    for (size_t i = 0; sample->values && i < sample->count; i++)
        if (sample->values[i] != 0 && sample->values[i] != 1)
            return false;
    return sample->values != NULL;
}

bool nearly_equal(double left, double right)
{
    return !clearly_above(left, right) && !clearly_above(right, left);
}

bool clearly_above(double value, double bound)
{
    return value > bound && (isinf(bound) || value - bound > ROUNDING * fabs(bound));
}
