/* Sets each id's value on one side beside its value on the other, and lists the worst and the lost.
 */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "gate/samples/build_samples.h"
#include "stats/comparison/pairs.h"
#include "stats/fast/radix_sort.h"

enum { MOST_LISTED = 5 };

/* One id on both sides; NULL for a side that lacks it. Zeroed, it stands before the first id. */
struct matched_case {
    const struct group *baseline, *candidate;
    size_t next[SIDE_COUNT];
};

/* Steps to the next id that either side has. False past the last. */
static bool match_next(const struct samples *samples, struct matched_case *match)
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
const struct group *groups_find(struct groups cases, uint32_t id)
{
    if (id < cases.count && cases.items[id].key == id)
        return &cases.items[id];
    return cases.count ? bsearch(&id, cases.items, cases.count, sizeof *cases.items, compare_key)
                       : NULL;
}

const struct group *match_find(const struct samples *samples, enum side_index side, uint32_t id)
{
    return groups_find(samples->sides[side].cases, id);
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

static void level_case(struct groups cases, const struct group *own, enum repeats_rule rule,
                       size_t drawn)
{
    size_t index = (size_t)(own - cases.items);
    cases.items[index].value = repeats_reduce(cases.repeats[index], rule, drawn);
}

void match_repeats(struct samples *samples)
{
    struct repeating *repeating = &samples->repeating;
    struct side_samples *before = &samples->sides[BASELINE], *after = &samples->sides[CANDIDATE];
    bool repeated = false;
    for (size_t i = 0; i < after->cases.count; i++) {
        const struct group *own = &after->cases.items[i];
        const struct group *other =
            before->cases.count ? match_find(samples, BASELINE, own->key) : own;
        if (!other)
            continue;
        size_t size = groups_size(after->cases, own);
        size_t other_size = other == own ? size : groups_size(before->cases, other);
        size_t fewer = size < other_size ? size : other_size;
        repeated |= fewer > 1;
        before->repeat_count += other_size;
        after->repeat_count += size;
        if (repeating->rule == REPEATS_MEAN || size == other_size)
            continue;
        level_case(before->cases, other, repeating->rule, fewer);
        level_case(after->cases, own, repeating->rule, fewer);
        repeating->uneven = true;
    }
    repeating->unrepeated = !repeated && (repeating->fixed || repeating->rule != REPEATS_MEAN);
    repeating->fixed &= repeated;
    repeating->could_be_fixed &= repeated;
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

size_t match_pairs(struct samples *samples, const struct work *work)
{
    size_t count = samples->pairing.matched;
    struct pair *next = samples->pairs = memory_array(count, sizeof *next);
    if (work->plan->grouping.clustered && !work->plan->grouping.pairs_runs)
        count = pair_clusters(samples, work);
    else
        for (struct matched_case match = {0}; match_next(samples, &match);)
            if (match.baseline && match.candidate)
                *next++ = (struct pair){match.baseline->value, match.candidate->value};
    pairs_sort(samples->pairs, count);
    return count;
}

/* An id that the candidate has is a missing value, or has moved to another slice, where only the
 * check of all rows can still pair it. */
static bool is_accounted_for(const struct work *work, uint32_t id)
{
    const struct grouping *grouping = &work->plan->grouping;
    uint32_t row = grouping->ids.sides[CANDIDATE].first_row[id];
    return row != NO_ROW &&
           (grouping->slicings[0].gated || isnan(samples_row_value(work, CANDIDATE, row)));
}

static struct example describe_case(struct matched_case entry, const struct work *work)
{
    const struct grouping *grouping = &work->plan->grouping;
    struct arena *arena = &work->findings->arena;
    const char *unit = work->task->bound->unit;
    enum side_index side = entry.candidate ? CANDIDATE : BASELINE;
    size_t row = entry.candidate ? entry.candidate->row : entry.baseline->row;
    struct example example = {.place = table_place(grouping->tables[side], row),
                              .id = group_index_text(&grouping->ids, entry.baseline->key, arena)};
    const struct column *seeds = table_find(grouping->tables[side], "seed");
    const struct side_samples *sides = work->samples->sides;
    /* No one seed gives the mean of several runs. */
    bool single =
        groups_size(sides[side].cases, entry.candidate ? entry.candidate : entry.baseline) == 1;
    if (single && seeds && seeds->labels && table_label(seeds, row))
        example.seed = arena_string(arena, table_label(seeds, row));
    example.place.file = arena_string(arena, example.place.file);
    const struct scoring *scoring = work->task->bound->scoring;
    const size_t rows[] = {entry.baseline->row, entry.candidate ? row : NO_ROW};
    if (scoring && single && groups_size(sides[BASELINE].cases, entry.baseline) == 1)
        example.text = scoring_describe_case(scoring, work->plan->policy, rows, arena);
    if (example.text)
        return example;
    struct number_text before = quantity_value(entry.baseline->value, unit);
    example.text = entry.candidate ? arena_printf(arena, "%s to %s", before.text,
                                                  quantity_value(entry.candidate->value, unit).text)
                                   : arena_printf(arena, "was %s", before.text);
    return example;
}

static double distance_moved(struct matched_case match)
{
    return fabs(match.candidate->value - match.baseline->value);
}

static bool got_worse(struct matched_case match, enum better better)
{
    return match.baseline && match.candidate &&
           !nearly_equal(match.baseline->value, match.candidate->value) &&
           direction_is_worse(match.candidate->value > match.baseline->value ? UP : DOWN, better);
}

static void set_examples(struct check_cases *cases, const struct matched_case *listed, size_t count,
                         const struct work *work)
{
    cases->examples = arena_array(&work->findings->arena, count, sizeof *cases->examples);
    cases->example_count = count;
    for (size_t i = 0; i < count; i++)
        cases->examples[i] = describe_case(listed[i], work);
}

void cases_list_worst(struct check *check, const struct work *work)
{
    if (!work->samples->pairing.used || work->precision.verdict_only)
        return;
    const struct scoring *scoring = work->task->bound->scoring;
    enum better better =
        scoring ? scoring_row_better(scoring, work->settings.better) : work->settings.better;
    struct matched_case worst[MOST_LISTED + 1];
    size_t count = 0;
    for (struct matched_case match = {0}; match_next(work->samples, &match);) {
        if (!got_worse(match, better) ||
            (scoring && !scoring_row_counts(scoring, match.candidate->row)))
            continue;
        size_t at = count;
        for (; at && distance_moved(worst[at - 1]) < distance_moved(match); at--)
            worst[at] = worst[at - 1];
        worst[at] = match;
        count += count < MOST_LISTED;
    }
    set_examples(&check->cases, worst, count, work);
}

struct check_cases cases_list_lost(const struct work *work)
{
    struct check_cases lost = {.pairing = work->samples->pairing};
    struct matched_case first[MOST_LISTED];
    size_t count = 0;
    for (struct matched_case match = {0};
         lost.pairing.baseline_only && match_next(work->samples, &match);) {
        if (match.candidate || is_accounted_for(work, match.baseline->key))
            continue;
        lost.violations++;
        if (count < MOST_LISTED)
            first[count++] = match;
    }
    if (count)
        set_examples(&lost, first, count, work);
    return lost;
}
