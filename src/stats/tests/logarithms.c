/* Student's t on logarithms, for a few positive values and a relative tolerance.
 *
 * One far value inflates the standard error as much as the mean, so that t stays near 1 even if
 * every other value doubled, and a few values leave a test of ranks no room. So a far value of the
 * candidate that speaks for a claim, such as a spike among slower values, is drawn in to the edge
 * of the others for that claim (Winsorized: Dixon and Tukey, 1968). Any other counts in full. */
#include "stats/tests/methods.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/distributions.h"

/* A value is far if it is FAR_FACTOR times the next, and that gap is FAR_GAP times the pooled sd of
 * the rest. Without the factor, the mild outliers of real benchmarks raise half as many false
 * alarms again. */
static const double FAR_FACTOR = 2, FAR_GAP = 3;

/* Only a side this small is drawn in. */
enum { MOST_VALUES = 7 };

struct log_difference {
    double difference, error, degrees;
};

/* About `centre`, so that values that agree in many digits keep their differences. */
static struct sample take_logarithms(double *values, const struct sample *sample, double centre)
{
    for (size_t i = 0; i < sample->count; i++) {
        double ratio = sample->values[i] / centre;
        values[i] = isnormal(ratio) ? log(ratio) : log(sample->values[i]) - log(centre);
    }
    return sample_describe(values, sample->count);
}

static double squares(const struct sample *sample)
{
    return (double)(sample->count - 1) * sample->sd * sample->sd;
}

static double pooled_sd(const struct sample *one, const struct sample *other)
{
    return sqrt((squares(one) + squares(other)) / (double)(one->count + other->count - 2));
}

/* The side's summary, after a far minority at the given end is drawn in: to the next value, but no
 * nearer to the mean of the rest than one sd. */
static struct sample draw_in(const struct sample *side, const struct sample *other,
                             enum direction end)
{
    size_t count = side->count;
    double sign = direction_sign(end), values[MOST_VALUES];
    if (count > MOST_VALUES)
        return *side;
    for (size_t i = 0; i < count; i++)
        values[i] = sign * side->values[end == UP ? i : count - 1 - i];
    for (size_t kept = count / 2 + 1; kept < count; kept++) {
        struct sample rest = sample_describe(values, kept);
        double sd = pooled_sd(&rest, other);
        if (!(sd > 0 && values[kept] - values[kept - 1] > fmax(FAR_GAP * sd, log(FAR_FACTOR))))
            continue;
        for (size_t i = kept; i < count; i++)
            values[i] = fmax(values[kept - 1], rest.mean + sd);
        struct sample drawn = sample_describe(values, count);
        return (struct sample){NULL, count, sign * drawn.mean, drawn.sd, NAN};
    }
    return *side;
}

/* Scaling does not change the variance of logarithms, so sides of equal size pool their degrees of
 * freedom: Student's test is then robust even if the variances differ. */
static struct log_difference subtract(struct sample b, struct sample c)
{
    double m = (double)b.count, n = (double)c.count;
    double welch = hypot(b.sd / sqrt(m), c.sd / sqrt(n)), share = pow(c.sd / welch, 2) / n;
    return (struct log_difference){
        c.mean - b.mean, fmax(welch, pooled_sd(&b, &c) * sqrt(1 / m + 1 / n)),
        b.count == c.count ? m + n - 2 : satterthwaite_degrees(share, n - 1, m - 1)};
}

/* The state is a difference for each direction. */
static struct claim_result test_claim(void *state, struct claim claim)
{
    const struct log_difference *own = (const struct log_difference *)state + claim.direction;
    double t = (own->difference - log1p(claim.change)) / own->error;
    return (struct claim_result){t,
                                 student_tail(direction_sign(claim.direction) * t, own->degrees)};
}

static double find_bound(const struct log_difference *own, enum direction direction, double alpha)
{
    double reach = own[direction].error * student_critical(alpha / 2, own[direction].degrees);
    return expm1(own[direction].difference - direction_sign(direction) * reach);
}

void logarithms_compare(struct outcome *outcome, const struct comparison *comparison)
{
    size_t count = comparison->baseline.count + comparison->candidate.count;
    double *values = memory_array(count, sizeof *values), centre = comparison->baseline.median;
    struct sample b = take_logarithms(values, &comparison->baseline, centre);
    struct sample c = take_logarithms(values + b.count, &comparison->candidate, centre);
    struct log_difference towards[] = {
        [DOWN] = subtract(b, draw_in(&c, &b, DOWN)),
        [UP] = subtract(b, draw_in(&c, &b, UP)),
    };
    const struct log_difference *seen = &towards[outcome->estimate > 0 ? UP : DOWN];
    double sizes = (double)b.count * (double)c.count / (double)count;
    outcome->method = METHOD_T;
    outcome->noise = (struct noise){seen->error * sqrt(sizes), seen->degrees};
    outcome->log_spread =
        sqrt((squares(&b) + squares(&c) + pow(c.mean - b.mean, 2) * sizes) / (double)count);
    if (outcome_wants_interval(outcome, &comparison->precision)) {
        outcome->low = find_bound(towards, UP, comparison->precision.alpha);
        outcome->high = find_bound(towards, DOWN, comparison->precision.alpha);
    }
    outcome_test(outcome, comparison, (struct claim_test){test_claim, towards});
    free(values);
}
