#include "gate/samples/finding.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"

struct finding *work_add_finding(struct work *work, enum check_kind kind, enum setting setting)
{
    const struct settings *settings = &work->settings;
    const struct bound_metric *bound = work->task->bound;
    struct finding *finding = ARRAY_APPEND(work->findings->items, work->findings->count);
    finding->check = check_blank(kind);
    finding->check.metric = bound->metric->name;
    finding->check.slice = *work->task->slice;
    finding->check.unit = bound->rate ? UNIT_RATE : bound->unit;
    finding->check.better = settings->better;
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
    };
    return finding;
}

enum status action_status(enum action action)
{
    return action == ACTION_FAIL ? STATUS_FAIL : action == ACTION_WARN ? STATUS_WARN : STATUS_PASS;
}

void finding_apply(struct finding *finding, enum setting key, enum action action)
{
    finding->check.status = action_status(action);
    finding->check.raised_by = action == ACTION_PASS ? NULL : setting_name(key);
}

static const char *question_name(struct question question, struct arena *arena)
{
    static const char *const names[] = {
        [STAT_MEAN] = "mean", [STAT_SD] = "sd", [STAT_RATE] = "rate", [STAT_GEOMEAN] = "geomean"};
    if (question.kind != STAT_QUANTILE)
        return names[question.kind];
    return question.quantile == 0.5 ? "median"
                                    : arena_printf(arena, "p%.8g", 100 * question.quantile);
}

void finding_show(struct finding *finding, const struct outcome *outcome, struct arena *arena)
{
    struct check *check = &finding->check;
    check->test = outcome->method;
    check->why = outcome->why[0] ? arena_string(arena, outcome->why) : NULL;
    check->stat = question_name(outcome->question, arena);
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
    check->statistic = outcome->statistic[down ? DOWN : UP];
    check->p = fmin(2 * finding->grounds.p_beyond, 1);
}

void findings_adopt(struct findings *findings, struct findings *other)
{
    for (size_t i = 0; i < other->count; i++)
        *ARRAY_APPEND(findings->items, findings->count) = other->items[i];
    arena_adopt(&findings->arena, &other->arena);
    findings->tail_tests += other->tail_tests;
    findings->missing_tests += other->missing_tests;
    if (other->dependence > findings->dependence) {
        findings->dependence = other->dependence;
        findings->dependent = other->dependent;
    }
    free(other->items);
    *other = (struct findings){0};
}

/* A check is smaller than a finding, so the checks close up within the same block. */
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
