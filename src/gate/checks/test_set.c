/* A paired case must have the same true label on both sides. If it has not, a score moves with the
 * test set, and says nothing of the model. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/checks/kinds.h"
#include "gate/samples/finding.h"

/* A label that went through single precision is still the same. */
static const double LABEL_ROUNDING = 1e-6;

/* Of one case's labels on one side. A case may have many rows, in any order. */
struct label_range {
    double least, greatest;
};

/* A number that is the same on both sides for the same label; NaN if the row has none. */
static double label_number(const struct bound_metric *bound, enum side_index side, size_t row)
{
    const struct scoring_side *sides = bound->scoring->sides, *own = &sides[side];
    if (own->labels)
        return own->labels[row] == NO_CODE ? NAN : (double)own->labels[row];
    if (bound->metric->score.kind != SCORE_SIMILARITY)
        return own->label->numbers[row] * bound->sides[side].factor;
    const char *text = table_label(own->label, row);
    return text ? (double)dictionary_find(&sides[BASELINE].label->texts, text, strlen(text)) : NAN;
}

/* By id; NaN for one that the side lacks. The caller frees the list. */
static struct label_range *find_ranges(const struct bound_metric *bound,
                                       const struct grouping *grouping, enum side_index side)
{
    struct label_range *ranges = memory_array(grouping->ids.count, sizeof *ranges);
    for (size_t id = 0; id < grouping->ids.count; id++)
        ranges[id] = (struct label_range){NAN, NAN};
    for (size_t row = 0; row < grouping->tables[side]->row_count; row++) {
        struct label_range *range = &ranges[group_index_of_row(&grouping->ids, side, row)];
        double label = label_number(bound, side, row);
        *range = (struct label_range){fmin(range->least, label), fmax(range->greatest, label)};
    }
    return ranges;
}

static bool differ(double before, double after)
{
    return fabs(after - before) > LABEL_ROUNDING * fabs(before);
}

static void add_finding(struct work *work, size_t count, uint32_t first_id)
{
    const struct grouping *grouping = &work->plan->grouping;
    struct arena *arena = &work->findings->arena;
    struct check *check = &work_add_finding(work, &test_set_check, SETTING_MISSING_SLICE)->check;
    uint32_t row = grouping->ids.sides[CANDIDATE].first_row[first_id];
    check_raise(check, SETTING_MISSING_SLICE, work->settings.missing_slice);
    check->test.why = "changed labels";
    check->cases.violations = count;
    check_cite_row(check, table_place(grouping->tables[CANDIDATE], row), "the first of them",
                   arena);
    check->cases.examples->id = group_index_text(&grouping->ids, first_id, arena);
    check->message = arena_printf(
        arena,
        "the test set differs: the true label '%s' changed in %zu of the paired cases, which alone "
        "moves the score; score both models on one test set, or correct 'pair_by'",
        work->task->bound->metric->score.label, count);
}

static void compare_labels(struct work *work)
{
    const struct grouping *grouping = &work->plan->grouping;
    struct label_range *before = find_ranges(work->task->bound, grouping, BASELINE);
    struct label_range *after = find_ranges(work->task->bound, grouping, CANDIDATE);
    size_t count = 0;
    uint32_t first = 0;
    for (uint32_t id = 0; id < grouping->ids.count; id++)
        if ((differ(before[id].least, after[id].least) ||
             differ(before[id].greatest, after[id].greatest)) &&
            !count++)
            first = id;
    if (count)
        add_finding(work, count, first);
    free(before);
    free(after);
}

/* Metrics that share their labels get one finding. */
static bool measure_plan(const struct plan *plan, struct findings *findings, struct error *error)
{
    (void)error;
    struct names told = {0};
    for (size_t i = 0; plan->grouping.paired && i < plan->metrics.count; i++) {
        const struct bound_metric *bound = &plan->metrics.items[i];
        const char *label = bound->metric->score.label;
        if (!label || !bound->sides[BASELINE].values || !bound->sides[CANDIDATE].values ||
            names_contain(&told, label))
            continue;
        struct work work = work_of_all_rows(plan, bound, findings);
        size_t before = findings->count;
        compare_labels(&work);
        if (findings->count > before)
            names_add(&told, label);
    }
    names_release(&told);
    return true;
}

const struct check_kind test_set_check = {
    .name = "missing", .tells_absence = true, .measure_plan = measure_plan};
