/* A plain table in which text names each row once, the same on both sides, is a list of benchmarks.
 * As one sample its spread is that between the benchmarks, which hides a change in any of them.
 * Where the names repeat they may as well label a mixture, so only a change that is hidden counts.
 */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/checks/kinds.h"
#include "gate/plan/amounts.h"
#include "gate/plan/plan.h"
#include "read/builder/cell_text.h"

/* Values follow their rows' names if the sides' ranks correlate by this much, and by this many
 * standard errors, which chance gives once in a hundred times. */
static const double LEAST_CORRELATION = 0.7, LEAST_ERRORS = 2.33;

/* A list may have a name twice by accident, or now and then none. */
static const double LEAST_DISTINCT = 0.9;

enum {
    FEWEST_REPEATS = 3, /* fewer say too little of a name's range */
    MANY_NUMBERED = 20, /* so many names such as req-7 more often count samples than benchmarks */
};

/* The names in some columns, in the rows that were glimpsed. */
struct naming {
    const struct plan *plan;
    const struct names *columns;
    struct group_index names;
    size_t rows[SIDE_COUNT], counts[SIDE_COUNT], shared;
    bool by_place; /* a recorded baseline has no names, so its rows take the candidate's */
};

static bool has_name(const struct naming *naming, enum side_index side, uint32_t key)
{
    return naming->names.sides[side].first_row[key] < naming->rows[side];
}

static struct naming naming_make(const struct plan *plan, const struct names *columns)
{
    const struct table *const *tables = plan->grouping.tables;
    struct naming naming = {plan, columns, .by_place = tables[BASELINE]->recording};
    const struct table *const glimpses[] = {tables[naming.by_place ? CANDIDATE : BASELINE]->glimpse,
                                            tables[CANDIDATE]->glimpse};
    group_index_make(&naming.names, glimpses, columns);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        naming.rows[side] =
            (size_t)fmin((double)glimpses[side]->row_count, (double)tables[side]->row_count);
    for (uint32_t key = 0; key < naming.names.count; key++) {
        naming.counts[BASELINE] += has_name(&naming, BASELINE, key);
        naming.counts[CANDIDATE] += has_name(&naming, CANDIDATE, key);
        naming.shared += has_name(&naming, BASELINE, key) && has_name(&naming, CANDIDATE, key);
    }
    return naming;
}

/* Whether each side has each of its names once, or once in each file, and most are shared. */
static bool names_each_row(const struct naming *naming)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        const struct table *table = naming->plan->grouping.tables[side];
        size_t count = naming->counts[side];
        if (2 * naming->shared < count ||
            ((double)count < LEAST_DISTINCT * (double)naming->rows[side] &&
             count * table->file_count != table->row_count))
            return false;
    }
    return true;
}

static double value_at(const struct bound_metric *bound, enum side_index side, size_t row)
{
    return bound->sides[side].column->numbers[row] * bound->sides[side].factor;
}

/* Fills in the first value of each name that has one on both sides, and counts those names. */
static size_t pair_values(const struct naming *naming, const struct bound_metric *bound,
                          double *before, double *after)
{
    size_t count = 0;
    for (uint32_t key = 0; key < naming->names.count; key++) {
        if (!has_name(naming, BASELINE, key) || !has_name(naming, CANDIDATE, key))
            continue;
        before[count] = value_at(bound, BASELINE, naming->names.sides[BASELINE].first_row[key]);
        after[count] = value_at(bound, CANDIDATE, naming->names.sides[CANDIDATE].first_row[key]);
        count += !isnan(before[count]) && !isnan(after[count]);
    }
    return count;
}

static bool follows_names(const struct naming *naming, const struct bound_metric *bound)
{
    size_t most = naming->shared;
    double *before = memory_array(4 * most, sizeof *before), *after = before + most;
    size_t count = pair_values(naming, bound, before, after);
    double correlation =
        count > 1 ? gsl_stats_spearman(before, 1, after, 1, count, after + most) : 0;
    free(before);
    return correlation > LEAST_CORRELATION && correlation * sqrt((double)count - 1) > LEAST_ERRORS;
}

