/* The candidate against the baseline: whether a statistic moved by more than the tolerance. */
#include "gate/checks/kinds.h"
#include "gate/plan/amounts.h"
#include "gate/samples/batches.h"
#include "gate/samples/fixed_cases.h"
#include "gate/samples/rates.h"
#include "gate/samples/score_samples.h"
#include "gate/verdict/decide.h"
#include "gate/verdict/explain.h"
#include "stats/choose.h"

/* A spread that grew by less than this factor is not worth a sentence. */
static const double NOTABLE_SPREAD = 2;

static const struct check_kind mean_check, median_check;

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
                                            as_share || check->change.relative, check->stat.unit);
    return arena_string(&work->findings->arena, text.text);
}

static void set_threshold(struct finding *finding, const struct outcome *outcome,
                          const struct work *work)
{
    const struct settings *settings = &work->settings;
    struct threshold *threshold = &finding->check.threshold;
    threshold->fail_off = settings->fail.off;
    threshold->warn_off = settings->source[SETTING_WARN].file && settings->warn.off;
    threshold->fail = settings->fail.text;
    threshold->fail_size = threshold->fail_off ? NAN : outcome->fail;
    threshold->warn_size = outcome->warn;
    if (threshold->fail_off && settings->source[SETTING_WARN].file)
        threshold->source = settings->source[SETTING_WARN];
    if (!work->precision.verdict_only)
        threshold->warn = warn_text(finding, work);
}

static struct finding *add_change(struct work *work, const struct check_kind *kind,
                                  const struct outcome *outcome,
                                  const struct side sides[SIDE_COUNT])
{
    const struct settings *settings = &work->settings;
    struct finding *finding = work_add_finding(work, kind, SETTING_FAIL);
    finding->check.baseline = sides[BASELINE];
    finding->check.candidate = sides[CANDIDATE];
    finding->check.cases.pairing = work->samples->pairing;
    finding_show(finding, outcome, &work->findings->arena);
    set_threshold(finding, outcome, work);
    if (outcome->method == METHOD_NONE)
        return finding;
    struct grounds *grounds = &finding->grounds;
    enum direction worse = settings->better == BETTER_HIGHER ? DOWN : UP;
    if (settings->better == BETTER_SAME && outcome->estimate < 0)
        worse = DOWN;
    grounds->noise = outcome->noise;
    grounds->log_spread = outcome->log_spread;
    grounds->p_worse = outcome->p_moved[worse];
    if (settings->better != BETTER_SAME)
        grounds->p_better = outcome->p_moved[direction_opposite(worse)];
    return finding;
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
    bool lone = baseline->count < 2 || candidate->count < 2;
    return lone && !work->samples->repeating.fixed ? BASIS_TOO_FEW : BASIS_PROOF;
}

static struct outcome compare(const struct work *work, const struct comparison *comparison,
                              enum basis basis)
{
    if (basis == BASIS_PROOF && work->samples->repeating.fixed)
        return fixed_cases_compare(work, comparison);
    struct outcome outcome = basis != BASIS_PROOF   ? choose_and_observe(comparison)
                             : work->batching.count ? batches_compare(work, *comparison)
                                                    : choose_and_compare(comparison);
    if (basis == BASIS_OBSERVED)
        outcome_explain(&outcome, work->settings.judge == JUDGE_OBSERVED ? "judged as observed"
                                                                         : "an exact count");
    if (basis == BASIS_TOO_FEW)
        outcome_explain(&outcome, "too few to test");
    if (basis == BASIS_PROOF && comparison->pairs && !comparison->averages_only &&
        (is_pinned_beyond_mean(comparison->question) || comparison->method == METHOD_KS))
        outcome_explain(&outcome, "pinned: of each id's mean, with the sides taken as independent");
    if (!outcome.least_count)
        outcome.least_count = rate_count_needed(comparison, &outcome);
    if (comparison->averages_only)
        outcome.question = work->settings.stat;
    return outcome;
}

/* Whether the sd grew by more than the values did, notably and beyond chance. */
static bool spread_grew(const struct work *work, struct comparison comparison)
{
    const struct outcome *change = &work->change;
    double scale = change->relative ? fmax(1 + change->estimate, 1) : 1;
    if (work->precision.verdict_only || work->batching.count || comparison.rate ||
        change->question.kind == STAT_SD ||
        !(comparison.candidate.sd > NOTABLE_SPREAD * scale * comparison.baseline.sd))
        return false;
    comparison.question = comparison.shown = (struct question){.kind = STAT_SD};
    comparison.method = METHOD_AUTO;
    comparison.better = BETTER_LOWER;
    comparison.fail = comparison.warn = (struct tolerance){scale - 1, NAN};
    comparison.precision.verdict_only = comparison.precision.failures_only = true;
    return choose_and_compare(&comparison).p_beyond[UP] <= comparison.precision.level;
}

