/* `max_gap`: the largest difference between the groups of a column, in the candidate.
 *
 * The gap is beyond its limit if that of any pair of groups is, so each pair is tested at its share
 * of the level (Bonferroni), and the best lower bound holds for the largest gap whichever pair was
 * picked. It is within a bound only if every pair is, which needs no correction. Only the few
 * pairs that rough errors single out are tested; to skip one can never raise an alarm. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "gate/checks/kinds.h"
#include "gate/grouping/columns.h"
#include "gate/plan/amounts.h"
#include "gate/samples/gap_groups.h"
#include "gate/verdict/explain.h"

enum {
    MOST_GROUPS = 1000, /* every pair is ranked */
    PAIRS_TESTED = 3,
    MOST_NAMED = 3,
    NAME_CHARACTERS = 60,
};

/* Standard errors to the end of a rough interval. */
static const double ROUGH_REACH = 2;

/* Numbers the groups, and refuses a gap that could not be judged. */
static bool bind_groups(struct bound_metric *bound, const struct grouping *grouping,
                        struct error *error)
{
    const struct gap *gap = &bound->metric->gap;
    if (!gap->by)
        return true;
    const struct table *const candidate[SIDE_COUNT] = {NULL, grouping->tables[CANDIDATE]};
    const struct names by = {(const char *[]){gap->by}, 1};
    if (!columns_require_labels(candidate, &by, "max_gap", gap->place, error))
        return false;
    group_index_make(&bound->groups, candidate, &by);
    if (bound->groups.count > MOST_GROUPS)
        return error_at(error, gap->place,
                        "'%s' has %zu values, and the limit for a gap is %d; name a column with "
                        "fewer",
                        gap->by, bound->groups.count, MOST_GROUPS);
    if (gap->limit.off)
        return true;
    for (size_t i = 0; i < grouping->slicing_count; i++)
        if (grouping->slicings[i].gated && !names_contain(&grouping->slicings[i].columns, gap->by))
            return true;
    return error_at(error, gap->place,
                    "every slice has just one '%s', so no gap can be judged; set 'overall: true'",
                    gap->by);
}

/* A slice of the gap's own column has no gap. */
static bool has_gap(const struct task *task)
{
    const struct gap *gap = &task->bound->metric->gap;
    const struct names columns = {task->slice->columns, task->slice->count};
    return gap->by && !gap->limit.off && !names_contain(&columns, gap->by);
}

static bool may_test(const struct task *task, const struct settings *settings)
{
    return has_gap(task) && !task_is_judged_as_observed(task, settings);
}

struct duel {
    const struct gap_group *higher, *lower;
    double rank;
};

struct survey {
    struct work *work;
    bool observed;
    const struct gap_group **judged, **left_out;
    size_t judged_count, left_out_count;
    struct duel widest, proven;
    struct tolerance limit; /* in one form only */
};

/* A few values say little about their own noise, and a test against many takes them at their word.
 * Against as few, it does not. */
static bool can_judge(const struct survey *survey, const struct gap_group *cohort, size_t largest)
{
    return !isnan(cohort->value) &&
           (survey->observed ||
            (cohort->count > 1 &&
             (cohort->count >= survey->work->settings.min_samples || 2 * cohort->count > largest)));
}

static void sort_out(struct survey *survey, const struct gap_groups *cohorts)
{
    size_t largest = 0;
    for (size_t i = 0; i < cohorts->count; i++)
        largest = cohorts->items[i].count > largest ? cohorts->items[i].count : largest;
    survey->judged = memory_array(cohorts->count, sizeof(const struct gap_group *));
    survey->left_out = memory_array(cohorts->count, sizeof(const struct gap_group *));
    for (const struct gap_group *own = cohorts->items; own < cohorts->items + cohorts->count;
         own++) {
        if (!can_judge(survey, own, largest)) {
            survey->left_out[survey->left_out_count++] = own;
            continue;
        }
        survey->judged[survey->judged_count++] = own;
        if (!survey->widest.lower || own->value < survey->widest.lower->value)
            survey->widest.lower = own;
        if (!survey->widest.higher || own->value >= survey->widest.higher->value)
            survey->widest.higher = own;
    }
}

/* A percentage is of the higher group's value, as in the four-fifths rule. */
static struct tolerance choose_limit(const struct survey *survey)
{
    const struct bound_metric *bound = survey->work->task->bound;
    struct tolerance limit = amounts_tolerance(&bound->metric->gap.limit, bound);
    double top = survey->judged_count > 1 ? survey->widest.higher->value : 0;
    double size = fmax(limit.relative * fabs(top), limit.absolute);
    bool relative = top > 0 && limit.relative > 0 && !(limit.absolute >= size) &&
                    bound->sides[CANDIDATE].least >= 0;
    return relative ? (struct tolerance){limit.relative, NAN} : (struct tolerance){NAN, size};
}

static double scale_of(const struct survey *survey, struct duel duel)
{
    return isnan(survey->limit.relative) ? 1 : duel.higher->value;
}