/* Where every row is as it was, nothing can be hidden. */
static bool is_copy(const struct naming *naming, const struct bound_metric *bound)
{
    const struct table *const *tables = naming->plan->grouping.tables;
    size_t count = tables[BASELINE]->row_count;
    return count == tables[CANDIDATE]->row_count &&
           memcmp(bound->sides[BASELINE].column->numbers, bound->sides[CANDIDATE].column->numbers,
                  count * sizeof(double)) == 0;
}

static bool may_name_cases(const struct names *columns)
{
    static const char *const texts[] = {"question", "query",  "prompt",   "input",      "text",
                                        "answer",   "output", "response", "completion", "message"};
    for (size_t i = 0; i < columns->count; i++)
        if (name_is_identifier(columns->items[i]) ||
            span_among(span_of(columns->items[i]), texts, COUNT_OF(texts)))
            return true;
    return false;
}

static bool differ_only_in_digits(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, "0123456789");
        right += strspn(right, "0123456789");
        if (*left != *right || !*left)
            return *left == *right;
    }
}

static bool is_numbered(const struct naming *naming)
{
    for (size_t i = 0; i < naming->columns->count; i++)
        for (uint32_t key = 1; key < naming->names.count; key++)
            if (!differ_only_in_digits(group_index_label(&naming->names, 0, i),
                                       group_index_label(&naming->names, key, i)))
                return false;
    return naming->names.count >= MANY_NUMBERED;
}

/* Where the names may be those of samples, the values must be seen to follow them. A score from 0
 * to 1 follows its cases, and is meant to be taken over them. */
static bool is_list(const struct naming *naming, const struct bound_metric *bound)
{
    const struct metric_side *before = &bound->sides[BASELINE];
    const struct table *candidate = naming->plan->grouping.tables[CANDIDATE];
    if (may_name_cases(naming->columns))
        return (before->least < 0 || before->greatest > 1) && follows_names(naming, bound);
    bool is_long = naming->rows[CANDIDATE] * candidate->file_count < candidate->row_count;
    return !(naming->by_place || is_long || is_numbered(naming)) || follows_names(naming, bound);
}

struct range {
    double least, greatest;
    size_t count;
};

/* By name. The caller frees them. */
static struct range *find_ranges(const struct naming *naming, const struct bound_metric *bound,
                                 enum side_index side)
{
    struct range *ranges = memory_zeroed(naming->names.count, sizeof *ranges);
    for (size_t row = 0; row < naming->rows[side]; row++) {
        struct range *range = &ranges[group_index_of_row(&naming->names, side, row)];
        double value = value_at(bound, side, row);
        if (isnan(value))
            continue;
        range->least = range->count ? fmin(range->least, value) : value;
        range->greatest = range->count++ ? fmax(range->greatest, value) : value;
    }
    return ranges;
}

/* Whether the ranges lie further apart, the bad way, than the tolerance and their own widths. */
static bool has_moved(struct range before, struct range after, enum better better,
                      struct tolerance tolerance)
{
    double widths = before.greatest - before.least + after.greatest - after.least;
    double rise = after.least - before.greatest, fall = before.least - after.greatest;
    double gap = better == BETTER_LOWER ? rise : better == BETTER_HIGHER ? fall : fmax(rise, fall);
    return before.count >= FEWEST_REPEATS && after.count >= FEWEST_REPEATS && widths > 0 &&
           gap > widths && gap > fmax(tolerance.relative * fabs(before.least), tolerance.absolute);
}

/* A name whose rows all got worse, or NO_CODE. Rows that are matched by place are the same rows
 * only if most names kept their values. */
static uint32_t find_moved(const struct naming *naming, const struct bound_metric *bound,
                           const struct settings *settings)
{
    struct range *before = find_ranges(naming, bound, BASELINE),
                 *after = find_ranges(naming, bound, CANDIDATE);
    uint32_t moved = NO_CODE;
    size_t kept = 0;
    for (uint32_t key = 0; key < naming->names.count; key++) {
        kept +=
            after[key].least <= before[key].greatest && before[key].least <= after[key].greatest;
        if (moved == NO_CODE &&
            has_moved(before[key], after[key], settings->better, amounts_fail(settings, bound)))
            moved = key;
    }
    free(before);
    free(after);
    return naming->by_place && 2 * kept < naming->names.count ? NO_CODE : moved;
}

