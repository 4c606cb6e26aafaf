/* If the candidate is no worse than the moved baseline, its number among the k most extreme values
 * of both is at most hypergeometric (an exceedance test: Rosenbaum, 1954). A tail that is too small
 * to reach the level even if it were all the candidate's is not tried, and costs nothing (Tarone,
 * 1990). */
#include "stats/tests/envelope.h"

#include <math.h>

#include "stats/comparison/ranks.h"
#include "stats/numeric/distributions.h"

/* The sizes of tail to try, as shares of all values. They are close together, because a few bad
 * values are lost among the baseline's in a tail that is much larger than their number. */
static const double TAIL_SHARES[] = {0.1,  0.05, 0.02, 0.01, 5e-3, 2e-3, 1e-3,
                                     5e-4, 2e-4, 1e-4, 5e-5, 2e-5, 1e-5};

/* Counts each side's values among the `count` highest. A tie at the cut goes to the baseline. */
static struct counts count_tail(const struct ranks *ranks, size_t count)
{
    size_t m = ranks->baseline->count, n = ranks->candidate->count;
    size_t low = count > m ? count - m : 0, high = count < n ? count : n;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (clearly_above(ranks_candidate(ranks, n - 1 - middle),
                          ranks_baseline(ranks, m - (count - middle))))
            low = middle + 1;
        else
            high = middle;
    }
    return (struct counts){low, n, count - low, m};
}

static bool can_reach(const struct comparison *comparison, size_t count, double level)
{
    size_t n = comparison->candidate.count, hits = count < n ? count : n;
    return hypergeometric_tail(
               (struct counts){hits, n, count - hits, comparison->baseline.count}) <= level;
}

struct envelope envelope_test(const struct comparison *comparison, const struct outcome *outcome,
                              double level)
{
    const struct sample *b = &comparison->baseline, *c = &comparison->candidate;
    struct envelope worst = {.p = NAN};
    /* An all-negative baseline's change is shown as a share, but it moves by a shift. */
    struct outcome scale = *outcome;
    scale.relative = outcome->relative && outcome->baseline > 0;
    scale.fail *= outcome->relative && !scale.relative ? -outcome->baseline : 1;
    struct ranks ranks = {b, c, &scale, {0, UP}, grid_find(b, c)};
    double tried = 0;
    size_t last = 0;
    for (size_t i = 0; i < COUNT_OF(TAIL_SHARES); i++) {
        size_t count = (size_t)ceil(TAIL_SHARES[i] * (double)(b->count + c->count));
        if (count == last || !can_reach(comparison, count, level))
            continue;
        last = count;
        tried++;
        for (enum direction direction = DOWN; direction <= UP; direction++) {
            ranks.claim = (struct claim){direction_sign(direction) * scale.fail, direction};
            if (!direction_is_worse(direction, comparison->better) ||
                (scale.relative && ranks.claim.change <= -1))
                continue;
            struct counts counts = count_tail(&ranks, count);
            double p = hypergeometric_tail(counts);
            if (!(p >= worst.p))
                worst = (struct envelope){p, direction, TAIL_SHARES[i], count, counts.hits};
        }
    }
    worst.p = isnan(worst.p) ? NAN : fmin(worst.p * tried, 1);
    return worst;
}
