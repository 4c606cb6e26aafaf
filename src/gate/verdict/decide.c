#include "gate/verdict/decide.h"

#include "gate/verdict/multiplicity.h"

/* An estimate within this share of a tolerance is on it, not beyond: 1.05 / 1 - 1 is above 0.05. */
static const double ON_THE_TOLERANCE = 1e-9;

/* What the correction over all checks has proven of one finding. */
struct proof {
    bool beyond, worse, better;
    double alpha;
};

static bool is_beyond(double worsening, double tolerance)
{
    return worsening > tolerance * (1 + ON_THE_TOLERANCE);
}

double decide_worsening(const struct check *check)
{
    double estimate = check->change.estimate;
    return check->stat.better == BETTER_SAME    ? fabs(estimate)
           : check->stat.better == BETTER_LOWER ? estimate
                                                : -estimate;
}

double decide_worst_case(const struct check *check)
{
    return fmax(direction_is_worse(UP, check->stat.better) ? check->change.high : NAN,
                direction_is_worse(DOWN, check->stat.better) ? -check->change.low : NAN);
}

size_t decide_count(const struct check *check)
{
    size_t count = check->candidate.n;
    return check->baseline.present && check->baseline.n < count ? check->baseline.n : count;
}

static void leave_unsure(struct finding *finding)
{
    const struct grounds *grounds = &finding->grounds;
    finding->check.status = STATUS_UNSURE;
    finding->check.doubt.unsure = true;
    if (grounds->basis == BASIS_TOO_FEW || decide_count(&finding->check) < grounds->min_samples)
        check_raise(&finding->check, SETTING_TOO_FEW, grounds->too_few);
    check_raise(&finding->check, SETTING_UNSURE, grounds->unsure);
}

static void decide_observed_change(struct finding *finding)
{
    struct check *check = &finding->check;
    double worsening = decide_worsening(check);
    if (is_beyond(worsening, check->threshold.fail_size))
        check->status = STATUS_FAIL;
    else if (!check->threshold.warn_off && is_beyond(worsening, check->threshold.warn_size))
        check->status = STATUS_WARN;
    else if (is_beyond(-worsening, check->threshold.warn_size))
        check->status = STATUS_IMPROVED;
}

/* A percentage of a zero baseline is a tolerance of zero. More zeros could never prove a change to
 * be within that, so all zeros on both sides pass. */
static bool stays_zero(const struct finding *finding)
{
    const struct check *check = &finding->check;
    return check->baseline.value == 0 && check->candidate.value == 0 && check->candidate.sd == 0 &&
           check_tolerance(check) == 0 && finding->grounds.unsure == ACTION_PASS;
}

static void decide_proven_change(struct finding *finding, struct proof proof)
{
    struct check *check = &finding->check;
    const struct grounds *grounds = &finding->grounds;
    double worsening = decide_worsening(check), alpha = proof.alpha;
    bool warns = !check->threshold.warn_off && is_beyond(worsening, check->threshold.warn_size);
    if (proof.beyond && !check->threshold.fail_off) {
        check->status = STATUS_FAIL;
        return;
    }
    check->doubt.spared = !proof.beyond && !check->threshold.fail_off && check->test.p <= alpha;
    if (warns && (proof.beyond || proof.worse)) {
        check->status = STATUS_WARN;
        if (grounds->unsure == ACTION_FAIL &&
            is_beyond(decide_worst_case(check), check->threshold.fail_size))
            leave_unsure(finding);
        return;
    }
    check->doubt.spared |= warns && 2 * grounds->p_worse <= alpha;
    if (is_beyond(decide_worst_case(check), check_tolerance(check)) && !stays_zero(finding))
        leave_unsure(finding);
    else if (proof.better && is_beyond(-worsening, check->threshold.warn_size))
        check->status = STATUS_IMPROVED;
}

static void decide_proven_limit(struct finding *finding, struct proof proof)
{
    struct check *check = &finding->check;
    if (proof.beyond) {
        check->status = STATUS_FAIL;
        return;
    }
    check->doubt.spared = check->test.p <= proof.alpha;
    if (threshold_is_broken(&check->threshold, check->change.low) ||
        threshold_is_broken(&check->threshold, check->change.high))
        leave_unsure(finding);
}