/* 2 if the estimate is worse than `fail` allows, 1 if only than `warn`, else 0. */
static int tolerances_passed(const struct outcome *outcome, enum better better)
{
    enum direction direction = outcome->estimate > 0 ? UP : DOWN;
    double size = direction_is_worse(direction, better) ? fabs(outcome->estimate) : 0;
    return (size > outcome->warn) + (size > outcome->fail);
}

/* A few values can take the mean far while the median stays, and one can hold it back while all the
 * others move. So where tails are heavy, the statistic that is not shown has a check of its own if
 * it passed a tolerance that the one shown did not. */
static void look_again(struct work *work, struct comparison comparison,
                       const struct side sides[SIDE_COUNT])
{
    bool at_mean = comparison.shown.kind == STAT_QUANTILE;
    if (work->settings.stat.kind != STAT_AUTO || comparison.method != METHOD_AUTO ||
        (!at_mean && work->change.method != METHOD_KS))
        return;
    struct comparison other = comparison;
    other.question = comparison.shown =
        at_mean ? (struct question){.kind = STAT_MEAN} : (struct question){STAT_QUANTILE, 0.5};
    struct outcome outcome = choose_and_observe(&other);
    if (tolerances_passed(&outcome, other.better) <= tolerances_passed(&work->change, other.better))
        return;
    outcome = compare(work, &comparison, BASIS_PROOF);
    outcome.log_spread = 0;
    struct finding *finding =
        add_change(work, at_mean ? &mean_check : &median_check, &outcome, sides);
    finding->grounds.basis = BASIS_PROOF;
    finding->grounds.spread_grew = !at_mean && finding[-1].grounds.spread_grew;
}

static void measure_values(struct work *work)
{
    struct comparison comparison = samples_comparison(work);
    enum basis basis = choose_basis(work, &comparison);
    const struct side sides[] = {samples_describe(&comparison.baseline, work, BASELINE),
                                 samples_describe(&comparison.candidate, work, CANDIDATE)};
    if (basis == BASIS_PROOF) {
        comparison.shown = choose_statistic(&comparison);
        work->batching = batches_choose(work);
    }
    work->change = compare(work, &comparison, basis);
    struct finding *finding = add_change(work, &change_check, &work->change, sides);
    finding->grounds.basis = basis;
    finding->grounds.batching = work->batching;
    finding->grounds.rare_failures = rate_has_rare_failures(&work->settings, &comparison);
    cases_list_worst(&finding->check, work);
    work->change_is_tested = basis == BASIS_PROOF && !threshold_is_off(&finding->check.threshold) &&
                             !work->task->bound->sides[CANDIDATE].column->only_mean;
    if (!work->change_is_tested)
        return;
    finding->grounds.spread_grew = spread_grew(work, comparison);
    look_again(work, comparison, sides);
}

static void measure_score(struct work *work)
{
    enum score_kind kind = work->task->bound->metric->score.kind;
    bool observed = task_is_judged_as_observed(work->task, &work->settings);
    struct score_samples both = score_samples_build(work, SCOPE_BOTH, !observed);
    struct outcome outcome = compare_scores(work, &both.drawing);
    struct finding *finding = add_change(work, &change_check, &outcome, both.sides);
    finding->grounds.basis = outcome.method != METHOD_NONE          ? BASIS_PROOF
                             : observed && !isnan(outcome.estimate) ? BASIS_OBSERVED
                                                                    : BASIS_TOO_FEW;
    bool defined = !explain_undefined_score(finding, work);
    if (defined && kind == SCORE_CATEGORIES)
        explain_mix_shift(finding, work, both.drawing.most_changed);
    else if (defined && !score_is_of_ranks(kind) && kind != SCORE_ECE)
        cases_list_worst(&finding->check, work);
    drawing_release(&both.drawing);
}

static void measure(struct work *work)
{
    if (task_is_compared(work->task))
        (work_is_resampled(work) ? measure_score : measure_values)(work);
}

static bool may_test(const struct task *task, const struct settings *settings)
{
    return task_is_compared(task) && !task_is_judged_as_observed(task, settings);
}