static double gap_of(const struct survey *survey, struct duel duel)
{
    if (nearly_equal(duel.higher->value, duel.lower->value))
        return 0;
    return (duel.higher->value - duel.lower->value) / scale_of(survey, duel);
}

static double limit_size(const struct survey *survey)
{
    return fmax(survey->limit.relative, survey->limit.absolute);
}

enum aim { AIM_PROOF, AIM_UPPER_BOUND };

static double rank_duel(const struct survey *survey, struct duel duel, enum aim aim)
{
    double gap = gap_of(survey, duel);
    double error = hypot(duel.higher->error, duel.lower->error) / scale_of(survey, duel);
    if (aim == AIM_UPPER_BOUND)
        return gap + ROUGH_REACH * error;
    return error > 0 ? (gap - limit_size(survey)) / error : gap;
}

static size_t pick_duels(const struct survey *survey, enum aim aim, struct duel *best)
{
    size_t count = 0, groups = survey->judged_count;
    for (size_t i = 0; i < groups * groups; i++) {
        struct duel duel = {survey->judged[i / groups], survey->judged[i % groups], 0};
        double lead = duel.higher->value - duel.lower->value;
        if (lead < 0 || (lead == 0 && duel.higher <= duel.lower) || scale_of(survey, duel) <= 0)
            continue;
        duel.rank = rank_duel(survey, duel, aim);
        size_t at = count;
        for (; at && best[at - 1].rank < duel.rank; at--)
            best[at] = best[at - 1];
        best[at] = duel;
        count += count < PAIRS_TESTED;
    }
    return count;
}

static struct outcome test_duel(const struct survey *survey, struct duel duel, double pairs)
{
    const struct work *work = survey->work;
    struct comparison comparison = {
        .fail = survey->limit, .warn = survey->limit, .precision = work->precision};
    comparison.precision.alpha /= pairs;
    comparison.precision.level /= pairs;
    comparison.precision.verdict_only &=
        work->settings.unsure == ACTION_PASS &&
        survey->widest.higher->count >= work->settings.min_samples &&
        survey->widest.lower->count >= work->settings.min_samples;
    return gap_groups_compare(work, duel.higher, duel.lower, comparison);
}

static double upper_bound(const struct outcome *outcome)
{
    return outcome->relative ? -outcome->low : fmax(-outcome->low, outcome->high);
}

/* In a comparison's terms the gap is a fall, from the higher group to the lower. */
static void test_gap(struct outcome *gap, struct survey *survey)
{
    double pairs = (double)survey->judged_count * (double)(survey->judged_count - 1) / 2;
    double least_p = INFINITY;
    struct duel duels[PAIRS_TESTED + 1];
    for (size_t i = 0, count = pick_duels(survey, AIM_PROOF, duels); i < count; i++) {
        struct outcome own = test_duel(survey, duels[i], pairs);
        gap->low = fmax(gap->low, isnan(own.high) ? NAN : fmax(-own.high, 0));
        gap->high = pairs == 1 ? upper_bound(&own) : NAN;
        if (!(own.p_beyond[DOWN] < least_p))
            continue;
        least_p = own.p_beyond[DOWN];
        survey->proven = duels[i];
        gap->method = own.method;
        gap->least_count = own.least_count;
        gap->statistic[UP] = -own.statistic[DOWN];
    }
    gap->p_beyond[UP] = fmin(least_p * pairs, 1);
    outcome_explain(gap, "two groups");
    if (pairs == 1)
        return;
    outcome_explain(gap, "the widest of %.0f pairs of groups", pairs);
    if (isnan(gap->low))
        return;
    gap->high = gap->estimate;
    for (size_t i = 0, count = pick_duels(survey, AIM_UPPER_BOUND, duels); i < count; i++) {
        struct outcome own = test_duel(survey, duels[i], 1);
        gap->high = fmax(gap->high, upper_bound(&own));
    }
}

static void tell_cohort(struct buffer *text, const struct gap_group *cohort, const char *unit)
{
    buffer_add_string(text, "'");
    text_add_shortened(text, cohort->name, strlen(cohort->name), NAME_CHARACTERS);
    buffer_printf(text, "' (%s, n = %zu)",
                  isnan(cohort->value) ? "undefined" : quantity_value(cohort->value, unit).text,
                  cohort->count);
}

static void tell_duel(struct buffer *text, struct duel duel, const char *unit)
{
    tell_cohort(text, duel.higher, unit);
    buffer_add_string(text, " and ");
    tell_cohort(text, duel.lower, unit);
}

static const char *tell_gap(const struct survey *survey, const struct check *check)
{
    struct duel widest = survey->widest, proven = survey->proven;
    struct buffer text = {0};
    buffer_printf(
        &text, "the gap by %s is %s, between ", survey->work->task->bound->metric->gap.by,
        quantity_size(check->change.estimate, check->change.relative, check->stat.unit).text);
    tell_duel(&text, widest, check->stat.unit);
    if (check->test.p <= survey->work->precision.alpha &&
        (proven.higher != widest.higher || proven.lower != widest.lower)) {
        buffer_add_string(&text, ", and is clearest between ");
        tell_duel(&text, proven, check->stat.unit);
    }
    const char *told = arena_string(&survey->work->findings->arena, buffer_string(&text));
    buffer_release(&text);
    return told;
}

