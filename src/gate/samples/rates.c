#include "gate/samples/rates.h"

#include "stats/numeric/distributions.h"
#include "stats/tests/ks.h"

struct tolerance rate_doubled_failures(const struct comparison *comparison)
{
    return (struct tolerance){(1 - comparison->baseline.mean) / comparison->baseline.mean, NAN};
}

bool rate_has_rare_failures(const struct settings *settings, const struct comparison *comparison)
{
    return comparison->rate && settings->better != BETTER_LOWER &&
           !settings->source[SETTING_FAIL].file && !settings->source[SETTING_WARN].file &&
           rate_doubled_failures(comparison).relative <= settings->fail.relative / 2;
}

/* On unchanged code a pair of two possible values gets worse with a chance of at most a quarter,
 * and so does one get better. The net number of n pairs is then as of 2 n coins, less n. */
static size_t pairs_needed(const struct comparison *comparison, const struct outcome *outcome)
{
    double count = (double)comparison->baseline.count, level = comparison->precision.level;
    double net =
        comparison->rate ? round(count * fabs(outcome->candidate - outcome->baseline)) : count;
    if (exp2(-count) <= level || binomial_tail(count + net, 2 * count, 0.5) > level)
        return 0;
    return (size_t)ceil(-log2(level));
}

/* All of one side pass and all of the other fail. That is likeliest at the rate of both together.
 */
static size_t values_needed(const struct comparison *comparison, const struct outcome *outcome)
{
    size_t m = comparison->baseline.count, n = comparison->candidate.count;
    double level = comparison->precision.level, share = (double)m / (double)(m + n);
    if (!comparison->rate || fabs(outcome->candidate - outcome->baseline) < 1 ||
        ks_least_p(m, n) <= level || pow(share, (double)m) * pow(1 - share, (double)n) > level)
        return 0;
    size_t needed = m < n ? m : n;
    while (ks_least_p(needed, needed) > level)
        needed++;
    return needed;
}

/* A test that cannot reach its level raises no false alarm, so this may spend that level. */
size_t rate_count_needed(const struct comparison *comparison, const struct outcome *outcome)
{
    bool is_exact = outcome->method == METHOD_EXACT || outcome->method == METHOD_SCORE;
    if (!is_exact || outcome->estimate == 0 ||
        !direction_is_worse(outcome->estimate > 0 ? UP : DOWN, comparison->better))
        return 0;
    return (comparison->pairs ? pairs_needed : values_needed)(comparison, outcome);
}
