/* What one side lacks: metrics, slices and values; paired cases, and clusters with too few rows. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "gate/checks/kinds.h"
#include "gate/checks/renames.h"
#include "gate/samples/build_samples.h"
#include "stats/numeric/distributions.h"

/* A finding with the status that `key` asks for, and each side's counts of values. */
static struct finding *add_missing(struct work *work, enum absence absence, enum setting key,
                                   enum action action)
{
    static const char *const reasons[] = {
        [ABSENT_METRIC] = "missing metric",           [ABSENT_SLICE] = "missing slice",
        [ABSENT_NEW_METRIC] = "new metric",           [ABSENT_NEW_SLICE] = "new slice",
        [ABSENT_NAMED_SLICE] = "named by the policy", [ABSENT_LABELS] = "missing labels",
        [ABSENT_VALUES] = "missing values",           [ABSENT_CASES] = "lost cases",
        [ABSENT_CLUSTERS] = "short clusters",         [ABSENT_NEW_CASES] = "new cases",
        [ABSENT_ON_BOTH_SIDES] = "no values",
    };
    bool of_cases = absence == ABSENT_CASES || absence == ABSENT_NEW_CASES;
    bool dropped = of_cases || absence == ABSENT_CLUSTERS;
    struct finding *finding = work_add_finding(work, dropped ? &lost_check : &missing_check, key);
    finding->grounds.absence = absence;
    finding->check.test.why = reasons[absence];
    check_raise(&finding->check, key, action);
    struct side *sides[] = {&finding->check.baseline, &finding->check.candidate};
    for (enum side_index side = BASELINE; !of_cases && side < SIDE_COUNT; side++) {
        const struct row_counts *counts = &finding->grounds.task->sides[side];
        sides[side]->present = counts->rows;
        sides[side]->n = sides[side]->rows = counts->values;
        sides[side]->missing = counts->missing;
    }
    return finding;
}

/* The column whose lack leaves the candidate without values. */
static const char *lost_column(const struct bound_metric *bound)
{
    const struct metric *metric = bound->metric;
    if (bound->scoring && bound->scoring->sides[CANDIDATE].lacking)
        return bound->scoring->sides[CANDIDATE].lacking;
    if (!bound->scoring || !metric->score.label)
        return metric->column;
    const struct column *label = bound->scoring->sides[CANDIDATE].label;
    return label->types & (1U << CELL_NUMBER | 1U << CELL_BOOLEAN | 1U << CELL_TEXT)
               ? metric->score.prediction
               : metric->score.label;
}

static void add_lost_metric(struct work *work)
{
    const struct bound_metric *bound = work->task->bound;
    const struct table *table = work->plan->grouping.tables[CANDIDATE];
    struct finding *finding = add_missing(work, ABSENT_METRIC, SETTING_MISSING_SLICE, ACTION_FAIL);
    struct error hint = {""};
    if (!bound->sides[CANDIDATE].column)
        columns_suggest((const struct table *[]){NULL, table}, lost_column(bound), &hint);
    finding->check.layer = LAYER_SCHEMA;
    finding->check.raised_by = NULL;
    finding->check.threshold.source = bound->metric->place;
    finding->check.message = arena_printf(
        &work->findings->arena, "the candidate has no %s '%s', so this metric cannot be gated%s",
        bound->sides[CANDIDATE].column ? "values in" : "column", lost_column(bound), hint.message);
}

static void add_unlabelled(struct work *work, const char *column)
{
    struct finding *finding =
        add_missing(work, ABSENT_LABELS, SETTING_MISSING_VALUES, work->settings.missing_values);
    finding->check.message =
        arena_printf(&work->findings->arena,
                     "%u of the candidate's rows have no '%s', so they are in no slice that is "
                     "compared; fill it in, or set 'missing_values: pass'",
                     work->task->sides[CANDIDATE].rows, column);
}

static void add_new(struct work *work)
{
    const struct slice *slice = work->task->slice;
    for (size_t i = 0; work->task->bound->sides[BASELINE].values && i < slice->count; i++) {
        if (strcmp(slice->values[i], NO_LABEL) == 0) {
            add_unlabelled(work, slice->columns[i]);
            return;
        }
    }
    bool whole = !work->task->bound->sides[BASELINE].values;
    struct finding *finding = add_missing(work, whole ? ABSENT_NEW_METRIC : ABSENT_NEW_SLICE,
                                          SETTING_NEW_SLICE, work->settings.new_slice);
    finding->check.message = whole ? "only the candidate has this metric, so it is not compared"
                                   : "only the candidate has this slice, so it is not compared";
}

