#include "gate/plan/repeat_keys.h"

bool repeats_can_reduce(const struct bound_metric *bound)
{
    return bound->rate && !score_is_resampled(bound->metric->score.kind);
}

const char *fixed_cases_obstacle(const struct settings *settings, const struct bound_metric *bound,
                                 const struct grouping *grouping)
{
    if (grouping->clustered)
        return "its clusters are what is counted";
    if (score_is_resampled(bound->metric->score.kind) || bound_metric_is_summary(bound))
        return "it has no value for each repeat";
    if (settings->stat.kind == STAT_QUANTILE || settings->stat.kind == STAT_SD)
        return "its 'stat' is no mean";
    return settings->test == METHOD_AUTO ? NULL : "its 'test' is pinned";
}

static bool any_can_reduce(const struct bound_metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (!metrics->items[i].success && repeats_can_reduce(&metrics->items[i]))
            return true;
    return false;
}

bool repeat_keys_fit(const struct settings *settings, const struct bound_metric *bound,
                     const struct bound_metrics *metrics, const struct grouping *grouping,
                     struct error *error)
{
    bool reduces = settings->repeats != REPEATS_MEAN;
    enum setting key = reduces ? SETTING_REPEATS : SETTING_CASES;
    struct place place = settings->source[key];
    if ((!grouping->paired || grouping->pairs_runs) && (reduces || settings->cases == CASES_FIXED))
        return error_at(error, place,
                        "'%s' needs to know which rows are repeats of one case; name the column "
                        "of the cases with --pair-by, or 'pair_by'",
                        setting_name(key));
    if (!reduces)
        return true;
    if (grouping->crossed)
        return error_at(error, place,
                        "'repeats' would merge the clusters, since a case's repeats lie in "
                        "several; drop it, or give --cluster-by ''");
    bool is_own = bound->metric->settings.source[SETTING_REPEATS].file;
    if (repeats_can_reduce(bound) || (!is_own && any_can_reduce(metrics)))
        return true;
    return error_at(error, place,
                    "this 'repeats' needs 0/1 or true/false values, which %s does not have; gate "
                    "a column that says whether each repeat passed, or use 'repeats: mean'",
                    bound->metric->name);
}
