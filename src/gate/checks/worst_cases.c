#include "gate/checks/worst_cases.h"

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/samples/match_pairs.h"

enum { MOST_LISTED = 5 };

struct listed {
    const struct group *baseline, *candidate;
    double worsening;
};

struct listing {
    const struct work *work;
    struct listed items[MOST_LISTED];
    size_t count, total;
};

static void keep_worst(void *context, const struct group *baseline, const struct group *candidate)
{
    struct listing *listing = context;
    if (!baseline || !candidate || nearly_equal(baseline->value, candidate->value))
        return;
    enum direction moved = candidate->value > baseline->value ? UP : DOWN;
    struct listed entry = {baseline, candidate, fabs(candidate->value - baseline->value)};
    if (!direction_is_worse(moved, listing->work->settings.better))
        return;
    size_t at = listing->count;
    for (; at && listing->items[at - 1].worsening < entry.worsening; at--)
        if (at < MOST_LISTED)
            listing->items[at] = listing->items[at - 1];
    if (at < MOST_LISTED)
        listing->items[at] = entry;
    listing->count += listing->count < MOST_LISTED;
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

static void keep_lost(void *context, const struct group *baseline, const struct group *candidate)
{
    struct listing *listing = context;
    if (candidate || is_accounted_for(listing->work, baseline->key))
        return;
    listing->total++;
    if (listing->count < MOST_LISTED)
        listing->items[listing->count++] = (struct listed){.baseline = baseline};
}

static struct example describe_case(struct listed entry, const struct work *work)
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

static void set_examples(struct check *check, const struct listing *listing)
{
    const struct work *work = listing->work;
    check->examples = arena_array(&work->findings->arena, listing->count, sizeof *check->examples);
    check->example_count = listing->count;
    for (size_t i = 0; i < listing->count; i++)
        check->examples[i] = describe_case(listing->items[i], work);
}

void cases_list_worst(struct check *check, const struct samples *samples, const struct work *work)
{
    struct listing listing = {.work = work};
    match_visit(samples, keep_worst, &listing);
    set_examples(check, &listing);
}

void cases_find_lost(struct work *work, const struct samples *samples)
{
    struct listing listing = {.work = work};
    if (samples->pairing.baseline_only)
        match_visit(samples, keep_lost, &listing);
    if (!listing.total)
        return;
    struct finding *finding = work_add_finding(work, KIND_MISSING, SETTING_MISSING_SLICE);
    finding_apply(finding, SETTING_MISSING_SLICE, work->settings.missing_slice);
    finding->check.pairing = samples->pairing;
    finding->check.violations = listing.total;
    finding->check.why = "lost cases";
    finding->check.message = arena_printf(
        &work->findings->arena,
        "the candidate lacks %zu of the baseline's %zu case%s, so the comparison cannot see %s; "
        "run %s again, or set 'missing_slice: pass'",
        listing.total, samples->sides[BASELINE].cases.count,
        text_plural(samples->sides[BASELINE].cases.count), listing.total == 1 ? "it" : "them",
        listing.total == 1 ? "it" : "them");
    set_examples(&finding->check, &listing);
}
