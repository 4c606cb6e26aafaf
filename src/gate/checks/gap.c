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
#include "gate/plan/amounts.h"
#include "gate/samples/gap_groups.h"
#include "gate/verdict/explain.h"

enum {
    MOST_GROUPS = 1000, /* every pair is ranked */
    PAIRS_TESTED = 3,
    MOST_NAMED = 3,
    NAME_CHARACTERS = 60,
};

/* The half-width of a rough interval, in standard errors. */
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

struct group_pair {
    const struct gap_group *higher, *lower;
    double rank;
};

struct gap_search {
    struct work *work;
    bool observed;
    const struct gap_group **judged, **left_out;
    size_t judged_count, left_out_count;
    struct group_pair widest, proven;
    struct tolerance limit; /* relative or absolute, never both */
};

/* A test of a small group against a large one relies on the small group's sd, which is poorly
 * known. So a small group is judged only if it has over half as many values as the largest. */
static bool can_judge(const struct gap_search *search, const struct gap_group *group,
                      size_t largest)
{
    return !isnan(group->value) &&
           (search->observed ||
            (group->count > 1 &&
             (group->count >= search->work->settings.min_samples || 2 * group->count > largest)));
}

static void choose_groups(struct gap_search *search, const struct gap_groups *groups)
{
    size_t largest = 0;
    for (size_t i = 0; i < groups->count; i++)
        largest = groups->items[i].count > largest ? groups->items[i].count : largest;
    search->judged = memory_array(groups->count, sizeof(const struct gap_group *));
    search->left_out = memory_array(groups->count, sizeof(const struct gap_group *));
    for (const struct gap_group *own = groups->items; own < groups->items + groups->count; own++) {
        if (!can_judge(search, own, largest)) {
            search->left_out[search->left_out_count++] = own;
            continue;
        }
        search->judged[search->judged_count++] = own;
        if (!search->widest.lower || own->value < search->widest.lower->value)
            search->widest.lower = own;
        if (!search->widest.higher || own->value >= search->widest.higher->value)
            search->widest.higher = own;
    }
}

/* A percentage is of the higher group's value, as in the four-fifths rule. */
static struct tolerance choose_limit(const struct gap_search *search)
{
    const struct bound_metric *bound = search->work->task->bound;
    struct tolerance limit = amounts_tolerance(&bound->metric->gap.limit, bound);
    double top = search->judged_count > 1 ? search->widest.higher->value : 0;
    double size = fmax(limit.relative * fabs(top), limit.absolute);
    bool relative = top > 0 && limit.relative > 0 && !(limit.absolute >= size) &&
                    bound->sides[CANDIDATE].least >= 0;
    return relative ? (struct tolerance){limit.relative, NAN} : (struct tolerance){NAN, size};
}

static double scale_of(const struct gap_search *search, struct group_pair pair)
{
    return isnan(search->limit.relative) ? 1 : pair.higher->value;
}

static double gap_of(const struct gap_search *search, struct group_pair pair)
{
    if (nearly_equal(pair.higher->value, pair.lower->value))
        return 0;
    return (pair.higher->value - pair.lower->value) / scale_of(search, pair);
}

static double limit_size(const struct gap_search *search)
{
    return fmax(search->limit.relative, search->limit.absolute);
}

enum aim { AIM_PROOF, AIM_UPPER_BOUND };

static double rank_pair(const struct gap_search *search, struct group_pair pair, enum aim aim)
{
    double gap = gap_of(search, pair);
    double error = hypot(pair.higher->error, pair.lower->error) / scale_of(search, pair);
    if (aim == AIM_UPPER_BOUND)
        return gap + ROUGH_REACH * error;
    return error > 0 ? (gap - limit_size(search)) / error : gap;
}

