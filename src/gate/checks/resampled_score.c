#include "gate/checks/resampled_score.h"

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/checks/change.h"
#include "gate/checks/limit.h"
#include "gate/checks/worst_cases.h"
#include "gate/plan/amounts.h"
#include "gate/samples/score_samples.h"
#include "stats/scores/draws.h"

enum { NAME_CHARACTERS = 60 };

static void tell_undefined(struct finding *finding, const struct work *work, const char *where)
{
    const struct bound_metric *bound = work->task->bound;
    finding->grounds.basis = BASIS_TOO_FEW;
    finding->check.why = "undefined";
    finding->check.message = arena_printf(
        &work->findings->arena,
        "%s is undefined%s, as %s, so it is not judged; add rows that define it, or %s",
        score_name(bound->metric->score.kind), where, collect_obstacle(bound),
        work->task->slice->count ? "set 'ignore: true' for this slice" : "gate another score");
}

static bool is_undefined(const struct side *side)
{
    return side->n && isnan(side->value);
}

/* A mix has no baseline value to take a share of, so 5% is of the rows, the same as 5pp. */
static struct tolerance as_share_of_rows(struct tolerance tolerance)
{
    return (struct tolerance){NAN, fmax(tolerance.relative, tolerance.absolute)};
}

static void tell_shift(struct finding *finding, const struct work *work,
                       struct changed_class most_changed)
{
    struct check *check = &finding->check;
    check->baseline.value = check->candidate.value = NAN;
    if (isnan(check->change.estimate))
        return;
    finding->grounds.opening = "the mix of categories is the same on both sides";
    if (check->change.estimate == 0)
        return;
    const char *whole = work->task->bound->scoring->classes.items[most_changed.code].name;
    struct buffer name = {0};
    text_add_shortened(&name, whole, strlen(whole), NAME_CHARACTERS);
    finding->grounds.opening = arena_printf(
        &work->findings->arena, "the mix shifted by %s, and '%s' moved most, from %s to %s",
        quantity_size(check->change.estimate, false, UNIT_RATE).text, buffer_string(&name),
        quantity_value(most_changed.shares.baseline, UNIT_RATE).text,
        quantity_value(most_changed.shares.candidate, UNIT_RATE).text);
    buffer_release(&name);
}

static struct outcome compare(const struct work *work, const struct drawing *drawing)
{
    const struct bound_metric *bound = work->task->bound;
    const struct grouping *grouping = &work->plan->grouping;
    struct draws_pair sides = {&drawing->sides[BASELINE], &drawing->sides[CANDIDATE],
                               grouping->paired && !grouping->crossed};
    struct comparison comparison = {.better = work->settings.better,
                                    .fail = amounts_fail(&work->settings, bound),
                                    .warn = amounts_warn(&work->settings, bound),
                                    .precision = work->precision};
    if (bound->metric->score.kind == SCORE_CATEGORIES) {
        comparison.fail = as_share_of_rows(comparison.fail);
        comparison.warn = as_share_of_rows(comparison.warn);
    }
    if (work->settings.unsure != ACTION_PASS ||
        sides.baseline->unit_count < work->settings.min_samples ||
        sides.candidate->unit_count < work->settings.min_samples)
        comparison.precision.verdict_only = false;
    struct outcome outcome = draws_compare(sides, &comparison);
    if (outcome.method != METHOD_NONE)
        outcome_explain(&outcome, "%s%s over resampled %ss", bound->scoring->macro ? "macro " : "",
                        score_name(bound->metric->score.kind),
                        grouping->paired || grouping->clustered ? grouping_unit_name(grouping)
                                                                : "row");
    else
        outcome_explain(&outcome, task_is_judged_as_observed(work->task, &work->settings)
                                      ? "judged as observed"
                                      : "too few to test");
    return outcome;
}

static void measure_change(struct work *work, const struct samples *samples)
{
    enum score_kind kind = work->task->bound->metric->score.kind;
    bool observed = task_is_judged_as_observed(work->task, &work->settings);
    struct collection both = collect_scores(work, samples, SCOPE_BOTH, !observed);
    struct outcome outcome = compare(work, &both.drawing);
    struct finding *finding = work_add_finding(work, KIND_CHANGE, SETTING_FAIL);
    finding->grounds.basis = outcome.method != METHOD_NONE          ? BASIS_PROOF
                             : observed && !isnan(outcome.estimate) ? BASIS_OBSERVED
                                                                    : BASIS_TOO_FEW;
    finding->check.baseline = both.sides[BASELINE];
    finding->check.candidate = both.sides[CANDIDATE];
    finding->check.pairing = samples->pairing;
    change_show(finding, &outcome, work);
    bool before = is_undefined(&both.sides[BASELINE]), after = is_undefined(&both.sides[CANDIDATE]);
    if (before || after)
        tell_undefined(finding, work,
                       !after    ? " in the baseline"
                       : !before ? " in the candidate"
                                 : " on both sides");
    else if (kind == SCORE_CATEGORIES)
        tell_shift(finding, work, both.drawing.most_changed);
    else if (kind != SCORE_AUC && kind != SCORE_ECE && samples->pairing.used &&
             !work->precision.verdict_only)
        cases_list_worst(&finding->check, samples, work);
    drawing_release(&both.drawing);
}

static void measure_limits(struct work *work, const struct samples *samples)
{
    const struct settings *settings = &work->settings;
    struct one_sample level = {.min = amounts_limit(&settings->min, work->task->bound),
                               .max = amounts_limit(&settings->max, work->task->bound),
                               .precision = work->precision};
    bool resample = settings->judge == JUDGE_PROVEN || !work->precision.verdict_only;
    level.precision.verdict_only = false;
    struct collection own = collect_scores(work, samples, SCOPE_CANDIDATE, resample);
    struct outcome outcome = draws_test_limits(&own.drawing.sides[CANDIDATE], &level);
    struct finding *finding = limit_add(work, &outcome, own.sides[CANDIDATE]);
    if (is_undefined(&own.sides[CANDIDATE]))
        tell_undefined(finding, work, "");
    drawing_release(&own.drawing);
}

void resampled_measure(struct work *work)
{
    struct samples samples;
    collect_cases(&samples, work);
    if (work->task->sides[BASELINE].values) {
        measure_change(work, &samples);
        cases_find_lost(work, &samples);
    }
    if (work->settings.min.text || work->settings.max.text)
        measure_limits(work, &samples);
    samples_release(&samples);
}
