#include "gate/plan/bound_metric.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/sample.h"

struct metric_search {
    struct bound_metrics *metrics;
    const struct grouping *grouping;
    struct check_kinds kinds;
    struct result *result;
    struct error *error;
};

static void scan_values(struct metric_side *side, const struct table *table)
{
    const double *numbers = side->column->numbers;
    double least = INFINITY, greatest = -INFINITY;
    for (size_t row = 0; row < table->row_count; row++) {
        least = numbers[row] < least ? numbers[row] : least;
        greatest = numbers[row] > greatest ? numbers[row] : greatest;
        if (isnan(numbers[row]))
            side->missing += table_applies(numbers[row]);
        else
            side->values++;
    }
    side->least = least;
    side->greatest = greatest;
    for (uint32_t row = 0; row < table->row_count && side->not_binary == NO_ROW; row++)
        if (!isnan(numbers[row]) && numbers[row] != 0 && numbers[row] != 1)
            side->not_binary = row;
}

static bool refuse_huge(const struct metric_search *search, const struct bound_metric *bound,
                        enum side_index side)
{
    const struct metric_side *own = &bound->sides[side];
    double largest = fmax(-own->least, own->greatest);
    if (!own->values || largest * own->factor <= SAMPLE_LARGEST_VALUE)
        return true;
    size_t row = 0;
    while (fabs(own->column->numbers[row]) != largest)
        row++;
    return error_at(search->error, table_place(search->grouping->tables[side], row),
                    "%g in '%s' is too large to work with (the limit is %g); if it stands for a "
                    "missing value, leave the cell empty",
                    own->column->numbers[row], own->column->name, SAMPLE_LARGEST_VALUE);
}

static bool match_units(const struct metric_search *search, struct bound_metric *bound)
{
    const struct column *baseline = bound->sides[BASELINE].column;
    const struct column *candidate = bound->sides[CANDIDATE].column;
    const char *from = candidate ? candidate->unit : NULL, *to = baseline ? baseline->unit : NULL;
    if (from || to)
        bound->unit = arena_string(&search->result->arena, to ? to : from);
    if (baseline && candidate && !from != !to)
        result_note(search->result, "only the %s gives a unit for %s; both are taken to be in %s",
                    side_name(to ? BASELINE : CANDIDATE), bound->metric->name, bound->unit);
    if (!from || !to || unit_factor(from, to, &bound->sides[CANDIDATE].factor))
        return true;
    return error_at(search->error,
                    (struct place){.file = side_path(search->grouping->tables[CANDIDATE])},
                    "'%s' is in %s here but in %s in the baseline; compare like with like",
                    candidate->name, from, to);
}

/* Under cluster_by each summary is one run's value, like any other. */
static void bind_side(struct bound_metric *bound, const struct grouping *grouping,
                      enum side_index side)
{
    const struct table *table = grouping->tables[side];
    struct metric_side *own = &bound->sides[side];
    *own = (struct metric_side){.factor = 1, .not_binary = NO_ROW};
    if (!bound->scoring)
        own->column = columns_find(table, bound->metric->column, KEEP_NUMBERS);
    else if (!bound->scoring->sides[side].lacking)
        own->column = &bound->scoring->sides[side].derived;
    if (!own->column)
        return;
    if (!grouping->clustered) {
        own->count = columns_find(table, own->column->count_column, KEEP_NUMBERS);
        own->sd = columns_find(table, own->column->sd_column, KEEP_NUMBERS);
    }
    if (own->column->better != BETTER_SAME)
        bound->better = own->column->better;
    if (own->column->exactness != EXACT_NEVER)
        bound->exactness = own->column->exactness;
    scan_values(own, table);
}

/* An exact count that happens to be 0 or 1 is no rate, but true and false always are. */
static bool has_booleans(const struct metric_side *side)
{
    return side->column && side->column->types & 1U << CELL_BOOLEAN;
}

/* An AUC's predictions may be of any size, but the score itself is a share. MCC and R2 are no
 * shares, as they can be negative, but they are measured in points too. */
static void set_score_range(struct bound_metric *bound)
{
    enum score_kind kind = bound->metric->score.kind;
    bound->rate = kind != SCORE_RMSE && kind != SCORE_MCC && kind != SCORE_R2;
    for (enum side_index side = BASELINE; kind != SCORE_RMSE && side < SIDE_COUNT; side++) {
        bound->sides[side].least = 0;
        bound->sides[side].greatest = 1;
    }
}

static bool bind_metric(const struct metric_search *search, const struct metric *metric,
                        bool success)
{
    struct bound_metric *bound = ARRAY_APPEND(search->metrics->items, search->metrics->count);
    const struct metric_side *sides = bound->sides;
    bound->metric = metric;
    bound->success = success;
    if (metric->score.kind != SCORE_NONE) {
        bound->scoring = memory_zeroed(1, sizeof *bound->scoring);
        if (!scoring_make(bound->scoring, metric, search->grouping->tables, search->error))
            return false;
    }
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        bind_side(bound, search->grouping, side);
    if (!sides[BASELINE].column && !sides[CANDIDATE].column) {
        error_format(search->error, metric->place, "%s column '%s'",
                     search->grouping->tables[BASELINE] ? "neither side has a" : "the input has no",
                     metric->column);
        return columns_suggest(search->grouping->tables, metric->column, search->error);
    }
    if (!match_units(search, bound))
        return false;
    bound->rate = sides[BASELINE].not_binary == NO_ROW && sides[CANDIDATE].not_binary == NO_ROW &&
                  !bound->unit && !bound_metric_is_summary(bound) &&
                  (bound->exactness == EXACT_NEVER || has_booleans(&sides[BASELINE]) ||
                   has_booleans(&sides[CANDIDATE]));
    if (score_is_resampled(metric->score.kind))
        set_score_range(bound);
    bool fits = refuse_huge(search, bound, BASELINE) && refuse_huge(search, bound, CANDIDATE);
    for (size_t i = 0; fits && i < search->kinds.count; i++)
        if (search->kinds.items[i]->bind)
            fits = search->kinds.items[i]->bind(bound, search->grouping, search->error);
    return fits;
}