static void decide_finding(struct finding *finding, struct proof proof)
{
    struct check *check = &finding->check;
    bool is_change = check->kind->shows == SHOWS_CHANGE;
    enum basis basis = finding->grounds.basis;
    if (threshold_is_off(&check->threshold))
        return;
    if (basis == BASIS_TOO_FEW)
        leave_unsure(finding);
    else if (basis == BASIS_PROOF && is_change)
        decide_proven_change(finding, proof);
    else if (basis == BASIS_PROOF)
        decide_proven_limit(finding, proof);
    else if (basis == BASIS_OBSERVED && is_change)
        decide_observed_change(finding);
    else if (basis == BASIS_OBSERVED &&
             threshold_is_broken(&check->threshold, check->change.estimate))
        check->status = STATUS_FAIL;
}

/* Only the alarms that could be proven were kept, so this is Bonferroni's correction. */
static bool alarm_stands(struct finding *finding, const struct findings *findings, double alpha)
{
    struct check *check = &finding->check;
    check->test.p_adjusted =
        fmin(check->test.p * (double)findings->alarms_tried[finding->grounds.family], 1);
    return check->test.p_adjusted <= ALARM_SHARE * alpha;
}

/* Whether what follows a change says more than the check `before` it. A mean that is not proven
 * worse does so if it is past both the limit and all that the change's interval allows. */
static bool says_more(const struct finding *finding, const struct check *before)
{
    const struct check *check = &finding->check;
    bool before_is_open = before->status < STATUS_WARN || before->doubt.unsure;
    if (check->doubt.unsure)
        return before_is_open && check->stat.form == FORM_MEAN &&
               is_beyond(decide_worsening(check),
                         fmax(check_tolerance(check), decide_worst_case(before)));
    if (finding_is_second_look(finding) && check->status < STATUS_WARN)
        return false;
    return before_is_open || check->status > before->status;
}

/* Whether a slice's finding only repeats what a finding on all rows says is missing. `all_rows` has
 * the positions of those, by the address of the metric's name. */
static bool is_repeat(const struct finding *finding, const struct findings *findings,
                      const struct multimap *all_rows)
{
    const struct check *check = &finding->check;
    enum absence absence = finding->grounds.absence;
    if (absence == ABSENT_NOTHING || !check->subject.slice.count)
        return false;
    struct positions own = multimap_find(all_rows, &check->subject.metric, sizeof(const char *));
    for (size_t i = 0; i < own.count; i++) {
        const struct finding *whole = &findings->items[own.items[i]];
        enum absence wider = whole->grounds.absence;
        if (whole->check.status >= check->status && (wider == ABSENT_METRIC || wider == absence))
            return true;
    }
    return false;
}

static void drop_unproven_and_repeated(struct findings *findings, double alpha)
{
    struct multimap all_rows = {0};
    size_t kept = 0, leading = 0;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if ((finding->grounds.basis == BASIS_ALARM && !alarm_stands(finding, findings, alpha)) ||
            (finding->check.kind->follows_change &&
             !says_more(finding, &findings->items[kept - 1].check)) ||
            is_repeat(finding, findings, &all_rows))
            continue;
        if (leading == kept && !finding->check.subject.slice.count)
            multimap_add(&all_rows, &finding->check.subject.metric, sizeof(const char *),
                         leading++);
        findings->items[kept++] = *finding;
    }
    findings->count = kept;
    multimap_release(&all_rows);
}

size_t decide_findings(struct findings *findings, double alpha)
{
    struct adjusted_p p = adjust_findings(findings);
    size_t tests = 0;
    for (size_t i = 0; i < findings->count; i++) {
        tests += !isnan(p.beyond[i]) && !finding_is_second_look(&findings->items[i]);
        findings->items[i].check.test.p_adjusted = p.beyond[i];
        decide_finding(&findings->items[i],
                       (struct proof){p.beyond[i] <= alpha, p.worse[i] <= WARNING_SHARE * alpha,
                                      p.better[i] <= alpha, alpha});
    }
    adjusted_p_release(&p);
    drop_unproven_and_repeated(findings, alpha);
    return tests;
}