static size_t pick_pairs(const struct gap_search *search, enum aim aim, struct group_pair *best)
{
    size_t count = 0, groups = search->judged_count;
    for (size_t i = 0; i < groups * groups; i++) {
        struct group_pair pair = {search->judged[i / groups], search->judged[i % groups], 0};
        double lead = pair.higher->value - pair.lower->value;
        if (lead < 0 || (lead == 0 && pair.higher <= pair.lower) || scale_of(search, pair) <= 0)
            continue;
        pair.rank = rank_pair(search, pair, aim);
        size_t at = count;
        for (; at && best[at - 1].rank < pair.rank; at--)
            best[at] = best[at - 1];
        best[at] = pair;
        count += count < PAIRS_TESTED;
    }
    return count;
}

static struct outcome test_pair(const struct gap_search *search, struct group_pair pair,
                                double pair_count)
{
    const struct work *work = search->work;
    struct comparison comparison = {
        .fail = search->limit, .warn = search->limit, .precision = work->precision};
    comparison.precision.alpha /= pair_count;
    comparison.precision.level /= pair_count;
    comparison.precision.verdict_only &=
        work->settings.unsure == ACTION_PASS &&
        search->widest.higher->count >= work->settings.min_samples &&
        search->widest.lower->count >= work->settings.min_samples;
    return gap_groups_compare(work, pair.higher, pair.lower, comparison);
}

static double upper_bound(const struct outcome *outcome)
{
    return outcome->relative ? -outcome->low : fmax(-outcome->low, outcome->high);
}

/* Each pair is tested with the higher group as the baseline, so a gap is a change DOWN. */
static void test_gap(struct outcome *gap, struct gap_search *search)
{
    double pair_count = (double)search->judged_count * (double)(search->judged_count - 1) / 2;
    double least_p = INFINITY;
    struct group_pair pairs[PAIRS_TESTED + 1];
    for (size_t i = 0, count = pick_pairs(search, AIM_PROOF, pairs); i < count; i++) {
        struct outcome own = test_pair(search, pairs[i], pair_count);
        gap->low = fmax(gap->low, isnan(own.high) ? NAN : fmax(-own.high, 0));
        gap->high = pair_count == 1 ? upper_bound(&own) : NAN;
        if (!(own.p_beyond[DOWN] < least_p))
            continue;
        least_p = own.p_beyond[DOWN];
        search->proven = pairs[i];
        gap->method = own.method;
        gap->least_count = own.least_count;
        gap->statistic[UP] = -own.statistic[DOWN];
    }
    gap->p_beyond[UP] = fmin(least_p * pair_count, 1);
    outcome_explain(gap, "two groups");
    if (pair_count == 1)
        return;
    outcome_explain(gap, "the widest of %.0f pairs of groups", pair_count);
    if (isnan(gap->low))
        return;
    gap->high = gap->estimate;
    for (size_t i = 0, count = pick_pairs(search, AIM_UPPER_BOUND, pairs); i < count; i++) {
        struct outcome own = test_pair(search, pairs[i], 1);
        gap->high = fmax(gap->high, upper_bound(&own));
    }
}

static void tell_group(struct buffer *text, const struct gap_group *group, const char *unit)
{
    buffer_add_string(text, "'");
    text_add_shortened(text, group->name, strlen(group->name), NAME_CHARACTERS);
    buffer_printf(text, "' (%s, n = %zu)",
                  isnan(group->value) ? "undefined" : quantity_value(group->value, unit).text,
                  group->count);
}

static void tell_pair(struct buffer *text, struct group_pair pair, const char *unit)
{
    tell_group(text, pair.higher, unit);
    buffer_add_string(text, " and ");
    tell_group(text, pair.lower, unit);
}

static const char *tell_gap(const struct gap_search *search, const struct check *check)
{
    struct group_pair widest = search->widest, proven = search->proven;
    struct buffer text = {0};
    buffer_printf(&text, "the gap by %s is %s, between ", search->work->task->bound->metric->gap.by,
                  check_size_text(check, check->change.estimate).text);
    tell_pair(&text, widest, check->stat.unit);
    if (check->test.p <= search->work->precision.alpha &&
        (proven.higher != widest.higher || proven.lower != widest.lower)) {
        buffer_add_string(&text, ", and is clearest between ");
        tell_pair(&text, proven, check->stat.unit);
    }
    return arena_take_buffer(&search->work->findings->arena, &text);
}

