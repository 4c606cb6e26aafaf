/* After Bonett (2006): log sd has the variance (kurtosis - (n - 3) / n) / (4 (n - 1)). Unlike the
 * F test it does not assume normal data. A small sample understates a heavy tail's kurtosis, so it
 * is taken about the median, from whichever side shows more, and judged by Student's t. That is not
 * enough for rare spikes, so a permutation test of the squared deviations must agree. */
#include "stats/tests/methods.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/numeric/distributions.h"
#include "stats/tests/permutation.h"

static const double NORMAL_KURTOSIS = 3; /* assumed of a side that is only a summary */

static double kurtosis(const struct sample *sample)
{
    if (!sample->values)
        return NORMAL_KURTOSIS;
    double n = (double)sample->count;
    return sample_moment(sample, sample->median, sample->sd, 4) * pow(n / (n - 1), 2);
}

static double log_error(double kurtosis, size_t count)
{
    double n = (double)count;
    return sqrt((kurtosis - (n - 3) / n) / (n - 1)) / 2;
}

double sd_log_error(const struct sample *sample)
{
    return log_error(kurtosis(sample), sample->count);
}

struct sd_test {
    const struct outcome *outcome;
    const struct comparison *comparison;
    double baseline_error, candidate_error, degrees;
    struct permutation *squares; /* NULL where a side is constant, or only a summary */
};

/* In how many values a side differs from its median. */
static size_t count_deviating(const struct sample *sample)
{
    size_t count = sample->values || sample->sd == 0 ? 0 : sample->count;
    for (size_t i = 0; sample->values && i < sample->count; i++)
        count += !nearly_equal(sample->values[i], sample->median);
    return count;
}

/* An sd of 0 has no logarithm, so Fisher's test asks instead whether one side's values differ from
 * their median more often. */
static double constant_side_p(const struct comparison *comparison, enum direction direction)
{
    const struct sample *more = direction == UP ? &comparison->candidate : &comparison->baseline;
    const struct sample *less = direction == UP ? &comparison->baseline : &comparison->candidate;
    return hypergeometric_tail(
        (struct counts){count_deviating(more), more->count, count_deviating(less), less->count});
}

static struct claim_result test_claim(void *state, struct claim claim)
{
    const struct sd_test *sd_test = state;
    const struct outcome *outcome = sd_test->outcome;
    double sign = direction_sign(claim.direction);
    double moved = outcome_move(outcome, outcome->baseline, claim.change);
    double least = 0;
    if ((outcome->baseline == 0 || outcome->candidate == 0) && sign * claim.change >= 0)
        least = constant_side_p(sd_test->comparison, claim.direction);
    if (moved <= 0 || outcome->candidate == 0)
        return (struct claim_result){NAN, sign * (outcome->candidate - moved) > 0 ? least : 1};
    if (sd_test->squares) {
        struct claim of_variance = {pow(moved / outcome->baseline, 2) - 1, claim.direction};
        least = permutation_test_claim(sd_test->squares, of_variance).p;
    }
    double baseline_share = outcome->relative ? 1 : outcome->baseline / moved;
    double t = log(outcome->candidate / moved) /
               hypot(sd_test->candidate_error, baseline_share * sd_test->baseline_error);
    return (struct claim_result){t, fmax(student_tail(sign * t, sd_test->degrees), least)};
}

static void test_and_invert(struct outcome *outcome, struct sd_test *sd_test)
{
    const struct sample *b = &sd_test->comparison->baseline, *c = &sd_test->comparison->candidate;
    struct claim_test test = {test_claim, sd_test};
    double error = hypot(sd_test->baseline_error * b->sd, sd_test->candidate_error * c->sd);
    if (error > 0)
        outcome_invert(outcome, &sd_test->comparison->precision, test,
                       outcome->relative ? error / b->sd : error);
    else
        outcome->low = outcome->high = 0;
    outcome_test(outcome, sd_test->comparison, test);
}

static struct sample square_deviations(double *squares, const struct sample *sample, double scale)
{
    for (size_t i = 0; i < sample->count; i++)
        squares[i] = pow((sample->values[i] - sample->median) / scale, 2);
    sort_values(squares, sample->count);
    return sample_describe(squares, sample->count);
}

static void test_with_squares(struct outcome *outcome, struct sd_test sd_test)
{
    const struct sample *b = &sd_test.comparison->baseline, *c = &sd_test.comparison->candidate;
    double *squares = memory_array(b->count + c->count, sizeof *squares),
           scale = fmax(b->sd, c->sd);
    struct sample baseline = square_deviations(squares, b, scale);
    struct sample candidate = square_deviations(squares + b->count, c, scale);
    struct permutation permutation = {.outcome = &(struct outcome){.relative = true},
                                      .baseline = &baseline,
                                      .candidate = &candidate};
    sd_test.squares = &permutation;
    test_and_invert(outcome, &sd_test);
    permutation_release(&permutation);
    free(squares);
}

void sd_compare(struct outcome *outcome, const struct comparison *comparison)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    double larger = fmax(b->sd > 0 ? kurtosis(b) : 1, c->sd > 0 ? kurtosis(c) : 1);
    struct sd_test sd_test = {outcome, comparison, log_error(larger, b->count),
                              log_error(larger, c->count),
                              .degrees = fmin((double)b->count, (double)c->count) - 1};
    outcome->method = METHOD_T;
    outcome_explain(outcome, "the stat is sd: its logarithm, allowing for kurtosis %.2g", larger);
    if (b->values && c->values && b->sd > 0 && c->sd > 0)
        test_with_squares(outcome, sd_test);
    else
        test_and_invert(outcome, &sd_test);
}
