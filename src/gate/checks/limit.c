/* `min` and `max`: absolute limits on a statistic of the candidate. `max_distance`: a limit on
 * the Kolmogorov-Smirnov distance between the sides. */
#include "gate/checks/kinds.h"
#include "gate/plan/amounts.h"
#include "gate/samples/fixed_cases.h"
#include "gate/samples/score_samples.h"
#include "gate/verdict/explain.h"
#include "stats/tests/ks.h"

/* Copies an outcome to the finding, to be judged by proof or as observed as `judge` says. */
static void limit_show(struct finding *finding, const struct outcome *outcome,
                       const struct work *work)
{
    bool proven = work->settings.judge == JUDGE_PROVEN;
    finding_show(finding, outcome, &work->findings->arena);
    finding->grounds.basis = proven ? BASIS_PROOF : BASIS_OBSERVED;
    if (isnan(outcome->estimate) || (proven && outcome->method == METHOD_NONE))
        finding->grounds.basis = BASIS_TOO_FEW;
    finding->check.test.why = proven ? "a limit, judged by proof" : "a limit, judged as observed";
    if (!proven) {
        finding->check.test.method = METHOD_NONE;
        finding->check.test.p = finding->check.test.statistic = NAN;
    }
}

static struct finding *add_limit(struct work *work, const struct outcome *outcome,
                                 struct side candidate)
{
    const struct settings *settings = &work->settings;
    double min = amounts_limit(&settings->min, work->task->bound);
    double max = amounts_limit(&settings->max, work->task->bound);
    bool by_min = isnan(max) || outcome->estimate - min < max - outcome->estimate;
    struct finding *finding =
        work_add_finding(work, &limit_check, by_min ? SETTING_MIN : SETTING_MAX);
    struct threshold *threshold = &finding->check.threshold;
    finding->check.candidate = candidate;
    limit_show(finding, outcome, work);
    threshold->min = settings->min.text;
    threshold->max = settings->max.text;
    threshold->min_value = min;
    threshold->max_value = max;
    if (settings->min.percent || settings->max.percent)
        finding->check.stat.unit = UNIT_RATE;
    return finding;
}

static void measure_values(struct work *work, struct one_sample level)
{
    const struct bound_metric *bound = work->task->bound;
    const struct side_samples *own = &work->samples->sides[CANDIDATE];
    level.rows = &own->rows;
    level.units = own->units.count < own->rows.count ? &own->units : NULL;
    level.clustered = work->plan->grouping.clustered;
    level.question = work->settings.stat;
    if (level.question.kind == STAT_AUTO || (level.question.kind == STAT_MEAN && bound->rate))
        level.question.kind = bound->rate ? STAT_RATE : STAT_MEAN;
    struct repeating repeating = work->samples->repeating;
    struct outcome outcome =
        repeating.fixed ? fixed_cases_test_limits(work, &level) : one_sample_test(&level);
    struct side candidate = samples_describe(&own->rows, work, CANDIDATE);
    candidate.n = repeating_counts_repeats(repeating) ? own->rows.count : own->units.count;
    struct finding *finding = add_limit(work, &outcome, candidate);
    /* That every run succeeded goes without saying. */
    if (bound->success && !threshold_is_broken(&finding->check.threshold, outcome.estimate))
        work->findings->count--;
}

static void measure_score(struct work *work, struct one_sample level)
{
    bool resample = work->settings.judge == JUDGE_PROVEN || !work->precision.verdict_only;
    struct score_samples own = score_samples_build(work, SCOPE_CANDIDATE, resample);
    struct outcome outcome = draws_test_limits(&own.drawing.sides[CANDIDATE], &level);
    explain_undefined_score(add_limit(work, &outcome, own.sides[CANDIDATE]), work);
    drawing_release(&own.drawing);
}

static void measure(struct work *work)
{
    const struct settings *settings = &work->settings;
    if (!work->task->sides[CANDIDATE].values || (!settings->min.text && !settings->max.text))
        return;
    struct one_sample level = {.min = amounts_limit(&settings->min, work->task->bound),
                               .max = amounts_limit(&settings->max, work->task->bound),
                               .precision = work->precision};
    level.precision.verdict_only = false;
    (work_is_resampled(work) ? measure_score : measure_values)(work, level);
}

