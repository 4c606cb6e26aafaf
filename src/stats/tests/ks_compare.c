/* The one-sided Kolmogorov-Smirnov test against the moved baseline, for heavy tails. It assumes
 * nothing of the shape. It has no statistic of its own to bound, so a mean takes Student's
 * interval. */
#include "stats/tests/methods.h"

#include "stats/tests/ks.h"

/* Where Smirnov's limit is above this, the exact p is too large to matter to any verdict. */
static const double LARGE_P = 0.6;

/* From this many values a side, Smirnov's limit is a little above the exact p, and much quicker. */
enum { LIMIT_COUNT = 500 };

struct ks_test {
    const struct comparison *comparison;
    struct ranks ranks;
};

static struct claim_result test_claim(void *state, struct claim claim)
{
    const struct ks_test *test = state;
    struct ranks ranks = test->ranks;
    ranks.claim = claim;
    struct ks_lead lead = ks_find_lead(&ranks);
    size_t m = ranks.baseline->count, n = ranks.candidate->count;
    double limit = ks_smirnov_p(lead.distance, m, n);
    bool limit_will_do =
        test->comparison->method != METHOD_KS &&
        ((m >= LIMIT_COUNT && n >= LIMIT_COUNT) || !outcome_is_past(ranks.outcome, claim));
    limit_will_do |= test->comparison->precision.verdict_only && limit > LARGE_P;
    return (struct claim_result){lead.distance, limit_will_do ? limit : ks_p(&ranks, lead)};
}

static size_t least_count(double level)
{
    size_t count = 2;
    while (ks_least_p(count, count) > level)
        count++;
    return count;
}

void ks_compare(struct outcome *outcome, const struct comparison *comparison)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    struct ks_test test = {comparison, {b, c, outcome, {0, UP}, {0, 0}}};
    outcome->method = METHOD_KS;
    if (comparison->method != METHOD_KS)
        test.ranks.grid = grid_find(b, c);
    else if (ks_least_p(b->count, c->count) > comparison->precision.level)
        outcome->least_count = least_count(comparison->precision.level);
    student_set_interval(outcome, comparison);
    outcome_test(outcome, comparison, (struct claim_test){test_claim, &test});
}