/* A slice that is always empty, such as a benchmark that this machine skips, raises no alarm. */
static void add_valueless(struct work *work)
{
    bool whole = !work->task->bound->sides[CANDIDATE].values;
    struct finding *finding = add_missing(work, ABSENT_ON_BOTH_SIDES, SETTING_MISSING_VALUES,
                                          whole ? work->settings.missing_values : ACTION_PASS);
    finding->check.message = whole ? "every value is missing, so this metric is not gated; find "
                                     "why, or set 'missing_values: pass'"
                             : work->plan->grouping.tables[BASELINE]
                                 ? "neither side has a value for this slice"
                                 : "this was skipped, so it is not checked";
}

/* With no baseline to show that it is new, a test that is skipped in every run is no alarm. */
static bool is_only_skipped(const struct work *work)
{
    const struct column *column = work->task->bound->sides[CANDIDATE].column;
    const struct row_counts *counts = &work->task->sides[CANDIDATE];
    return !work->plan->grouping.tables[BASELINE] && column && column->has_skips &&
           counts->missing && !counts->values;
}

static void find_lacking_side(struct work *work)
{
    const struct row_counts *b = &work->task->sides[BASELINE], *c = &work->task->sides[CANDIDATE];
    const struct bound_metric *bound = work->task->bound;
    bool gated = bound->sides[BASELINE].values || bound->metric->place.file;
    if (c->values) {
        if (!b->values && work->plan->grouping.tables[BASELINE] && !bound->success)
            add_new(work);
    } else if (!bound->sides[CANDIDATE].values && c->rows && gated) {
        add_lost_metric(work);
    } else if (b->values) {
        struct finding *finding =
            add_missing(work, ABSENT_SLICE, SETTING_MISSING_SLICE, work->settings.missing_slice);
        finding->check.message = work->task->sides[CANDIDATE].rows
                                     ? "the candidate has no values for this slice"
                                     : "the candidate lacks this slice";
    } else if (b->missing || !bound->sides[CANDIDATE].values || is_only_skipped(work)) {
        add_valueless(work);
    }
}

static void describe_values(struct finding *finding, const struct work *work)
{
    const struct row_counts *b = &work->task->sides[BASELINE], *c = &work->task->sides[CANDIDATE];
    struct arena *arena = &work->findings->arena;
    struct place first = table_place(work->plan->grouping.tables[CANDIDATE], c->first_missing);
    struct check *check = &finding->check;
    check->cases.violations = c->missing;
    check_cite_row(check, first, "the first without a value", arena);
    const char *against = !b->values ? ""
                                     : arena_printf(arena, ", against %u of %u in the baseline",
                                                    b->missing, b->missing + b->values);
    check->message = arena_printf(
        arena,
        "%u of the candidate's %u values %s missing%s; the other checks leave %s out, so find why, "
        "or set 'missing_values: pass'",
        c->missing, c->missing + c->values, c->missing == 1 ? "is" : "are", against,
        c->missing == 1 ? "it" : "them");
}

/* Missing values count if they are new in the candidate, or may be more frequent there. */
static void find_missing_values(struct work *work)
{
    const struct row_counts *b = &work->task->sides[BASELINE], *c = &work->task->sides[CANDIDATE];
    const struct bound_metric *bound = work->task->bound;
    bool is_new = !bound->sides[BASELINE].missing;
    work->findings->alarms_tried[ALARM_MISSING_VALUES] += !is_new && b->missing + c->missing > 0;
    if (!c->missing || !bound->sides[CANDIDATE].values || is_only_skipped(work))
        return;
    double p = is_new ? NAN
                      : hypergeometric_tail((struct counts){c->missing, c->missing + c->values,
                                                            b->missing, b->missing + b->values});
    if (p > ALARM_SHARE * work->precision.alpha / 2)
        return;
    struct finding *finding =
        add_missing(work, ABSENT_VALUES, SETTING_MISSING_VALUES, work->settings.missing_values);
    describe_values(finding, work);
    if (is_new)
        return;
    finding->grounds.basis = BASIS_ALARM;
    finding->grounds.family = ALARM_MISSING_VALUES;
    finding->grounds.p_beyond = p;
    finding->check.test.method = METHOD_EXACT;
    finding->check.test.p = 2 * p;
}

