/* A binomial tail is the incomplete beta function I_p(k, n - k + 1) while its variance is small,
 * and Q(r*) of a saddlepoint approximation beyond, so it holds at any n. The other tails are
 * GSL's. */
#include "stats/numeric/distributions.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdbool.h>

/* From this variance on, the saddlepoint is within 0.01% of a binomial tail, and much quicker.
 * GSL's own tail turns to NaN near the mean from two million trials. */
static const double SADDLEPOINT_VARIANCE = 200;

/* A walk subtracts, which loses digits, so it starts afresh when its tail has shrunk to this share.
 * It also starts afresh if the next tail is over so many steps away, as that is quicker. */
static const double LEAST_LEFT = 1e-3, MOST_STEPS = 50;

/* Nearer to the mean than this, the saddlepoint's correction is 0 / 0 and not needed. */
static const double NEAR_THE_MEAN = 1e-2;

/* The normal deviate of the smallest positive double, rounded up. */
static const double FARTHEST_DEVIATE = 39;

/* GSL squares t, which overflows not far beyond this. */
static const double LARGEST_T = 1e150;

double student_tail(double t, double degrees)
{
    if (fabs(t) > LARGEST_T)
        return t > 0 ? 0 : 1;
    return gsl_cdf_tdist_Q(t, degrees);
}

double student_critical(double p, double degrees)
{
    return gsl_cdf_tdist_Qinv(p, degrees);
}

double satterthwaite_degrees(double share, double degrees, double other_degrees)
{
    return 1 / (share * share / degrees + (1 - share) * (1 - share) / other_degrees);
}

/* Barndorff-Nielsen's r*, with Daniels's (1987) second continuity correction. */
static double saddlepoint_deviate(double k, double n, double p)
{
    double x = k - 0.5;
    double deviance = 2 * (x * log(x / (n * p)) + (n - x) * log((n - x) / (n * (1 - p))));
    double w = copysign(sqrt(fmax(deviance, 0)), x - n * p);
    if (fabs(w) < NEAR_THE_MEAN)
        return w + (1 - 2 * p) / (6 * sqrt(n * p * (1 - p)));
    double tilt = log(x / (n - x) * (1 - p) / p);
    double u = 2 * sinh(tilt / 2) * sqrt(x * (n - x) / n);
    return w + log(u / w) / w;
}

double binomial_tail(double k, double n, double p)
{
    if (k <= 0)
        return 1;
    if (k > n || p <= 0)
        return 0;
    if (p >= 1)
        return 1;
    double tail = n * p * (1 - p) < SADDLEPOINT_VARIANCE ? gsl_cdf_beta_P(p, k, n - k + 1) : NAN;
    return isnan(tail) ? gsl_cdf_ugaussian_Q(saddlepoint_deviate(k, n, p)) : tail;
}

double binomial_walk_to(struct binomial_walk *walk, double k, double n)
{
    double p = walk->p;
    if (isnormal(walk->mass) && k <= n && k - walk->k + walk->n - n <= MOST_STEPS) {
        while (walk->n > n) {
            walk->tail -= walk->mass * walk->k / walk->n;
            walk->mass *= (walk->n - walk->k) / (walk->n * (1 - p));
            walk->n--;
        }
        while (walk->k < k) {
            walk->tail -= walk->mass;
            walk->mass *= (n - walk->k) * p / ((walk->k + 1) * (1 - p));
            walk->k++;
        }
        if (walk->tail >= walk->least_tail)
            return walk->tail;
    }
    double tail = binomial_tail(k, n, p);
    bool is_exact = p < 1 && n * p * (1 - p) < SADDLEPOINT_VARIANCE;
    double mass = is_exact ? gsl_ran_binomial_pdf((unsigned)k, p, (unsigned)n) : 0;
    *walk = (struct binomial_walk){p, k, n, mass, tail, LEAST_LEFT * tail};
    return tail;
}

double binomial_deviate(double k, double n, double p)
{
    if (k >= 1 && k <= n && n * p * (1 - p) >= SADDLEPOINT_VARIANCE)
        return saddlepoint_deviate(k, n, p);
    double deviate = gsl_cdf_ugaussian_Qinv(binomial_tail(k, n, p));
    return fmax(fmin(deviate, FARTHEST_DEVIATE), -FARTHEST_DEVIATE);
}

double hypergeometric_tail(struct counts counts)
{
    if (!counts.hits || counts.other_hits == counts.other_count)
        return 1;
    unsigned drawn = (unsigned)(counts.hits + counts.other_hits);
    return fmin(1, gsl_cdf_hypergeometric_Q((unsigned)counts.hits - 1, (unsigned)counts.count,
                                            (unsigned)counts.other_count, drawn));
}
