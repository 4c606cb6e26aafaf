/* The lag-1 autocorrelation of ranks (Wald and Wolfowitz, 1943), so that outliers play no part. In
 * a random order it has a mean of -1 / n, which is added back, and an sd of nearly 1 / sqrt(n). */
#include "stats/numeric/neighbours.h"

#include <math.h>

/* Values are nearly sorted if this share of the steps between them go one way. */
static const double SORTED_SHARE = 0.85;

/* A baseline is cleared if its correlation is within this many standard errors of 0, and more than
 * that under a weak correlation. A short one seldom is. */
static const double WITHIN_CHANCE = 2, WEAK = 0.35;

static double rank_of(double value, const struct sample *sorted)
{
    size_t low = 0;
    for (size_t span = sorted->count; span > 1; span -= span / 2)
        low += sorted->values[low + span / 2] <= value ? span / 2 : 0;
    return (double)low;
}

struct likeness neighbours_measure(const double *values, size_t count, const struct sample *sorted)
{
    double n = (double)count, rises = 0, falls = 0, sum = 0, squares = 0, products = 0, last = 0;
    double first = rank_of(values[0], sorted);
    for (size_t i = 1; i < count; i++) {
        double rank = rank_of(values[i], sorted) - first;
        rises += values[i] > values[i - 1];
        falls += values[i] < values[i - 1];
        sum += rank;
        squares += rank * rank;
        products += rank * last;
        last = rank;
    }
    if (fmax(rises, falls) >= SORTED_SHARE * (rises + falls))
        return (struct likeness){NAN, n};
    double mean = sum / n, covariation = products - mean * (sum + mean - last);
    return (struct likeness){covariation / (squares - mean * sum) + 1 / n, n};
}

bool neighbours_are_cleared(struct likeness baseline)
{
    double chance = WITHIN_CHANCE / sqrt(baseline.count);
    return baseline.correlation < fmin(chance, WEAK - chance);
}

double neighbours_evidence(struct likeness baseline, struct likeness candidate)
{
    double m = baseline.count, n = candidate.count;
    if (neighbours_are_cleared(baseline))
        return 0;
    return (m * baseline.correlation + n * candidate.correlation) / sqrt(m + n);
}