/* Adds the column to the set, and says whether it was new there. */
static bool mark_column(struct dictionary *marked, const struct column *column)
{
    uintptr_t address = (uintptr_t)column;
    size_t known = marked->count;
    return dictionary_add(marked, &address, sizeof address) == known;
}

static bool add_columns(const struct metric_search *search, enum side_index side,
                        enum column_role role)
{
    const struct table *table = search->grouping->tables[side];
    struct arena *arena = &search->result->arena;
    struct dictionary gated = {0};
    for (size_t i = 0; i < search->metrics->count; i++)
        mark_column(&gated, search->metrics->items[i].sides[side].column);
    bool fits = true;
    for (size_t i = 0; fits && table && i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        if (column->role != role || !column->numbers || !mark_column(&gated, column))
            continue;
        struct metric *metric = arena_array(arena, 1, sizeof *metric);
        *metric = metric_plain(arena_string(arena, column->name), (struct place){0});
        fits = bind_metric(search, metric, role == ROLE_SUCCESS);
    }
    dictionary_release(&gated);
    return fits;
}

static void list_skipped(const struct metric_search *search)
{
    struct result *result = search->result;
    struct name_set listed = {0};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        const struct table *table = search->grouping->tables[side];
        for (size_t i = 0; table && i < table->column_count; i++) {
            const struct column *column = table->columns[i];
            if (column->role == ROLE_IDENTIFIER && name_set_add(&listed, column->name))
                names_add(&result->skipped, arena_string(&result->arena, column->name));
        }
    }
    name_set_release(&listed);
}

static bool require_common_metric(const struct metric_search *search)
{
    const struct table *const *tables = search->grouping->tables;
    const struct bound_metric *only[SIDE_COUNT] = {NULL, NULL};
    for (size_t i = search->metrics->count; i-- > 0;) {
        const struct bound_metric *bound = &search->metrics->items[i];
        if (bound->sides[CANDIDATE].column && (!tables[BASELINE] || bound->sides[BASELINE].column))
            return true;
        only[bound->sides[BASELINE].column ? BASELINE : CANDIDATE] = bound;
    }
    if (only[BASELINE] && only[CANDIDATE])
        return error_set(
            search->error,
            "nothing to compare: %s has '%s' and %s has '%s', but no metric is in "
            "both; give the columns the same names (a word on a list's first line is its name)",
            side_path(tables[BASELINE]), only[BASELINE]->metric->name, side_path(tables[CANDIDATE]),
            only[CANDIDATE]->metric->name);
    const struct table *const lacking[SIDE_COUNT] = {
        tables[only[CANDIDATE] ? BASELINE : CANDIDATE]};
    error_format(search->error, (struct place){.file = side_path(lacking[0])},
                 "nothing to compare: no column holds measurements; name one with --metric");
    return columns_suggest(lacking, "", search->error);
}

static bool discover_metrics(const struct metric_search *search)
{
    list_skipped(search);
    return add_columns(search, BASELINE, ROLE_METRIC) &&
           add_columns(search, CANDIDATE, ROLE_METRIC) &&
           add_columns(search, CANDIDATE, ROLE_SUCCESS) && require_common_metric(search);
}

bool bound_metrics_find(struct bound_metrics *metrics, const struct policy *policy,
                        const struct grouping *grouping, struct check_kinds kinds,
                        struct result *result, struct error *error)
{
    struct metric_search search = {metrics, grouping, kinds, result, error};
    if (policy_discovers(policy))
        return discover_metrics(&search);
    for (size_t i = 0; i < policy->metric_count; i++)
        if (!bind_metric(&search, &policy->metrics[i], false))
            return false;
    return add_columns(&search, CANDIDATE, ROLE_SUCCESS);
}

void bound_metrics_release(struct bound_metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++) {
        if (metrics->items[i].scoring)
            scoring_release(metrics->items[i].scoring);
        free(metrics->items[i].scoring);
        group_index_release(&metrics->items[i].groups);
    }
    free(metrics->items);
    *metrics = (struct bound_metrics){0};
}

struct settings bound_metric_settings(const struct bound_metric *bound, const struct policy *policy,
                                      const struct slice *slice)
{
    if (!bound->success) {
        struct settings settings = policy_resolve(policy, bound->metric, bound->better, slice);
        const struct column *column = bound->sides[CANDIDATE].column;
        /* A failed run counts even during the warm-up. */
        if (column && column->role == ROLE_SUCCESS)
            settings.warmup = 0;
        if (column && column->only_mean && settings.stat.kind == STAT_AUTO)
            settings.stat.kind = STAT_MEAN;
        /* A score that is a mean is tested as a mean whatever its tail. */
        enum score_kind kind = bound->metric->score.kind;
        if (kind != SCORE_NONE && !score_is_resampled(kind) && settings.stat.kind == STAT_AUTO &&
            settings.test != METHOD_KS)
            settings.stat.kind = STAT_MEAN;
        if (kind == SCORE_CATEGORIES)
            settings.better = BETTER_LOWER; /* a smaller shift is always better */
        return settings;
    }
    struct policy defaults;
    policy_init(&defaults);
    struct settings settings = policy_resolve(&defaults, bound->metric, BETTER_HIGHER, slice);
    policy_release(&defaults);
    settings.min = (struct limit){.text = "100%", .value = 1, .percent = true};
    return settings;
}
