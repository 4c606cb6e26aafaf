/* What the history has and the candidate lacks. A series that the newest run lacks too has gone
 * before this change, which is not blamed for it. */
#include "history/judge/trial_private.h"

static const struct check_kind absent_check = {
    .name = "missing", .tells_absence = true, .shares_sentence = true};

static bool has_columns(const struct series *series, const struct names *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        if (!series_label(series, columns->items[i]))
            return false;
    return series->slice.count == columns->count;
}

/* A slicing that the policy does not mention may have vanished with the format's rows. */
static bool is_slicing_wanted(const struct plan *plan, const struct series *series)
{
    for (size_t i = 0; i < plan->grouping.slicing_count; i++)
        if (has_columns(series, &plan->grouping.slicings[i].columns))
            return plan->grouping.slicings[i].gated;
    return !plan->policy->slice_by_source.file;
}

static const struct bound_metric *find_bound(const struct plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->metrics.count; i++)
        if (name_same(plan->metrics.items[i].metric->name, name))
            return &plan->metrics.items[i];
    return NULL;
}

/* As after a change of `stat` in the policy. */
static bool has_other_stat(const struct hearing *hearing, const struct series *series)
{
    for (size_t i = 0; i < hearing->stats.count; i++) {
        struct series other = *series;
        other.stat = hearing->stats.items[i];
        if (strcmp(other.stat, series->stat) != 0 &&
            history_find(hearing->sides->candidate, &other))
            return true;
    }
    return false;
}

/* A metric that the candidate has but does not offer is one that was stored on request. */
static bool is_wanted(const struct hearing *hearing, const struct series *series)
{
    const struct plan *plan = hearing->plan;
    return is_slicing_wanted(plan, series) && !has_other_stat(hearing, series) &&
           (find_bound(plan, series->metric) ||
            !table_find(plan->grouping.tables[CANDIDATE], series->metric));
}

static struct slice copy_slice(const struct slice *slice, struct arena *arena)
{
    struct slice copy = {arena_array(arena, slice->count, sizeof(char *)),
                         arena_array(arena, slice->count, sizeof(char *)), slice->count};
    for (size_t i = 0; i < slice->count; i++) {
        copy.columns[i] = arena_string(arena, slice->columns[i]);
        copy.values[i] = arena_string(arena, slice->values[i]);
    }
    return copy;
}

static void add_check(const struct hearing *hearing, const struct series *series,
                      const struct settings *settings, struct result *result)
{
    struct check *check = result_add_check(result, &absent_check);
    bool has_metric = find_bound(hearing->plan, series->metric);
    check->subject.metric = arena_string(&result->arena, series->metric);
    check->subject.slice = copy_slice(&series->slice, &result->arena);
    check->stat.better = settings->better;
    check->threshold.source = settings->source[SETTING_MISSING_SLICE];
    check->test.why = has_metric ? "missing slice" : "missing metric";
    if (has_metric) {
        check->message = "the history's newest run has this, and the candidate lacks it; if it is "
                         "gone for good, add this run to the history or set 'missing_slice: pass'; "
                         "if it was renamed, set 'rename'";
        check_raise(check, SETTING_MISSING_SLICE, settings->missing_slice);
    } else {
        check->status = STATUS_FAIL;
        check->layer = LAYER_SCHEMA;
        check->message = "the history's newest run has this metric, and the candidate lacks it; if "
                         "it is gone for good, add this run to the history or name the others with "
                         "--metric";
    }
}

/* Series that are not compared, and are no finding either. */
struct passed_over {
    size_t count;
    const struct series *first;
};

static void pass_over(struct passed_over *passed, const struct series *series)
{
    if (!passed->count++)
        passed->first = series;
}

static void note_passed_over(struct result *result, struct passed_over passed, const char *why)
{
    if (passed.count)
        result_note(result, "%zu series of the history %s %s, such as %s", passed.count,
                    passed.count == 1 ? "is" : "are", why,
                    series_name(passed.first, &result->arena));
}

void absent_add_checks(const struct hearing *hearing)
{
    struct result *result = hearing->result;
    const struct history *past = hearing->sides->past;
    size_t recent = past->run_count < LEVEL_RUNS ? past->run_count : LEVEL_RUNS;
    struct passed_over gone = {0}, unwanted = {0};
    for (size_t i = 0; i < past->series_count; i++) {
        const struct series *series = &past->series[i];
        struct settings settings;
        if (hearing->matched[i] || !series_fits(series, hearing->sides->where, true) ||
            !series_settings(series, hearing->plan->policy, &settings) ||
            !count_present(series->values + past->run_count - recent, recent))
            continue;
        if (!is_wanted(hearing, series))
            pass_over(&unwanted, series);
        else if (isnan(series->values[past->run_count - 1]))
            pass_over(&gone, series);
        else
            add_check(hearing, series, &settings, result);
    }
    note_passed_over(result, gone, "in neither its newest run nor the candidate");
    note_passed_over(result, unwanted, "not among the checks that these options ask for");
}