static bool may_test(const struct task *task, const struct settings *settings)
{
    (void)task;
    return settings->judge == JUDGE_PROVEN && (settings->min.text || settings->max.text);
}

static void tell_noise(struct buffer *text, const struct check *check)
{
    buffer_printf(text, "the interval is %s to %s",
                  check_limited_text(check, check->change.low).text,
                  check_limited_text(check, check->change.high).text);
}

static void limit_explain(struct explainer *explainer, struct finding *finding)
{
    const struct check *check = &finding->check;
    const struct threshold *threshold = &check->threshold;
    struct buffer *text = &explainer->text;
    double value = check->change.estimate;
    bool by_min = !threshold->max || value - threshold->min_value < threshold->max_value - value;
    bool broken = threshold_is_broken(threshold, value);
    if (!isnan(value))
        buffer_printf(text, "%s is %s, %s the %s of %s", check->stat.name,
                      check_limited_text(check, value).text,
                      !broken  ? "within"
                      : by_min ? "below"
                               : "above",
                      by_min ? "minimum" : "maximum", by_min ? threshold->min : threshold->max);
    if (finding->grounds.basis == BASIS_TOO_FEW) {
        buffer_add_string(text, text->length ? "; " : "");
        explain_too_few(explainer, finding);
    } else if (finding->grounds.task->bound->success) {
        buffer_printf(text, "; to allow failed runs, give '%s' a 'min' in the policy",
                      check->subject.metric);
    } else if (check->doubt.unsure) {
        buffer_add_string(text, check->doubt.spared ? ", which " : ", but ");
        if (check->doubt.spared)
            explain_spared(explainer);
        else
            tell_noise(text, check);
        explain_remedy(explainer, finding);
    } else if (broken && (by_min ? check->change.high >= threshold->min_value
                                 : check->change.low <= threshold->max_value)) {
        buffer_add_string(text, "; the breach is within noise, as ");
        tell_noise(text, check);
        buffer_add_string(text, ": 'judge: proven' would not fail it");
    }
}

const struct check_kind limit_check = {
    .name = "limit",
    .shows = SHOWS_VALUE,
    .gives_verdict = true,
    .may_test = may_test,
    .measure = measure,
    .explain = limit_explain,
};

static void measure_distance(struct work *work)
{
    double max = work->settings.max_distance;
    if (isnan(max) || !task_is_compared(work->task))
        return;
    struct comparison comparison = samples_comparison(work);
    if (!comparison.baseline.count || !comparison.candidate.count)
        return;
    const struct sample *baseline = &work->samples->sides[BASELINE].rows;
    const struct sample *candidate = &work->samples->sides[CANDIDATE].rows;
    struct outcome outcome =
        one_sample_test_distance(&comparison, max, ks_distance(baseline, candidate));
    struct finding *finding = work_add_finding(work, &distance_check, SETTING_MAX_DISTANCE);
    struct check *check = &finding->check;
    check->baseline = samples_describe(baseline, work, BASELINE);
    check->candidate = samples_describe(candidate, work, CANDIDATE);
    check->baseline.n = comparison.baseline.count;
    check->candidate.n = comparison.candidate.count;
    limit_show(finding, &outcome, work);
    check->stat = (struct check_stat){.name = "distance", .better = check->stat.better};
    check->test.statistic = check->candidate.value = outcome.estimate;
    check->threshold.max = arena_string(&work->findings->arena, number_exact(max).text);
    check->threshold.max_value = max;
}

static bool may_test_distance(const struct task *task, const struct settings *settings)
{
    return settings->judge == JUDGE_PROVEN && task_is_compared(task) &&
           !isnan(settings->max_distance);
}

const struct check_kind distance_check = {
    .name = "limit",
    .shows = SHOWS_VALUE,
    .gives_verdict = true,
    .may_test = may_test_distance,
    .measure = measure_distance,
    .explain = limit_explain,
};
