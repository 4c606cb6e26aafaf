/* Where the gate's test is Student's, or close to it, its power follows from the noise alone
 * (Cohen, 1988, chapters 2 and 6), and nothing is simulated. A worsening d is proven past a margin
 * f where
 *
 *     d - f - lean + error * Z > t(level) * error * S.
 *
 * `error` is the standard error of candidate - (1 + f) * baseline, Z is normal, and S is an
 * estimated sd over the true one. `lean` is what a test of counts gives away for safety. The power
 * is the chance of that, averaged over evenly spaced quantiles of S. */
#include "calibrate/power/power.h"

#include <gsl/gsl_cdf.h>

#include "stats/numeric/distributions.h"

enum {
    SD_QUANTILES = 16, /* enough to give the power to half a point */
    BISECTIONS = 14,   /* of a logarithm's range of 28: a size to 0.2% */
};

/* The least excess over the tolerance that is looked for, as a share of the greatest. */
static const double LEAST_EXCESS = 1e-12;

/* A test of counts has no sd to estimate. */
static const double ENDLESS_DEGREES = 1e6;

/* With fewer of an outcome than this, the gate's test of rates is Fisher's or McNemar's. */
static const double SMALL_COUNT = 40;

struct t_test {
    const struct population *population;
    struct power_question question;
    double criticals[SD_QUANTILES]; /* t(level) * S */
};

/* The quantiles of S are Wilson and Hilferty's (1931). */
static struct t_test t_test_make(const struct population *population,
                                 struct power_question question)
{
    const struct t_noise *noise = &population->t;
    struct t_test test = {population, question, {0}};
    double units = fmax(noise->effective_share * (double)question.n - 1, 1);
    double degrees = population->binary ? ENDLESS_DEGREES : (population->paired ? 1 : 2) * units;
    double critical = student_critical(question.level, degrees), spread = 2 / (9 * degrees);
    for (size_t i = 0; i < SD_QUANTILES; i++) {
        double z = gsl_cdf_ugaussian_Pinv(((double)i + 0.5) / SD_QUANTILES);
        double root = fmax(1 - spread + z * sqrt(spread), 0);
        test.criticals[i] = critical * root * sqrt(root);
    }
    return test;
}

static double factor_of(const struct population *population, double size)
{
    return population->relative ? 1 + direction_sign(population->worse) * size : 1;
}

/* How far a worsening is past a margin, and the variance of that at n = 1. */
struct excess {
    double size, variance;
};

static struct excess excess_over(const struct population *population, double size, double margin)
{
    const struct t_noise *noise = &population->t;
    double grown = factor_of(population, size), moved = factor_of(population, margin);
    if (noise->log_sd > 0)
        return (struct excess){direction_sign(population->worse) * log(grown / moved),
                               2 * noise->log_sd * noise->log_sd};
    double scale = population->relative ? population->value : 1, change = size * scale;
    double before = population->sd * population->sd, after, apart = pow(population->noise, 2);
    if (noise->scales) {
        after = grown * grown * before;
        apart = pow(grown - 1, 2) * before + grown * apart;
    } else {
        double curve = noise->curve * change * change;
        after = before + change * noise->side_step - curve;
        apart += change * noise->step - curve;
    }
    return (struct excess){(size - margin) * scale,
                           fmax(moved * apart + (1 - moved) * (after - moved * before), 0)};
}

static double lean_of(const struct population *population, struct power_question question)
{
    double n = (double)question.n;
    bool exact = population->binary && question.margin == 0 &&
                 population_rarer_share(population) * n < SMALL_COUNT;
    return (exact ? 1 : population->t.lean) / n;
}

/* Where rows turn wrong, the estimated error grows with the change itself, which steadies their
 * ratio. The factor is the delta method's for counts. */
static double steadiness(const struct population *population, struct excess excess)
{
    double share = fmin(excess.size * fmax(population->t.step, 0) / excess.variance, 1);
    return sqrt(1 - 0.75 * share * share);
}

static double power_at(const struct t_test *test, double size)
{
    const struct population *population = test->population;
    const struct power_question *question = &test->question;
    double n = (double)question->n;
    struct excess seen = excess_over(population, size, question->floor);
    double seen_by = seen.size / sqrt(seen.variance / n);
    if (population->t.observed)
        return gsl_cdf_ugaussian_P(seen_by);
    struct excess proven = excess_over(population, size, question->margin);
    double t = (proven.size - lean_of(population, *question)) / sqrt(proven.variance / n);
    double sd_of_t = steadiness(population, proven), sum = 0;
    for (size_t i = 0; i < SD_QUANTILES; i++)
        sum += gsl_cdf_ugaussian_P(fmin(seen_by, (t - test->criticals[i]) / sd_of_t));
    return sum / SD_QUANTILES;
}

bool t_power_catches(const struct population *population, struct power_question question,
                     double size)
{
    struct t_test test = t_test_make(population, question);
    return power_at(&test, size) >= CALIBRATE_POWER;
}

double t_power_size(const struct population *population, struct power_question question)
{
    if (population_is_constant(population))
        return question.floor;
    struct t_test test = t_test_make(population, question);
    double high = population_room(population) - question.floor, low = LEAST_EXCESS * high;
    if (!(high > 0 && power_at(&test, question.floor + high) >= CALIBRATE_POWER))
        return INFINITY;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = sqrt(low) * sqrt(high);
        *(power_at(&test, question.floor + middle) >= CALIBRATE_POWER ? &high : &low) = middle;
    }
    return question.floor + sqrt(low) * sqrt(high);
}
