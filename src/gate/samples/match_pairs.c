/* Sets each id's value on one side beside its value on the other. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/samples/build_samples.h"
#include "stats/fast/radix_sort.h"

bool match_next(const struct samples *samples, struct matched_case *match)
{
    struct groups b = samples->sides[BASELINE].cases, c = samples->sides[CANDIDATE].cases;
    size_t *i = &match->next[BASELINE], *j = &match->next[CANDIDATE];
    if (*i == b.count && *j == c.count)
        return false;
    uint32_t left = *i < b.count ? b.items[*i].key : NO_CODE;
    uint32_t right = *j < c.count ? c.items[*j].key : NO_CODE;
    match->baseline = left <= right ? &b.items[(*i)++] : NULL;
    match->candidate = right <= left ? &c.items[(*j)++] : NULL;
    return true;
}

static int compare_key(const void *key, const void *group)
{
    uint32_t left = *(const uint32_t *)key, right = ((const struct group *)group)->key;
    return (left > right) - (left < right);
}

/* Where a side has every id, a case's place is its key. */
const struct group *match_find(const struct samples *samples, enum side_index side, uint32_t id)
{
    struct groups cases = samples->sides[side].cases;
    if (id < cases.count && cases.items[id].key == id)
        return &cases.items[id];
    return cases.count ? bsearch(&id, cases.items, cases.count, sizeof *cases.items, compare_key)
                       : NULL;
}

struct pairing match_count(const struct samples *samples)
{
    struct pairing pairing = {.used = true};
    for (struct matched_case match = {0}; match_next(samples, &match);) {
        pairing.baseline_only += !match.candidate;
        pairing.candidate_only += !match.baseline;
        pairing.matched += match.baseline && match.candidate;
    }
    return pairing;
}

/* A pair, and the candidate's cluster that it lies in. */
struct clustered_pair {
    uint32_t cluster;
    struct pair pair;
};

static int compare_clusters(const void *left_item, const void *right_item)
{
    const struct clustered_pair *left = left_item, *right = right_item;
    return (left->cluster > right->cluster) - (left->cluster < right->cluster);
}

static struct pair reduce_members(const struct clustered_pair *members, size_t count,
                                  struct question question, double *values)
{
    double reduced[SIDE_COUNT];
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < count; i++)
            values[i] = side == BASELINE ? members[i].pair.baseline : members[i].pair.candidate;
        sort_values(values, count);
        struct sample sample = sample_describe(values, count);
        reduced[side] = sample_stat(&sample, question);
    }
    return (struct pair){reduced[BASELINE], reduced[CANDIDATE]};
}

static size_t pair_clusters(struct samples *samples, const struct work *work)
{
    size_t total = samples->pairing.matched, count = 0;
    struct clustered_pair *members = memory_array(total, sizeof *members), *next = members;
    for (struct matched_case match = {0}; match_next(samples, &match);)
        if (match.baseline && match.candidate)
            *next++ = (struct clustered_pair){
                group_index_of_row(&work->plan->grouping.clusters, CANDIDATE, match.candidate->row),
                {match.baseline->value, match.candidate->value}};
    qsort(members, total, sizeof *members, compare_clusters);
    double *values = memory_array(total, sizeof *values);
    for (size_t first = 0, end = 0; first < total; first = end) {
        while (end < total && members[end].cluster == members[first].cluster)
            end++;
        samples->pairs[count] =
            reduce_members(members + first, end - first, work->settings.stat, values);
        count += !isnan(samples->pairs[count].baseline);
    }
    free(values);
    free(members);
    return count;
}

static int compare_pairs(const void *left_item, const void *right_item)
{
    const struct pair *left = left_item, *right = right_item;
    if (left->baseline != right->baseline)
        return left->baseline > right->baseline ? 1 : -1;
    return (left->candidate > right->candidate) - (left->candidate < right->candidate);
}

size_t match_pairs(struct samples *samples, const struct work *work)
{
    size_t count = samples->pairing.matched;
    struct pair *next = samples->pairs = memory_array(count, sizeof *next);
    if (work->plan->grouping.clustered)
        count = pair_clusters(samples, work);
    else
        for (struct matched_case match = {0}; match_next(samples, &match);)
            if (match.baseline && match.candidate)
                *next++ = (struct pair){match.baseline->value, match.candidate->value};
    qsort(samples->pairs, count, sizeof *samples->pairs, compare_pairs);
    return count;
}