static struct finding *add_finding(const struct survey *survey)
{
    const struct gap *gap = &survey->work->task->bound->metric->gap;
    struct finding *finding = work_add_finding(survey->work, &gap_check, SETTING_FAIL);
    struct threshold *threshold = &finding->check.threshold;
    finding->grounds.basis = BASIS_TOO_FEW;
    finding->check.stat.better = BETTER_LOWER;
    threshold->source = gap->place;
    threshold->fail = gap->limit.text;
    threshold->fail_size = threshold->max_value = limit_size(survey);
    return finding;
}

static void add_gap(struct survey *survey)
{
    const struct work *work = survey->work;
    struct outcome outcome = outcome_blank();
    outcome.question = work->settings.stat;
    if (outcome.question.kind == STAT_AUTO)
        outcome.question.kind = work->task->bound->rate ? STAT_RATE : STAT_MEAN;
    outcome.relative = !isnan(survey->limit.relative);
    outcome.estimate = gap_of(survey, survey->widest);
    outcome_explain(&outcome, "judged as observed");
    if (!survey->observed)
        test_gap(&outcome, survey);
    struct finding *finding = add_finding(survey);
    struct side *side = &finding->check.candidate;
    size_t higher = survey->widest.higher->count, lower = survey->widest.lower->count;
    finding->grounds.basis = survey->observed ? BASIS_OBSERVED : BASIS_PROOF;
    finding_show(finding, &outcome, &work->findings->arena);
    side->present = true;
    side->n = higher < lower ? higher : lower;
    side->rows = work->task->sides[CANDIDATE].values;
    side->missing = work->task->sides[CANDIDATE].missing;
    if (!work->precision.verdict_only)
        finding->grounds.opening = tell_gap(survey, &finding->check);
}

static void add_left_out(const struct survey *survey)
{
    const struct work *work = survey->work;
    struct check *check = &add_finding(survey)->check;
    size_t count = survey->left_out_count;
    struct buffer text = {0};
    buffer_printf(&text, "the gap by %s %s", work->task->bound->metric->gap.by,
                  survey->judged_count < 2 ? "needs two groups, and " : "");
    if (!count) {
        buffer_add_string(&text, "there is only ");
        tell_cohort(&text, survey->judged[0], check->stat.unit);
    }
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        buffer_add_string(&text, i ? ", " : "leaves out ");
        tell_cohort(&text, survey->left_out[i], check->stat.unit);
    }
    if (count > MOST_NAMED)
        buffer_printf(&text, " and %zu more", count - MOST_NAMED);
    if (count)
        buffer_printf(&text, ", as a group needs a value and an n of %zu",
                      survey->observed ? 1 : (size_t)fmax((double)work->settings.min_samples, 2));
    buffer_add_string(&text, "; add rows, or set 'too_few: pass'");
    check->test.why = count ? "groups left out" : "one group";
    check->message = arena_string(&work->findings->arena, buffer_string(&text));
    buffer_release(&text);
}

static void measure(struct work *work)
{
    if (!work->task->sides[CANDIDATE].values || !has_gap(work->task))
        return;
    struct survey survey = {.work = work,
                            .observed = task_is_judged_as_observed(work->task, &work->settings)};
    struct gap_groups cohorts = gap_groups_make(work, !survey.observed);
    sort_out(&survey, &cohorts);
    survey.limit = choose_limit(&survey);
    if (survey.judged_count > 1)
        add_gap(&survey);
    if (survey.left_out_count || survey.judged_count == 1)
        add_left_out(&survey);
    free(survey.judged);
    free(survey.left_out);
    gap_groups_release(&cohorts);
}

static void explain(struct explainer *explainer, struct finding *finding)
{
    const struct check *check = &finding->check;
    struct buffer *text = &explainer->text;
    buffer_add_string(text, finding->grounds.opening);
    if (check->doubt.spared) {
        buffer_add_string(text, ", which ");
        explain_spared(explainer);
    }
    if (check->doubt.unsure)
        buffer_printf(text, "; a gap of up to %s is not ruled out",
                      explain_size(check, check->change.high).text);
    buffer_add_string(text, check->doubt.unsure ? ", and the limit is " : "; the limit is ");
    explain_tolerance(text, check);
    if (check->doubt.unsure)
        explain_remedy(explainer, finding);
    if (check->doubt.samples_needed)
        buffer_add_string(text, ", counted in the smaller group");
}

const struct check_kind gap_check = {
    .name = "gap",
    .tag = "gap",
    .shows = SHOWS_SPREAD,
    .gives_verdict = true,
    .bind = bind_groups,
    .may_test = may_test,
    .measure = measure,
    .explain = explain,
};
