/* D = max (F_baseline - F_candidate). Under the null every interleaving of the m + n values is as
 * likely as any other, so the exact p is the share of lattice paths that reach D, counting only at
 * the ends of runs of ties (Schroer and Trenkler, 1995). Equal sides without ties have Gnedenko and
 * Korolyuk's closed form, and large ones Hodges's (1958) approximation, equation 5.3. */
#include "stats/tests/ks.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"

/* Counting paths takes time in m n, so p is approximated if a side and m n both exceed these. */
enum { EXACT_COUNT = 10000, EXACT_CELLS = 5000000 };

/* Paths that trail the diagonal with less chance than this, or lead it with less than the least
 * double, cannot change the first ten digits of p. */
static const double NEGLIGIBLE_TRAILING = 1e-14, NEGLIGIBLE_LEADING = 1e-305;

/* The lead, times m n: a whole number. */
static int64_t scaled_lead(const struct ranks *ranks, size_t baseline_count, size_t candidate_count)
{
    return (int64_t)(baseline_count * ranks->candidate->count) -
           (int64_t)(candidate_count * ranks->baseline->count);
}

/* The baseline's ranks from `first` up to `end`. Each of those values has between `least` and
 * `most` candidate values at or below it. */
struct rank_range {
    size_t first, end, least, most;
};

/* Bisects, and drops each half that cannot beat the best so far: most of a large sample. */
// NOLINTNEXTLINE(misc-no-recursion)
static void search_lead(const struct ranks *ranks, struct rank_range range, struct ks_lead *best)
{
    while (range.first < range.end &&
           scaled_lead(ranks, range.end, range.least) >
               scaled_lead(ranks, best->baseline_count, best->candidate_count)) {
        size_t middle = range.first + (range.end - range.first) / 2;
        size_t passed =
            ranks_candidates_up_to(ranks, ranks_baseline(ranks, middle), range.least, range.most);
        if (scaled_lead(ranks, middle + 1, passed) >
            scaled_lead(ranks, best->baseline_count, best->candidate_count))
            *best = (struct ks_lead){0, middle + 1, passed};
        search_lead(ranks, (struct rank_range){middle + 1, range.end, passed, range.most}, best);
        range = (struct rank_range){range.first, middle, range.least, passed};
    }
}

struct ks_lead ks_find_lead(const struct ranks *ranks)
{
    size_t m = ranks->baseline->count, n = ranks->candidate->count;
    struct ks_lead lead = {0};
    search_lead(ranks, (struct rank_range){0, m, 0, n}, &lead);
    lead.distance = (double)scaled_lead(ranks, lead.baseline_count, lead.candidate_count) /
                    ((double)m * (double)n);
    return lead;
}

/* Marks each place in the pooled order that ends a run of ties, and says whether all do. */
static bool mark_run_ends(const struct ranks *ranks, bool *ends)
{
    size_t m = ranks->baseline->count, n = ranks->candidate->count, i = 0, j = 0;
    double b = ranks_baseline(ranks, 0), c = ranks_candidate(ranks, 0);
    bool untied = true;
    for (size_t k = 0; k < m + n; k++) {
        double taken = fmin(b, c);
        if (b <= c)
            b = ++i < m ? ranks_baseline(ranks, i) : INFINITY;
        else
            c = ++j < n ? ranks_candidate(ranks, j) : INFINITY;
        ends[k] = clearly_above(fmin(b, c), taken);
        untied &= ends[k];
    }
    return untied;
}

/* The pooled values are taken in rising order. chance[i] is the probability that i of those so far
 * are the baseline's, and that the observed lead has not been reached; it is kept from `low` to
 * `high`. */
struct lattice_paths {
    double *chance;
    size_t low, high;
};

static void take_step(struct lattice_paths *paths, size_t m, size_t n, size_t taken)
{
    double share = 1 / (double)(m + n - taken), carried = 0;
    double baseline_left = (double)(m - paths->low);
    double candidate_left = (double)(n + paths->low - taken);
    for (size_t i = paths->low; i <= paths->high; i++) {
        double chance = paths->chance[i] * share;
        paths->chance[i] = carried + chance * candidate_left++;
        carried = chance * baseline_left--;
    }
    if (carried > NEGLIGIBLE_LEADING)
        paths->chance[++paths->high] = carried;
    while (paths->low < paths->high && paths->low * (m + n) < taken * m &&
           paths->chance[paths->low] < NEGLIGIBLE_TRAILING)
        paths->low++;
    if (paths->low < paths->high && paths->low + n < taken + 1)
        paths->low++;
}

static double count_paths(const struct ranks *ranks, int64_t lead, const bool *ends)
{
    size_t m = ranks->baseline->count, n = ranks->candidate->count;
    struct lattice_paths paths = {memory_array(m + 2, sizeof(double)), 0, 0};
    paths.chance[0] = 1;
    double p = 0;
    for (size_t taken = 0; taken < m + n && paths.low <= paths.high; taken++) {
        take_step(&paths, m, n, taken);
        while (ends[taken] && paths.low <= paths.high &&
               scaled_lead(ranks, paths.high, taken + 1 - paths.high) >= lead)
            p += paths.chance[paths.high--];
    }
    free(paths.chance);
    return fmin(p, 1);
}

static double hodges_p(double distance, double baseline_count, double candidate_count)
{
    double m = fmax(baseline_count, candidate_count), n = fmin(baseline_count, candidate_count);
    double z = sqrt(m * n / (m + n)) * distance;
    return exp(-2 * z * z - 2 * z * (m + 2 * n) / sqrt(m * n * (m + n)) / 3);
}

double ks_p(const struct ranks *ranks, struct ks_lead lead)
{
    size_t m = ranks->baseline->count, n = ranks->candidate->count;
    if (lead.distance <= 0)
        return 1;
    if ((m > EXACT_COUNT || n > EXACT_COUNT) && m * n > EXACT_CELLS)
        return hodges_p(lead.distance, (double)m, (double)n);
    bool *ends = memory_array(m + n, sizeof *ends);
    double p;
    if (mark_run_ends(ranks, ends) && m == n) {
        unsigned size = (unsigned)n, steps = (unsigned)(lead.baseline_count - lead.candidate_count);
        p = exp(gsl_sf_lnchoose(2 * size, size - steps) - gsl_sf_lnchoose(2 * size, size));
    } else {
        p = count_paths(ranks, scaled_lead(ranks, lead.baseline_count, lead.candidate_count), ends);
    }
    free(ends);
    return p;
}

double ks_least_p(size_t baseline_count, size_t candidate_count)
{
    return exp(
        -gsl_sf_lnchoose((unsigned)(baseline_count + candidate_count), (unsigned)baseline_count));
}

static double effective_count(size_t baseline_count, size_t candidate_count)
{
    return 1 / (1 / (double)baseline_count + 1 / (double)candidate_count);
}

double ks_smirnov_p(double distance, size_t baseline_count, size_t candidate_count)
{
    return exp(-2 * distance * distance * effective_count(baseline_count, candidate_count));
}

double ks_smirnov_distance(double level, size_t baseline_count, size_t candidate_count)
{
    return sqrt(-log(level) / (2 * effective_count(baseline_count, candidate_count)));
}

double ks_distance(const struct sample *baseline, const struct sample *candidate)
{
    struct outcome unmoved = outcome_blank();
    struct ranks up = {baseline, candidate, &unmoved, {0, UP}, {0, 0}}, down = up;
    down.claim.direction = DOWN;
    return fmax(ks_find_lead(&up).distance, ks_find_lead(&down).distance);
}
