#include "gate/checks/change.h"

#include "base/text/quantity.h"
#include "gate/checks/envelope.h"
#include "gate/checks/limit.h"
#include "gate/checks/worst_cases.h"
#include "gate/plan/amounts.h"
#include "stats/choose.h"

static bool is_pinned_beyond_mean(struct question question)
{
    return question.kind == STAT_QUANTILE || question.kind == STAT_SD;
}

/* Clusters already hold the pinned statistic, so what is asked of them is its average. */
struct comparison change_comparison(const struct work *work, const struct samples *samples)
{
    const struct settings *settings = &work->settings;
    const struct bound_metric *bound = work->task->bound;
    struct comparison comparison = {
        .baseline = samples->sides[BASELINE].tested,
        .candidate = samples->sides[CANDIDATE].tested,
        .pairs = samples->pairs,
        .rate = bound->rate && !is_pinned_beyond_mean(settings->stat),
        .question = settings->stat,
        .method = settings->test,
        .better = settings->better,
        .fail = amounts_fail(settings, bound),
        .warn = amounts_warn(settings, bound),
        .precision = work->precision,
    };
    if (work->plan->grouping.clustered && is_pinned_beyond_mean(settings->stat)) {
        comparison.question.kind = STAT_AUTO;
        comparison.averages_only = true;
    }
    if (settings->unsure != ACTION_PASS || comparison.baseline.count < settings->min_samples ||
        comparison.candidate.count < settings->min_samples)
        comparison.precision.verdict_only = false;
    comparison.precision.failures_only = comparison.precision.verdict_only &&
                                         settings->source[SETTING_WARN].file && settings->warn.off;
    return comparison;
}

static const char *warn_text(const struct finding *finding, const struct work *work)
{
    const struct settings *settings = &work->settings;
    const struct check *check = &finding->check;
    const struct threshold *threshold = &check->threshold;
    if (settings->source[SETTING_WARN].file &&
        (settings->warn.off || settings->fail.off || threshold->warn_size < threshold->fail_size))
        return settings->warn.text;
    struct tolerance warn = amounts_warn(settings, work->task->bound);
    bool as_share =
        !check->change.relative && isnan(warn.absolute) && !settings->source[SETTING_WARN].file;
    struct number_text text = quantity_size(as_share ? warn.relative : threshold->warn_size,
                                            as_share || check->change.relative, check->unit);
    return arena_string(&work->findings->arena, text.text);
}

void change_show(struct finding *finding, const struct outcome *outcome, const struct work *work)
{
    const struct settings *settings = &work->settings;
    struct grounds *grounds = &finding->grounds;
    struct threshold *threshold = &finding->check.threshold;
    finding_show(finding, outcome, &work->findings->arena);
    grounds->fail_off = settings->fail.off;
    grounds->warn_off = settings->source[SETTING_WARN].file && settings->warn.off;
    threshold->fail = settings->fail.text;
    threshold->fail_size = grounds->fail_off ? NAN : outcome->fail;
    threshold->warn_size = outcome->warn;
    if (grounds->fail_off && settings->source[SETTING_WARN].file)
        threshold->source = settings->source[SETTING_WARN];
    if (!work->precision.verdict_only)
        threshold->warn = warn_text(finding, work);
    if (outcome->method == METHOD_NONE)
        return;
    enum direction worse = settings->better == BETTER_HIGHER ? DOWN : UP;
    if (settings->better == BETTER_SAME && outcome->estimate < 0)
        worse = DOWN;
    grounds->noise = outcome->noise;
    grounds->log_spread = outcome->log_spread;
    grounds->p_worse = outcome->p_moved[worse];
    if (settings->better != BETTER_SAME)
        grounds->p_better = outcome->p_moved[direction_opposite(worse)];
}

static enum basis choose_basis(const struct work *work, const struct comparison *comparison)
{
    const struct sample *baseline = &comparison->baseline, *candidate = &comparison->candidate;
    bool constant = !(baseline->sd > 0) && !(candidate->sd > 0);
    if (!baseline->count || !candidate->count)
        return BASIS_TOO_FEW;
    if (task_is_judged_as_observed(work->task, &work->settings) ||
        (constant && work->settings.judge == JUDGE_DEFAULT &&
         work->task->bound->exactness == EXACT_WHEN_CONSTANT))
        return comparison->question.kind == STAT_SD && (baseline->count < 2 || candidate->count < 2)
                   ? BASIS_TOO_FEW
                   : BASIS_OBSERVED;
    return baseline->count < 2 || candidate->count < 2 ? BASIS_TOO_FEW : BASIS_PROOF;
}

static struct outcome compare(const struct work *work, const struct comparison *comparison,
                              enum basis basis)
{
    struct outcome outcome =
        basis == BASIS_PROOF ? choose_and_compare(comparison) : choose_and_observe(comparison);
    if (basis == BASIS_OBSERVED)
        outcome_explain(&outcome, work->settings.judge == JUDGE_OBSERVED ? "judged as observed"
                                                                         : "an exact count");
    if (basis == BASIS_TOO_FEW)
        outcome_explain(&outcome, "too few to test");
    if (basis == BASIS_PROOF && comparison->pairs && !comparison->averages_only &&
        (is_pinned_beyond_mean(comparison->question) || comparison->method == METHOD_KS))
        outcome_explain(&outcome, "pinned: of each id's mean, with the sides taken as independent");
    if (comparison->averages_only)
        outcome.question = work->settings.stat;
    return outcome;
}

void change_measure(struct work *work, const struct samples *samples)
{
    struct comparison comparison = change_comparison(work, samples);
    enum basis basis = choose_basis(work, &comparison);
    struct outcome outcome = compare(work, &comparison, basis);
    struct finding *finding = work_add_finding(work, KIND_CHANGE, SETTING_FAIL);
    struct check *check = &finding->check;
    finding->grounds.basis = basis;
    check->baseline = samples_describe(&comparison.baseline, samples, work, BASELINE);
    check->candidate = samples_describe(&comparison.candidate, samples, work, CANDIDATE);
    check->pairing = samples->pairing;
    change_show(finding, &outcome, work);
    if (samples->pairing.used && !work->precision.verdict_only)
        cases_list_worst(check, samples, work);
    if (basis == BASIS_PROOF && !(finding->grounds.fail_off && finding->grounds.warn_off))
        envelope_measure(work, samples, &comparison, &outcome);
    if (!isnan(work->settings.max_distance) && comparison.baseline.count &&
        comparison.candidate.count)
        limit_measure_distance(work, samples, &comparison);
}
