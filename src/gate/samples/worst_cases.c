/* Paired cases as examples: those that got worst, and those that the candidate lost. */
#include "base/text/quantity.h"
#include "gate/samples/build_samples.h"

enum { MOST_LISTED = 5 };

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
    /* No one seed gives the mean of several runs. */
    bool single = (entry.candidate ? entry.candidate : entry.baseline)->size == 1;
    if (single && seeds && seeds->labels && table_label(seeds, row))
        example.seed = arena_string(arena, table_label(seeds, row));
    example.place.file = arena_string(arena, example.place.file);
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
    struct matched_case worst[MOST_LISTED + 1];
    size_t count = 0;
    for (struct matched_case match = {0}; match_next(work->samples, &match);) {
        if (!got_worse(match, work->settings.better))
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