static void measure(struct work *work)
{
    find_lacking_side(work);
    find_missing_values(work);
}

static const char *uncovered_column(const struct slicing *slicing, const struct where *where)
{
    for (size_t i = 0; i < where->count; i++)
        if (!names_contain(&slicing->columns, where->conditions[i].column))
            return where->conditions[i].column;
    return NULL;
}

static bool refuse_uncovered(const struct grouping *grouping, const struct override *entry,
                             struct error *error)
{
    struct buffer wanted = {0};
    struct names sliced = {0};
    for (size_t i = 0; i < entry->where.count; i++)
        buffer_printf(&wanted, "%s%s", i ? ", " : "", entry->where.conditions[i].column);
    for (size_t i = 1; i < grouping->slicing_count; i++)
        for (size_t j = 0; j < grouping->slicings[i].columns.count; j++)
            if (!names_contain(&sliced, grouping->slicings[i].columns.items[j]))
                names_add(&sliced, grouping->slicings[i].columns.items[j]);
    bool crossed = entry->where.count > 1;
    error_format(error, entry->place, "no slice can match this 'where'; add %s%s%s to slice_by",
                 crossed ? "[" : "'", buffer_string(&wanted), crossed ? "]" : "'");
    const char *unknown = uncovered_column(&(struct slicing){.columns = sliced}, &entry->where);
    if (unknown)
        error_suggest(error, unknown, "sliced columns", sliced.items, sliced.count);
    names_release(&sliced);
    buffer_release(&wanted);
    return false;
}

static const char *nearest_slice(const struct slicing *slicing, const struct slice *named)
{
    struct names values = {0};
    for (size_t column = 0; column < slicing->columns.count; column++)
        for (size_t key = 0; key < slicing->slice_count; key++)
            if (name_same(slicing->columns.items[column], named->columns[0]) &&
                strcmp(slicing->slices[key].values[column], named->values[0]) != 0)
                names_add(&values, slicing->slices[key].values[column]);
    const char *near = name_nearest(named->values[0], values.items, values.count);
    names_release(&values);
    return near;
}

/* A likely name is looked for among the slices of `slicing`, unless that is NULL. */
static void add_named(struct work *work, const struct override *entry,
                      const struct slicing *slicing)
{
    struct arena *arena = &work->findings->arena;
    struct task *task = arena_array(arena, 1, sizeof *task);
    struct slice *slice = arena_array(arena, 1, sizeof *slice);
    *slice = where_slice(&entry->where, arena);
    *task = (struct task){.bound = work->task->bound, .slice = slice};
    struct work named = *work;
    named.task = task;
    named.settings = bound_metric_settings(task->bound, work->plan->policy, task->slice);
    if (entry->settings.ignore || named.settings.ignore)
        return;
    struct finding *finding = add_missing(&named, ABSENT_NAMED_SLICE, SETTING_MISSING_SLICE,
                                          named.settings.missing_slice);
    const char *near = slicing ? nearest_slice(slicing, task->slice) : NULL;
    finding->check.threshold.source = entry->place;
    finding->check.message =
        arena_printf(arena, "the policy names this slice, but no row is in it; %s%s%s",
                     near ? "did you mean '" : "correct or remove the entry", near ? near : "",
                     near ? "'?" : "");
}

/* By entry, whether any slice has its values. The caller frees the list. */
static bool *find_used(const struct grouping *grouping, const struct overrides *entries)
{
    bool *used = memory_zeroed(entries->count, sizeof *used);
    for (size_t s = 0; entries->count && s < grouping->slicing_count; s++) {
        for (size_t key = 0; key < grouping->slicings[s].slice_count; key++) {
            struct positions found =
                overrides_matching(entries, &grouping->slicings[s].slices[key]);
            for (size_t i = 0; i < found.count; i++)
                used[found.items[i]] = true;
            free(found.items);
        }
    }
    return used;
}

