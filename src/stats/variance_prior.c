/* Smyth's (2004) moderated t. The variances s^2, of d degrees of freedom each, get a common prior
 * s0^2 of d0 degrees, fitted by the moments of their logarithms. Each t is then divided by the
 * posterior sd, sqrt((d s^2 + d0 s0^2) / (d + d0)), instead of by s. It needs four samples or more.
 *
 * Among hundreds of slices of five values, some have a small variance by chance, and the far tail
 * of t then rests on normality alone: uniform data cross it four times too often. Here the prior
 * may only raise a p-value, so a noisy slice is never judged by its neighbours' smaller
 * variance. */
#include "stats/multiplicity.h"

#include <gsl/gsl_sf_psi.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/distributions.h"

/* Fewer variances cannot show their own spread. The bisections give eight digits. */
enum { FEWEST_SAMPLES = 4, BISECTIONS = 30 };

/* The range of the prior's degrees of freedom. A sample with more than the most is left as it is,
 * since its own variance is reliable. */
static const double MOST_DEGREES = 50, LEAST_DEGREES = 0.01;

/* A slice that really is quieter than the rest must still be able to prove a change. So its
 * standard error grows by at most this factor, or by log2 of the number of slices if that is more,
 * since the smallest of many variances is smaller by chance. */
static const double MOST_INFLATION = 4;

/* The mean of the logarithm of a chi-square over its degrees of freedom. */
static double log_bias(double degrees)
{
    return gsl_sf_psi(degrees / 2) - log(degrees / 2);
}

/* The degrees of freedom at which that logarithm has this variance. */
static double degrees_for(double variance)
{
    double low = LEAST_DEGREES, high = MOST_DEGREES;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = sqrt(low * high);
        *(gsl_sf_psi_1(middle / 2) > variance ? &low : &high) = middle;
    }
    return high;
}

/* The spread of the log variances is measured above their median only. Those that are small by
 * chance would otherwise widen it, and weaken the prior that is meant to correct them. */
struct variance_prior variance_prior_fit(const struct noise *samples, size_t count)
{
    if (count < FEWEST_SAMPLES)
        return (struct variance_prior){{0, 0}, 1};
    double *values = memory_array(count, sizeof *values);
    double n = (double)count, variance = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = 2 * log(samples[i].sd) - log_bias(samples[i].degrees);
        variance -= gsl_sf_psi_1(samples[i].degrees / 2) / n;
    }
    sort_values(values, count);
    double centre = sample_describe(values, count).median;
    for (size_t i = count / 2; i < count; i++)
        variance += 2 * pow(values[i] - centre, 2) / n;
    free(values);
    double degrees = degrees_for(variance);
    return (struct variance_prior){{exp((centre + log_bias(degrees)) / 2), degrees},
                                   fmax(MOST_INFLATION, log2(n))};
}

double variance_prior_adjust(double p, struct noise own, struct variance_prior prior)
{
    if (!(p < 0.5) || p == 0 || own.degrees > MOST_DEGREES || own.sd >= prior.noise.sd)
        return p;
    double degrees = own.degrees + prior.noise.degrees, ratio = prior.noise.sd / own.sd;
    double inflation = sqrt((own.degrees + prior.noise.degrees * ratio * ratio) / degrees);
    double t = student_critical(p, own.degrees) / fmin(inflation, prior.most_inflation);
    return fmax(p, student_tail(t, degrees));
}
