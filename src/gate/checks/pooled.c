/* A plain table in which text names each row once, the same on both sides, is a list of benchmarks.
 * As one sample its spread is that between the benchmarks, which hides a change in any of them. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/checks/kinds.h"
#include "gate/plan/plan.h"
#include "read/builder/cell_text.h"

/* Values follow their rows' names if the sides' ranks correlate by this much, and by this many
 * standard errors, which chance gives once in a hundred times. */
static const double LEAST_CORRELATION = 0.7, LEAST_ERRORS = 2.33;

/* The rows that have one name on the two sides. */
struct namesakes {
    struct {
        uint32_t rows[SIDE_COUNT];
    } * items;
    size_t count;
};

static void add_namesakes(struct namesakes *namesakes, uint32_t baseline, uint32_t candidate)
{
    uint32_t *rows = ARRAY_APPEND(namesakes->items, namesakes->count)->rows;
    rows[BASELINE] = baseline;
    rows[CANDIDATE] = candidate;
}

/* Empty unless each side has each of its names once, or once in each file, and most are shared. */
static struct namesakes match_names(const struct table *const *tables, const struct names *columns)
{
    const struct table *const glimpses[] = {tables[BASELINE]->glimpse, tables[CANDIDATE]->glimpse};
    struct namesakes namesakes = {0};
    struct group_index names;
    size_t counts[SIDE_COUNT] = {0, 0};
    group_index_make(&names, glimpses, columns);
    for (uint32_t key = 0; key < names.count; key++) {
        uint32_t b = names.sides[BASELINE].first_row[key],
                 c = names.sides[CANDIDATE].first_row[key];
        counts[BASELINE] += b != NO_ROW;
        counts[CANDIDATE] += c != NO_ROW;
        if (b != NO_ROW && c != NO_ROW)
            add_namesakes(&namesakes, b, c);
    }
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (2 * namesakes.count < counts[side] ||
            (counts[side] != tables[side]->row_count &&
             counts[side] * tables[side]->file_count != tables[side]->row_count))
            namesakes.count = 0;
    group_index_release(&names);
    return namesakes;
}

/* A recorded baseline has no names, so its rows are taken to be in the candidate's order. */
static struct namesakes match_places(const struct table *const *tables, const struct column *names)
{
    struct namesakes namesakes = {0};
    size_t count = names->texts.count;
    if (count == tables[CANDIDATE]->row_count && count == tables[BASELINE]->row_count)
        for (uint32_t row = 0; row < count; row++)
            add_namesakes(&namesakes, row, row);
    return namesakes;
}

static bool follows_names(const struct bound_metric *bound, const struct namesakes *namesakes)
{
    size_t most = namesakes->count, count = 0;
    double *before = memory_array(4 * most, sizeof *before), *after = before + most;
    for (size_t i = 0; i < most; i++) {
        before[count] = bound->sides[BASELINE].column->numbers[namesakes->items[i].rows[BASELINE]];
        after[count] = bound->sides[CANDIDATE].column->numbers[namesakes->items[i].rows[CANDIDATE]];
        count += !isnan(before[count]) && !isnan(after[count]);
    }
    double correlation =
        count > 1 ? gsl_stats_spearman(before, 1, after, 1, count, after + most) : 0;
    free(before);
    return correlation > LEAST_CORRELATION && correlation * sqrt((double)count - 1) > LEAST_ERRORS;
}

/* Where every row is as it was, nothing can be hidden. */
static bool is_unchanged(const struct bound_metric *bound, const struct namesakes *namesakes)
{
    const struct metric_side *b = &bound->sides[BASELINE], *c = &bound->sides[CANDIDATE];
    size_t same = 0;
    for (size_t i = 0; i < namesakes->count; i++)
        same += b->column->numbers[namesakes->items[i].rows[BASELINE]] ==
                c->column->numbers[namesakes->items[i].rows[CANDIDATE]];
    return same == b->values && same == c->values;
}

/* A rate or a score is meant to be taken over named cases. Where the names may be those of cases,
 * the values must be more than shares, and be seen to follow them. */
static bool is_pooled(const struct bound_metric *bound, const struct namesakes *namesakes,
                      bool needs_evidence)
{
    const struct metric_side *b = &bound->sides[BASELINE], *c = &bound->sides[CANDIDATE];
    if (bound->rate || bound->scoring || bound->success || !b->values || !c->values ||
        is_unchanged(bound, namesakes))
        return false;
    return !needs_evidence ||
           ((b->least < 0 || b->greatest > 1) && follows_names(bound, namesakes));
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

static void add_check(const struct plan *plan, const struct bound_metric *bound,
                      const struct names *columns, struct result *result)
{
    const char *names = names_join(columns, ",", &result->arena);
    const struct table *candidate = plan->grouping.tables[CANDIDATE];
    struct check *check = result_add_check(result, &pooled_check);
    check->status = STATUS_WARN;
    check->subject.metric = bound->metric->name;
    check->test.why = "unlike rows";
    check->message = arena_printf(
        &result->arena,
        "'%s' names each row once, the same on both sides, so this is a list and not a sample, and "
        "a change in one row would go unseen; check each with --slice-by '%s' --overall false%s, "
        "or, if they are cases of one test, say --pair-by '%s'",
        names, names, candidate->file_count > 1 ? "" : " --judge observed", names);
}

static bool may_name_cases(const char *column)
{
    static const char *const texts[] = {"question", "query",  "prompt",   "input",      "text",
                                        "answer",   "output", "response", "completion", "message"};
    return name_is_identifier(column) || span_among(span_of(column), texts, COUNT_OF(texts));
}

static bool has_names(const struct table *baseline, const char *name)
{
    const struct column *column = table_find(baseline, name);
    return baseline->recording ? column && column->types >> CELL_TEXT & 1
                               : columns_find(baseline->glimpse, name, KEEP_LABELS) != NULL;
}

/* Adds the check, and says so, if these columns name the rows of a metric that is pooled. */
static bool try_columns(const struct plan *plan, const struct names *columns, struct result *result)
{
    const struct table *const *tables = plan->grouping.tables;
    const char *first = columns->items[0];
    bool recorded = tables[BASELINE]->recording, found = false;
    struct namesakes namesakes =
        recorded ? match_places(tables, table_find(tables[CANDIDATE]->glimpse, first))
                 : match_names(tables, columns);
    bool needs_evidence = recorded;
    for (size_t i = 0; i < columns->count; i++)
        needs_evidence |= may_name_cases(columns->items[i]);
    bool apart = is_told_apart(&plan->grouping, namesakes.count);
    for (size_t i = 0; !apart && !found && i < plan->metrics.count; i++) {
        found = is_pooled(&plan->metrics.items[i], &namesakes, needs_evidence);
        if (found)
            add_check(plan, &plan->metrics.items[i], columns, result);
    }
    free(namesakes.items);
    return found;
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