static bool has_failed(const struct result *result, const struct bound_metric *bound)
{
    for (size_t i = 0; i < result->check_count; i++)
        if (result->checks[i].status == STATUS_FAIL && result->checks[i].subject.metric &&
            strcmp(result->checks[i].subject.metric, bound->metric->name) == 0)
            return true;
    return false;
}

/* What the pooling of this metric hides, and what to do; or NULL. */
static const char *find_fault(const struct naming *naming, const struct bound_metric *bound,
                              struct result *result)
{
    const struct plan *plan = naming->plan;
    struct settings settings = bound_metric_settings(bound, plan->policy, &(struct slice){0});
    if (bound->rate || bound->scoring || bound->success || settings.ignore ||
        !bound->sides[BASELINE].values || !bound->sides[CANDIDATE].values || is_copy(naming, bound))
        return NULL;
    const char *names = names_join(naming->columns, ",", &result->arena);
    if (names_each_row(naming) && is_list(naming, bound))
        return arena_printf(
            &result->arena,
            "'%s' names each row once, the same on both sides, so this is a list and not a sample, "
            "and a change in one row would go unseen; check each with --slice-by '%s' --overall "
            "false%s, or, if they are cases of one test, say --pair-by '%s'",
            names, names,
            plan->grouping.tables[CANDIDATE]->file_count > 1 ? "" : " --judge observed", names);
    uint32_t moved =
        may_name_cases(naming->columns) ? NO_CODE : find_moved(naming, bound, &settings);
    if (moved == NO_CODE || has_failed(result, bound))
        return NULL;
    return arena_printf(&result->arena,
                        "every row whose '%s' is '%s' moved past the limit, which is lost among "
                        "the others; check each with --slice-by '%s', or say --pair-by '' if they "
                        "are one sample",
                        names, group_index_text(&naming->names, moved, &result->arena), names);
}

/* Whether the policy has a slice for each name, or runs that are more than copies of the list. */
static bool is_told_apart(const struct grouping *grouping, size_t name_count)
{
    for (size_t i = 0; i < grouping->slicing_count; i++)
        if (grouping->slicings[i].slice_count >= name_count)
            return true;
    return grouping->clusters.count >
           grouping->tables[BASELINE]->file_count + grouping->tables[CANDIDATE]->file_count;
}

/* Adds the check, and says so, if these columns name the rows of a metric that is pooled. */
static bool try_columns(const struct plan *plan, const struct names *columns, struct result *result)
{
    struct naming naming = naming_make(plan, columns);
    bool apart = is_told_apart(&plan->grouping, naming.shared);
    const char *fault = NULL;
    for (size_t i = 0; !apart && !fault && i < plan->metrics.count; i++) {
        if (!(fault = find_fault(&naming, &plan->metrics.items[i], result)))
            continue;
        struct check *check = result_add_check(result, &pooled_check);
        check->status = STATUS_WARN;
        check->subject.metric = plan->metrics.items[i].metric->name;
        check->test.why = "unlike rows";
        check->message = fault;
    }
    group_index_release(&naming.names);
    return fault;
}

static bool has_names(const struct table *baseline, const char *name)
{
    const struct column *column = table_find(baseline, name);
    return baseline->recording ? column && column->types >> CELL_TEXT & 1
                               : columns_find(baseline->glimpse, name, KEEP_LABELS) != NULL;
}

/* Each column is tried alone, and then all of them together, as a suite and a name. */
static void judge(const struct plan *plan, struct result *result)
{
    const struct table *baseline = plan->grouping.tables[BASELINE];
    const struct table *glimpse = plan->grouping.tables[CANDIDATE]->glimpse;
    if (!baseline || !glimpse || plan->grouping.paired || plan->policy->pair_by.place.file)
        return;
    struct names shared = {0};
    for (size_t i = 0; i < glimpse->column_count; i++) {
        const struct column *column = glimpse->columns[i];
        if (column->labels && !name_is_run(column->name) && has_names(baseline, column->name))
            names_add(&shared, column->name);
    }
    bool found = false;
    for (size_t i = 0; !found && i < shared.count; i++)
        found = try_columns(plan, &(struct names){&shared.items[i], 1}, result);
    if (!found && shared.count > 1)
        try_columns(plan, &shared, result);
    names_release(&shared);
}

const struct check_kind pooled_check = {.name = "pooled", .judge = judge};