static bool check_entries(struct work *work, const struct overrides *entries, size_t first_finding,
                          struct error *error)
{
    const struct grouping *grouping = &work->plan->grouping;
    bool *used = find_used(grouping, entries), fits = true;
    for (size_t i = 0; fits && i < entries->count; i++) {
        const struct override *entry = &entries->items[i];
        const struct slicing *covering = NULL;
        for (size_t s = 0; s < grouping->slicing_count; s++)
            if (!uncovered_column(&grouping->slicings[s], &entry->where))
                covering = &grouping->slicings[s];
        bool suggests = work->findings->count - first_finding < MOST_SUGGESTIONS;
        if (!covering)
            fits = refuse_uncovered(grouping, entry, error);
        else if (!used[i])
            add_named(work, entry, suggests ? covering : NULL);
    }
    free(used);
    return fits;
}

/* Adds a finding for each entry of `slices` that names a slice which neither side has, and refuses
 * an entry that could never apply. */
static bool find_named_slices(const struct plan *plan, struct findings *findings,
                              struct error *error)
{
    size_t first = findings->count;
    for (size_t i = 0; i < plan->metrics.count; i++) {
        struct task task = {.bound = &plan->metrics.items[i]};
        struct work work = {.plan = plan, .task = &task, .findings = findings};
        if (!check_entries(&work, &task.bound->metric->slices, first, error) ||
            (i == 0 && !check_entries(&work, &plan->policy->slices, first, error)))
            return false;
    }
    return true;
}

const struct check_kind missing_check = {
    .name = "missing",
    .tells_absence = true,
    .shares_sentence = true,
    .measure = measure,
    .measure_plan = find_named_slices,
    .advise = renames_suggest,
};

static void find_lost_cases(struct work *work)
{
    struct check_cases lost = cases_list_lost(work);
    if (!lost.violations)
        return;
    size_t total = work->samples->sides[BASELINE].cases.count;
    const char *them = lost.violations == 1 ? "it" : "them";
    struct finding *finding =
        add_missing(work, ABSENT_CASES, SETTING_MISSING_SLICE, work->settings.missing_slice);
    finding->check.cases = lost;
    finding->check.message = arena_printf(
        &work->findings->arena,
        "the candidate lacks %zu of the baseline's %zu case%s, so the comparison cannot see %s; "
        "run %s again, or set 'missing_slice: pass'",
        lost.violations, total, text_plural(total), them, them);
}

/* A case that only moved here from another slice is not new. */
static void find_new_cases(struct work *work)
{
    struct groups cases = work->samples->sides[CANDIDATE].cases;
    size_t count = 0;
    for (size_t i = 0; work->samples->pairing.candidate_only && i < cases.count; i++)
        count += !group_index_present(&work->plan->grouping.ids, BASELINE, cases.items[i].key);
    if (!count)
        return;
    struct finding *finding = add_missing(work, ABSENT_NEW_CASES, SETTING_NEW_SLICE, ACTION_PASS);
    finding->check.cases = (struct check_cases){work->samples->pairing, .violations = count};
    finding->check.message =
        arena_printf(&work->findings->arena,
                     "the baseline lacks %zu of the candidate's %zu cases, so %s not compared",
                     count, cases.count, count == 1 ? "it is" : "they are");
}

static void find_short_clusters(struct work *work)
{
    size_t emptied = work->samples->sides[CANDIDATE].emptied;
    if (!emptied)
        return;
    struct finding *finding =
        add_missing(work, ABSENT_CLUSTERS, SETTING_TOO_FEW, work->settings.too_few);
    finding->check.cases.violations = emptied;
    finding->check.message = arena_printf(
        &work->findings->arena,
        "%zu of the candidate's clusters %s too few rows%s to count, and %s left out; find why, or "
        "set 'too_few: pass'",
        emptied, emptied == 1 ? "has" : "have", work->settings.warmup ? " after the warm-up" : "",
        emptied == 1 ? "is" : "are");
}

static void measure_lost(struct work *work)
{
    if (task_is_compared(work->task)) {
        find_lost_cases(work);
        find_new_cases(work);
    }
    if (!work_is_resampled(work))
        find_short_clusters(work);
}

const struct check_kind lost_check = {
    .name = "missing", .tells_absence = true, .shares_sentence = true, .measure = measure_lost};
