#include "peers.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"
#include "stats/tests/ks.h"
#include "stats/tests/student.h"

const char *const peer_names[PEER_COUNT] = {"Welch", "KS", "Mann-Whitney", "5% threshold"};

enum { EXACT_SMALLER_SIDE = 30 };
static const double THRESHOLD = 1.05;

/* U's generating function is the product over i of (1 - q^(n + i)) / (1 - q^i). It is symmetric,
 * and the low half is the one that rounding leaves alone. */
static double *make_u_tail(size_t m, size_t n)
{
    size_t top = m * n;
    double *chance = memory_zeroed(top + 1, sizeof *chance);
    chance[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = i; u <= top; u++)
            chance[u] += chance[u - i];
        for (size_t u = top; u >= n + i; u--)
            chance[u] -= chance[u - n - i];
        for (size_t u = 0; u <= top; u++)
            chance[u] *= (double)i / (double)(n + i);
    }
    double *tail = memory_array(top + 1, sizeof *tail), sum = 0;
    for (size_t u = 0; u <= top; u++)
        tail[top - u] = sum += chance[2 * u <= top ? u : top - u];
    free(chance);
    return tail;
}

void peers_open(struct peers *peers, const struct trial *trial)
{
    size_t m = trial->slice_rows[BASELINE], n = trial->slice_rows[CANDIDATE];
    *peers = (struct peers){
        trial, {memory_array(m, sizeof(double)), memory_array(n, sizeof(double))}, NULL};
    if (m <= EXACT_SMALLER_SIDE || n <= EXACT_SMALLER_SIDE)
        peers->u_tail = m < n ? make_u_tail(m, n) : make_u_tail(n, m);
}

/* Exact without ties; else normal, with the corrections for ties and continuity. */
static double mann_whitney_p(const struct peers *peers, const struct sample *b,
                             const struct sample *c)
{
    double u = 0, ties = 0;
    for (size_t i = 0, j = 0; i < b->count || j < c->count;) {
        double value =
            fmin(i < b->count ? b->values[i] : INFINITY, j < c->count ? c->values[j] : INFINITY);
        size_t below = i, first = j;
        while (i < b->count && b->values[i] == value)
            i++;
        while (j < c->count && c->values[j] == value)
            j++;
        double size = (double)(i - below + j - first);
        u += (double)(j - first) * (double)(below + i) / 2;
        ties += size * (size * size - 1);
    }
    if (peers->u_tail && ties == 0)
        return peers->u_tail[(size_t)u];
    double product = (double)b->count * (double)c->count, total = (double)(b->count + c->count);
    double variance = product / 12 * (total + 1 - ties / (total * (total - 1)));
    return variance > 0 ? gsl_cdf_ugaussian_Q((u - 0.5 - product / 2) / sqrt(variance)) : 1;
}

static struct sample slice_sample(struct peers *peers, enum side_index side, size_t slice)
{
    size_t count = peers->trial->slice_rows[side];
    memcpy(peers->sorted[side], peers->trial->values[side] + slice * count, count * sizeof(double));
    sort_values(peers->sorted[side], count);
    return sample_describe(peers->sorted[side], count);
}

static bool ks_fires(const struct ranks *ranks, double level)
{
    struct ks_lead lead = ks_find_lead(ranks);
    double limit = ks_smirnov_p(lead.distance, ranks->baseline->count, ranks->candidate->count);
    return limit < sqrt(level) && ks_p(ranks, lead) <= level;
}

void peers_judge(struct peers *peers, double level, bool fired[PEER_COUNT])
{
    size_t slices = peers->trial->form.slices;
    memset(fired, 0, PEER_COUNT * sizeof *fired);
    level /= (double)slices;
    for (size_t slice = 0; slice < slices; slice++) {
        struct comparison sides = {.baseline = slice_sample(peers, BASELINE, slice),
                                   .candidate = slice_sample(peers, CANDIDATE, slice)};
        struct outcome outcome = outcome_blank();
        struct contrast contrast = contrast_make(&outcome, &sides);
        struct ranks ranks = {&sides.baseline, &sides.candidate, &outcome, {0, UP}, {0, 0}};
        fired[PEER_WELCH] |= contrast_test_claim(&contrast, ranks.claim).p <= level;
        fired[PEER_KS] |= ks_fires(&ranks, level);
        fired[PEER_MANN_WHITNEY] |=
            mann_whitney_p(peers, &sides.baseline, &sides.candidate) <= level;
        fired[PEER_THRESHOLD] |= sides.candidate.mean > THRESHOLD * sides.baseline.mean;
    }
}

void peers_close(struct peers *peers)
{
    free(peers->sorted[BASELINE]);
    free(peers->sorted[CANDIDATE]);
    free(peers->u_tail);
}
