/* A score of one positive class takes every other prediction as negative. So a model that answers
 * "error", or "Spam" for "spam", is right on every negative row, and may seem to have improved.
 * Such stray predictions are judged as missing values are. */
#include "gate/checks/kinds.h"
#include "gate/samples/finding.h"
#include "stats/numeric/distributions.h"

static void add_finding(struct work *work, double p)
{
    const struct scoring *scoring = work->task->bound->scoring;
    const struct scoring_side *b = &scoring->sides[BASELINE], *c = &scoring->sides[CANDIDATE];
    struct arena *arena = &work->findings->arena;
    struct finding *finding = work_add_finding(work, &strays_check, SETTING_MISSING_VALUES);
    struct check *check = &finding->check;
    check_raise(check, SETTING_MISSING_VALUES, work->settings.missing_values);
    check->test.why = "stray predictions";
    check->cases.violations = c->stray_count;
    check_cite_row(check, table_place(scoring->tables[CANDIDATE], c->first_stray),
                   "the first of them", arena);
    check->message = arena_printf(
        arena,
        "'%s' is none of the labels in %zu of the candidate's %zu negative rows%s; the score "
        "counts such answers as right, so find why, or set 'missing_values: pass'",
        scoring->metric->score.prediction, c->stray_count, c->negative_count,
        b->negative_count ? arena_printf(arena, ", against %zu of %zu in the baseline",
                                         b->stray_count, b->negative_count)
                          : "");
    if (isnan(p))
        return;
    finding->grounds.basis = BASIS_ALARM;
    finding->grounds.family = ALARM_MISSING_VALUES;
    finding->grounds.p_beyond = p;
    check->test.method = METHOD_EXACT;
    check->test.p = 2 * p;
}

/* Among many classes, a test set may well lack one that the model knows. So there, it is not enough
 * that they are new in the candidate. */
static bool find_strays(struct work *work, double alpha)
{
    const struct scoring *scoring = work->task->bound->scoring;
    const struct scoring_side *b = &scoring->sides[BASELINE], *c = &scoring->sides[CANDIDATE];
    bool is_new = scoring->two_labels && !b->stray_count;
    if (!is_new && !b->negative_count)
        return false;
    work->findings->alarms_tried[ALARM_MISSING_VALUES] += !is_new;
    double p = is_new ? NAN
                      : hypergeometric_tail((struct counts){c->stray_count, c->negative_count,
                                                            b->stray_count, b->negative_count});
    if (p > ALARM_SHARE * alpha / 2)
        return false;
    add_finding(work, p);
    return true;
}

/* Metrics that share their predictions get one finding. */
static bool measure_plan(const struct plan *plan, struct findings *findings, struct error *error)
{
    (void)error;
    struct names told = {0};
    for (size_t i = 0; i < plan->metrics.count; i++) {
        const struct bound_metric *bound = &plan->metrics.items[i];
        const char *prediction = bound->metric->score.prediction;
        if (!bound->scoring || !bound->scoring->sides[CANDIDATE].stray_count ||
            (bound->metric->score.kind == SCORE_RECALL && !bound->scoring->macro) ||
            names_contain(&told, prediction))
            continue;
        struct work work = work_of_all_rows(plan, bound, findings);
        if (find_strays(&work, plan->policy->alpha))
            names_add(&told, prediction);
    }
    names_release(&told);
    return true;
}

const struct check_kind strays_check = {
    .name = "missing", .tells_absence = true, .measure_plan = measure_plan};
