#include "gate/samples/match_pairs.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"

void match_visit(const struct samples *samples,
                 void (*visit)(void *context, const struct group *baseline,
                               const struct group *candidate),
                 void *context)
{
    struct groups b = samples->sides[BASELINE].cases, c = samples->sides[CANDIDATE].cases;
    for (size_t i = 0, j = 0; i < b.count || j < c.count;) {
        uint32_t left = i < b.count ? b.items[i].key : NO_CODE;
        uint32_t right = j < c.count ? c.items[j].key : NO_CODE;
        const struct group *baseline = left <= right ? &b.items[i++] : NULL;
        visit(context, baseline, right <= left ? &c.items[j++] : NULL);
    }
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

static void count_case(void *context, const struct group *baseline, const struct group *candidate)
{
    struct pairing *pairing = context;
    pairing->baseline_only += !candidate;
    pairing->candidate_only += !baseline;
    pairing->matched += baseline && candidate;
}

struct pairing match_count(const struct samples *samples)
{
    struct pairing pairing = {.used = true};
    match_visit(samples, count_case, &pairing);
    return pairing;
}

static void add_pair(void *context, const struct group *baseline, const struct group *candidate)
{
    struct pair **next = context;
    if (baseline && candidate)
        *(*next)++ = (struct pair){baseline->value, candidate->value};
}

/* A pair, and the candidate's cluster that it lies in. */
struct member {
    uint32_t cluster;
    struct pair pair;
};

struct members {
    const struct group_index *clusters;
    struct member *items;
    size_t count;
};

static void add_member(void *context, const struct group *baseline, const struct group *candidate)
{
    struct members *members = context;
    if (baseline && candidate)
        members->items[members->count++] =
            (struct member){group_index_of_row(members->clusters, CANDIDATE, candidate->row),
                            {baseline->value, candidate->value}};
}

static int compare_clusters(const void *left_item, const void *right_item)
{
    const struct member *left = left_item, *right = right_item;
    return (left->cluster > right->cluster) - (left->cluster < right->cluster);
}

static struct pair reduce_members(const struct member *members, size_t count,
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
    struct members members = {&work->plan->grouping.clusters,
                              memory_array(total, sizeof *members.items), 0};
    match_visit(samples, add_member, &members);
    qsort(members.items, members.count, sizeof *members.items, compare_clusters);
    double *values = memory_array(total, sizeof *values);
    for (size_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && members.items[end].cluster == members.items[first].cluster)
            end++;
        samples->pairs[count] =
            reduce_members(members.items + first, end - first, work->settings.stat, values);
        count += !isnan(samples->pairs[count].baseline);
    }
    free(values);
    free(members.items);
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
        match_visit(samples, add_pair, &next);
    qsort(samples->pairs, count, sizeof *samples->pairs, compare_pairs);
    return count;
}