static void tell_unsure_change(struct explainer *explainer, struct finding *finding)
{
    const struct check *check = &finding->check;
    double worst = decide_worst_case(check);
    /* The true baseline may be lower, but a rise from 100% would read as nonsense. */
    if (check->stat.better == BETTER_SAME && finding->grounds.task->bound->rate &&
        check->baseline.value == 1 && -check->change.low > check->threshold.fail_size)
        worst = check->change.low;
    const char *way =
        worst == check->change.high && check->stat.better != BETTER_HIGHER ? "rise" : "fall";
    if (isinf(worst))
        buffer_printf(&explainer->text, "; a %s of any size is not ruled out", way);
    else
        buffer_printf(&explainer->text, "; a %s of up to %s is not ruled out", way,
                      check_size_text(check, worst).text);
    buffer_add_string(&explainer->text, ", and the limit is ");
    explain_tolerance(&explainer->text, check);
    explain_remedy(explainer, finding);
}

static void tell_warning(struct explainer *explainer, const struct finding *finding)
{
    const struct check *check = &finding->check;
    buffer_printf(&explainer->text, "; that is past the warning level of %s",
                  check->threshold.warn);
    if (check->threshold.fail_off)
        return;
    bool beyond = decide_worsening(check) > check->threshold.fail_size;
    buffer_printf(&explainer->text, ", %s the limit of ",
                  !beyond               ? "but not past"
                  : check->doubt.spared ? "and past"
                                        : "but not proven past");
    explain_tolerance(&explainer->text, check);
    if (beyond && check->doubt.spared) {
        buffer_add_string(&explainer->text, ", though being that far ");
        explain_spared(explainer);
    }
}

/* What the statistic shown does not tell. */
static void tell_shape(struct buffer *text, const struct finding *finding)
{
    const struct check *check = &finding->check;
    if (check->kind == &mean_check)
        buffer_add_string(text, "; the median moved less, so it is the tail that grew");
    if (check->kind == &median_check)
        buffer_add_string(text, "; the mean moved less");
    if (check->test.method == METHOD_KS && isnan(check->change.low))
        buffer_add_string(text, "; KS finds that another part of the values got worse");
    if (finding->grounds.spread_grew)
        buffer_printf(text, "; the spread grew, from an sd of %s to %s",
                      quantity_value(check->baseline.sd, check->stat.unit).text,
                      quantity_value(check->candidate.sd, check->stat.unit).text);
}

static void explain(struct explainer *explainer, struct finding *finding)
{
    const struct check *check = &finding->check;
    struct buffer *text = &explainer->text;
    if (finding->grounds.opening) {
        buffer_add_string(text, finding->grounds.opening);
    } else if (!isnan(check->change.estimate)) {
        buffer_add_string(text, check->stat.name);
        explain_move(text, check);
    }
    if (threshold_is_off(&check->threshold)) {
        buffer_printf(text, "%sthe change is not gated", text->length ? "; " : "");
        return;
    }
    if (finding->grounds.basis == BASIS_TOO_FEW) {
        buffer_add_string(text, text->length ? "; " : "");
        explain_too_few(explainer, finding);
        return;
    }
    if (check->doubt.spared && (check->doubt.unsure || check->status < STATUS_WARN)) {
        buffer_add_string(text, ", which ");
        explain_spared(explainer);
    }
    if (check->doubt.unsure) {
        tell_unsure_change(explainer, finding);
    } else if (check->status == STATUS_WARN) {
        tell_warning(explainer, finding);
    } else if (check->status != STATUS_IMPROVED) {
        buffer_add_string(text, "; the limit is ");
        explain_tolerance(text, check);
    }
    tell_shape(text, finding);
    if (check->status >= STATUS_WARN && !check->doubt.unsure && finding->grounds.direction_unknown)
        buffer_printf(text, "; if a %s is good, say --better %s",
                      check->change.estimate > 0 ? "rise" : "fall",
                      check->change.estimate > 0 ? "higher" : "lower");
}

const struct check_kind change_check = {
    .name = "change",
    .shows = SHOWS_CHANGE,
    .gives_verdict = true,
    .may_test = may_test,
    .measure = measure,
    .explain = explain,
};

static const struct check_kind mean_check = {
    .name = "change",
    .tag = "mean",
    .shows = SHOWS_CHANGE,
    .follows_change = true,
    .explain = explain,
};

static const struct check_kind median_check = {
    .name = "change",
    .tag = "median",
    .shows = SHOWS_CHANGE,
    .follows_change = true,
    .explain = explain,
};