static struct finding *add_finding(const struct gap_search *search)
{
    const struct gap *gap = &search->work->task->bound->metric->gap;
    struct finding *finding = work_add_finding(search->work, &gap_check, SETTING_FAIL);
    struct threshold *threshold = &finding->check.threshold;
    finding->grounds.basis = BASIS_TOO_FEW;
    finding->check.stat.better = BETTER_LOWER;
    threshold->source = gap->place;
    threshold->fail = gap->limit.text;
    threshold->fail_size = threshold->max_value = limit_size(search);
    return finding;
}

static void add_gap(struct gap_search *search)
{
    const struct work *work = search->work;
    struct outcome outcome = outcome_blank();
    outcome.question = work->settings.stat;
    if (outcome.question.kind == STAT_AUTO)
        outcome.question.kind = work->task->bound->rate ? STAT_RATE : STAT_MEAN;
    outcome.relative = !isnan(search->limit.relative);
    outcome.estimate = gap_of(search, search->widest);
    outcome_explain(&outcome, "judged as observed");
    if (!search->observed)
        test_gap(&outcome, search);
    struct finding *finding = add_finding(search);
    struct side *side = &finding->check.candidate;
    size_t higher = search->widest.higher->count, lower = search->widest.lower->count;
    finding->grounds.basis = search->observed ? BASIS_OBSERVED : BASIS_PROOF;
    finding_show(finding, &outcome, &work->findings->arena);
    side->present = true;
    side->n = higher < lower ? higher : lower;
    side->rows = work->task->sides[CANDIDATE].values;
    side->missing = work->task->sides[CANDIDATE].missing;
    if (!work->precision.verdict_only)
        finding->grounds.opening = tell_gap(search, &finding->check);
}

static void add_left_out(const struct gap_search *search)
{
    const struct work *work = search->work;
    struct check *check = &add_finding(search)->check;
    size_t count = search->left_out_count;
    struct buffer text = {0};
    buffer_printf(&text, "the gap by %s %s", work->task->bound->metric->gap.by,
                  search->judged_count < 2 ? "needs two groups, and " : "");
    if (!count) {
        buffer_add_string(&text, "there is only ");
        tell_group(&text, search->judged[0], check->stat.unit);
    }
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        buffer_add_string(&text, i ? ", " : "leaves out ");
        tell_group(&text, search->left_out[i], check->stat.unit);
    }
    if (count > MOST_NAMED)
        buffer_printf(&text, " and %zu more", count - MOST_NAMED);
    if (count)
        buffer_printf(&text, ", as a group needs a value and an n of %zu",
                      search->observed ? 1 : (size_t)fmax((double)work->settings.min_samples, 2));
    buffer_add_string(&text, "; add rows, or set 'too_few: pass'");
    check->test.why = count ? "groups left out" : "one group";
    check->message = arena_take_buffer(&work->findings->arena, &text);
}

static void measure(struct work *work)
{
    if (!work->task->sides[CANDIDATE].values || !has_gap(work->task))
        return;
    struct gap_search search = {
        .work = work, .observed = task_is_judged_as_observed(work->task, &work->settings)};
    struct gap_groups groups = gap_groups_make(work, !search.observed);
    choose_groups(&search, &groups);
    search.limit = choose_limit(&search);
    if (search.judged_count > 1)
        add_gap(&search);
    if (search.left_out_count || search.judged_count == 1)
        add_left_out(&search);
    free(search.judged);
    free(search.left_out);
    gap_groups_release(&groups);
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
                      check_size_text(check, check->change.high).text);
    buffer_add_string(text, check->doubt.unsure ? ", and the limit is " : "; the limit is ");
    explain_tolerance(text, check);
    if (check->doubt.unsure)
        explain_remedy(explainer, finding);
    if (check->doubt.cause == DOUBT_TOO_FEW)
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
