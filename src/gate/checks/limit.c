#include "gate/checks/limit.h"

#include "base/text/number.h"
#include "base/text/quantity.h"
#include "gate/plan/amounts.h"
#include "stats/tests/ks.h"
#include "stats/tests/one_sample.h"

bool limit_is_broken(const struct threshold *threshold, double value)
{
    return clearly_above(value, threshold->max_value) ||
           clearly_above(-value, -threshold->min_value);
}

static void set_basis(struct finding *finding, const struct outcome *outcome,
                      const struct work *work)
{
    bool proven = work->settings.judge == JUDGE_PROVEN;
    finding_show(finding, outcome, &work->findings->arena);
    finding->grounds.basis = proven ? BASIS_PROOF : BASIS_OBSERVED;
    if (isnan(outcome->estimate) || (proven && outcome->method == METHOD_NONE))
        finding->grounds.basis = BASIS_TOO_FEW;
    finding->check.why = proven ? "a limit, judged by proof" : "a limit, judged as observed";
    if (!proven) {
        finding->check.test = METHOD_NONE;
        finding->check.p = finding->check.statistic = NAN;
    }
}

struct finding *limit_add(struct work *work, const struct outcome *outcome, struct side candidate)
{
    const struct settings *settings = &work->settings;
    double min = amounts_limit(&settings->min, work->task->bound);
    double max = amounts_limit(&settings->max, work->task->bound);
    bool by_min = isnan(max) || outcome->estimate - min < max - outcome->estimate;
    struct finding *finding =
        work_add_finding(work, KIND_LIMIT, by_min ? SETTING_MIN : SETTING_MAX);
    struct threshold *threshold = &finding->check.threshold;
    finding->check.candidate = candidate;
    set_basis(finding, outcome, work);
    threshold->min = settings->min.text;
    threshold->max = settings->max.text;
    threshold->min_value = min;
    threshold->max_value = max;
    if (settings->min.percent || settings->max.percent)
        finding->check.unit = UNIT_RATE;
    return finding;
}

void limit_measure(struct work *work, const struct samples *samples)
{
    const struct settings *settings = &work->settings;
    const struct bound_metric *bound = work->task->bound;
    const struct side_samples *own = &samples->sides[CANDIDATE];
    if (!settings->min.text && !settings->max.text)
        return;
    struct one_sample level = {
        .rows = &own->rows,
        .units = own->own.count < own->rows.count ? &own->own : NULL,
        .question = settings->stat,
        .min = amounts_limit(&settings->min, bound),
        .max = amounts_limit(&settings->max, bound),
        .precision = work->precision,
    };
    if (level.question.kind == STAT_AUTO || (level.question.kind == STAT_MEAN && bound->rate))
        level.question.kind = bound->rate ? STAT_RATE : STAT_MEAN;
    level.clustered = work->plan->grouping.clustered;
    level.precision.verdict_only = false;
    struct outcome outcome = one_sample_test(&level);
    struct side candidate = samples_describe(&own->rows, samples, work, CANDIDATE);
    candidate.n = own->own.count;
    struct finding *finding = limit_add(work, &outcome, candidate);
    if (bound->success && !limit_is_broken(&finding->check.threshold, outcome.estimate))
        work->findings->count--;
}

void limit_measure_distance(struct work *work, const struct samples *samples,
                            const struct comparison *comparison)
{
    double max = work->settings.max_distance;
    struct outcome outcome = one_sample_test_distance(
        comparison, max,
        ks_distance(&samples->sides[BASELINE].rows, &samples->sides[CANDIDATE].rows));
    struct finding *finding = work_add_finding(work, KIND_LIMIT, SETTING_MAX_DISTANCE);
    struct check *check = &finding->check;
    check->baseline = samples_describe(&samples->sides[BASELINE].rows, samples, work, BASELINE);
    check->candidate = samples_describe(&samples->sides[CANDIDATE].rows, samples, work, CANDIDATE);
    check->baseline.n = comparison->baseline.count;
    check->candidate.n = comparison->candidate.count;
    set_basis(finding, &outcome, work);
    check->stat = "distance";
    check->unit = NULL;
    check->statistic = check->candidate.value = outcome.estimate;
    check->threshold.max = arena_string(&work->findings->arena, number_exact(max).text);
    check->threshold.max_value = max;
}
