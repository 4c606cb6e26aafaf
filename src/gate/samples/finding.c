#include "gate/samples/finding.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"

struct finding *work_add_finding(struct work *work, const struct check_kind *kind,
                                 enum setting setting)
{
    const struct settings *settings = &work->settings;
    const struct bound_metric *bound = work->task->bound;
    struct finding *finding = ARRAY_APPEND(work->findings->items, work->findings->count);
    finding->check = check_blank(kind);
    finding->check.subject.metric = bound->metric->name;
    finding->check.subject.slice = *work->task->slice;
    finding->check.stat.unit = bound->rate ? UNIT_RATE : bound->unit;
    finding->check.stat.better = settings->better;
    finding->check.threshold.source = settings->source[setting];
    finding->grounds = (struct grounds){
        .task = work->task,
        .p_beyond = NAN,
        .p_worse = NAN,
        .p_better = NAN,
        .direction_unknown =
            settings->better == BETTER_SAME && !settings->source[SETTING_BETTER].file,
        .unsure = settings->unsure,
        .too_few = settings->too_few,
        .min_samples = settings->min_samples,
        .repeating = work->repeating,
    };
    return finding;
}

/* A score that is tested as a mean or a rate goes by its own name. */
static void name_stat(struct check_stat *stat, struct question question, enum score_kind score,
                      struct arena *arena)
{
    static const struct check_stat kinds[] = {
        [STAT_MEAN] = {.name = "mean", .form = FORM_MEAN},
        [STAT_RATE] = {.name = "rate", .form = FORM_RATE},
        [STAT_SD] = {.name = "sd", .form = FORM_OTHER},
        [STAT_QUANTILE] = {.name = "median", .form = FORM_POSITION}};
    stat->name = kinds[question.kind].name;
    stat->form = kinds[question.kind].form;
    if (question.kind == STAT_QUANTILE && question.quantile != 0.5)
        stat->name = arena_printf(arena, "p%.8g", 100 * question.quantile);
    if (score == SCORE_NONE || (stat->form != FORM_MEAN && stat->form != FORM_RATE))
        return;
    stat->name = score_name(score);
    stat->form = score == SCORE_ACCURACY     ? FORM_RATE
                 : score_is_resampled(score) ? FORM_OTHER
                                             : FORM_POSITION;
}

void finding_show(struct finding *finding, const struct outcome *outcome, struct arena *arena)
{
    struct check *check = &finding->check;
    check->test.method = outcome->method;
    check->test.why = outcome->why[0] ? arena_string(arena, outcome->why) : NULL;
    name_stat(&check->stat, outcome->question, finding->grounds.task->bound->metric->score.kind,
              arena);
    check->baseline.value = outcome->baseline;
    check->candidate.value = outcome->candidate;
    check->change =
        (struct change){outcome->relative, outcome->estimate, outcome->low, outcome->high};
    if (outcome->least_count > finding->grounds.min_samples)
        finding->grounds.min_samples = outcome->least_count;
    if (outcome->method == METHOD_NONE)
        return;
    const double *p = outcome->p_beyond;
    bool down = p[DOWN] != p[UP] ? p[DOWN] < p[UP]
                                 : isnan(outcome->statistic[UP]) ||
                                       (outcome->estimate < 0 && !isnan(outcome->statistic[DOWN]));
    finding->grounds.p_beyond = p[down ? DOWN : UP];
    check->test.statistic = outcome->statistic[down ? DOWN : UP];
    check->test.p = fmin(2 * finding->grounds.p_beyond, 1);
}

void findings_adopt(struct findings *findings, struct findings *other)
{
    for (size_t i = 0; i < other->count; i++)
        *ARRAY_APPEND(findings->items, findings->count) = other->items[i];
    arena_adopt(&findings->arena, &other->arena);
    for (size_t family = 0; family < ALARM_FAMILY_COUNT; family++)
        findings->alarms_tried[family] += other->alarms_tried[family];
    free(other->items);
    *other = (struct findings){0};
}

/* A check is smaller than a finding, so the array is compacted in place and reused. */
void findings_hand_over(struct findings *findings, struct result *result)
{
    void *block = findings->items;
    result->checks = block;
    result->check_count = findings->count;
    for (size_t i = 0; i < findings->count; i++)
        memmove(&result->checks[i], &findings->items[i].check, sizeof *result->checks);
    arena_adopt(&result->arena, &findings->arena);
    *findings = (struct findings){0};
}

struct work work_of_all_rows(const struct plan *plan, const struct bound_metric *bound,
                             struct findings *findings)
{
    struct task *task = arena_array(&findings->arena, 1, sizeof *task);
    *task = (struct task){.bound = bound, .slice = plan->grouping.slicings->slices};
    return (struct work){.plan = plan,
                         .task = task,
                         .settings = bound_metric_settings(bound, plan->policy, task->slice),
                         .findings = findings};
}
