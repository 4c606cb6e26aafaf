#include "gate/verdict/explain.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "base/text/text.h"
#include "gate/verdict/decide.h"

/* A larger number of samples is not worth working out. */
static const double MOST_ADVISED = 1e7;

/* A number is in reach if it is small, or at most this many times what there is. One that is large
 * is easier to read as such a multiple. */
enum { SMALL_COUNT = 200, MOST_TIMES = 20, LARGE_COUNT = 1000 };

/* As shares of an interval's reach, which is about two standard errors: how far the estimate may
 * flatter the truth, and how far the next estimate may stray from that. */
static const double PRESENT_LUCK = 0.65, FUTURE_LUCK = 0.5;

/* Where no number is certain to settle a check, luck is allowed this share of the room at most. */
static const double MOST_LUCK = 0.5;

void explain_move(struct buffer *text, const struct check *check)
{
    struct number_text size = check_size_text(check, check->change.estimate);
    struct number_text before = check_side_text(check, &check->baseline);
    if (strtod(size.text, NULL) == 0)
        buffer_printf(text, " is %s%s", before.text,
                      check->trend ? ", as before" : " on both sides");
    else
        buffer_printf(text, " %s %s, from %s to %s", check->change.estimate > 0 ? "rose" : "fell",
                      size.text, before.text, check_side_text(check, &check->candidate).text);
}

/* A share of a baseline that is zero or changes sign is shown in the metric's unit as well. */
void explain_tolerance(struct buffer *text, const struct check *check)
{
    const struct threshold *threshold = &check->threshold;
    bool off = isnan(threshold->fail_size);
    const char *written = off ? threshold->warn : threshold->fail;
    buffer_add_string(text, written);
    if (written[0] == '[' || (!check->change.relative && strchr(written, '%')))
        buffer_printf(text, " (here %s)", check_size_text(check, check_tolerance(check)).text);
}

static double round_up_to_two_digits(double count)
{
    double unit = pow(10, fmax(floor(log10(count)) - 1, 0));
    return ceil(count / unit) * unit;
}

/* How much further than an interval a test reaches, at the level that Holm asks for. */
static double strictness(const struct explainer *explainer)
{
    const struct precision *precision = &explainer->plan->precision;
    return gsl_cdf_ugaussian_Qinv(precision->level) / gsl_cdf_ugaussian_Qinv(precision->alpha / 2);
}

/* The factor by which an interval must narrow for `reaches` times its reach to fit, with luck to
 * spare, in the room between the estimate and a line. Luck may take up to `most_luck` of the room.
 */
static double narrowing_to_clear(double room, double reach, double reaches, double most_luck)
{
    room -= fmin(PRESENT_LUCK * reach, most_luck * room);
    return room > 0 ? reach * (reaches + FUTURE_LUCK) / room : INFINITY;
}

/* An interval narrows as 1 / sqrt(n). */
static size_t count_to_narrow(const struct check *check, double factor)
{
    double have = (double)decide_count(check), needed = have * factor * factor;
    if (!(needed <= MOST_ADVISED))
        return 0;
    return (size_t)round_up_to_two_digits(fmax(needed, have + 1));
}

/* A check is settled by a pass, a failure or a warning. One of those is certain once the interval
 * is too narrow to hold both zero and the limit, and to reach the limit from `warn`. */
static size_t change_count_to_settle(const struct finding *finding,
                                     const struct explainer *explainer)
{
    const struct check *check = &finding->check;
    double worsening = decide_worsening(check), limit = check_tolerance(check);
    bool rose = check->stat.better == BETTER_SAME ? check->change.estimate > 0
                                                  : check->stat.better == BETTER_LOWER;
    double above = decide_worst_case(check) - worsening, strict = strictness(explainer);
    double below = worsening - (rose ? check->change.low : -check->change.high);
    double warn = check->threshold.warn_size, certain = INFINITY, to_warn = INFINITY;
    if (!check->threshold.warn_off && finding->grounds.unsure != ACTION_FAIL) {
        certain = fmax((above + strict * below) / limit, above / (limit - warn));
        to_warn = fmax(narrowing_to_clear(worsening, below, strict, 1),
                       narrowing_to_clear(worsening - warn, below, 0, 1));
    }
    double most_luck = isfinite(certain) ? 1 : MOST_LUCK;
    double factor = fmin(fmin(certain, to_warn),
                         fmin(narrowing_to_clear(limit - worsening, above, 1, most_luck),
                              narrowing_to_clear(worsening - limit, below, strict, most_luck)));
    return count_to_narrow(check, factor);
}

static size_t limit_count_to_settle(const struct check *check, const struct explainer *explainer)
{
    const struct change *shown = &check->change;
    double above = check->threshold.max_value - shown->estimate;
    double below = shown->estimate - check->threshold.min_value, room = fmin(above, below);
    bool upwards = (room == above) == (room > 0);
    double reach = upwards ? shown->high - shown->estimate : shown->estimate - shown->low;
    return count_to_narrow(
        check,
        narrowing_to_clear(fabs(room), reach, room < 0 ? strictness(explainer) : 1, MOST_LUCK));
}

static const char *each_side(const struct check *check, const struct explainer *explainer)
{
    return check->baseline.present &&
                   (!check->cases.pairing.used || explainer->plan->grouping.crossed)
               ? " a side"
               : "";
}

void explain_too_few(struct explainer *explainer, struct finding *finding)
{
    struct check *check = &finding->check;
    size_t count = decide_count(check), wanted = finding->grounds.min_samples;
    const char *each = each_side(check, explainer);
    size_t start = explainer->text.length;
    check->doubt.samples_needed = wanted < 2 ? 2 : wanted;
    buffer_printf(
        &explainer->text, "%zu %s%s%s %s too few to tell: take at least %zu", count,
        explainer->unit_name, text_plural(count),
        check->baseline.present && check->baseline.n != check->candidate.n ? " on one side" : each,
        count == 1 ? "is" : "are", check->doubt.samples_needed);
    if (count == 1 && check->baseline.present &&
        explainer->plan->grouping.tables[CANDIDATE]->defaults.values_are_runs)
        buffer_add_string(&explainer->text,
                          " with 'stochgate run', judge against past runs with --history");
    if (count && finding->grounds.basis == BASIS_TOO_FEW)
        buffer_add_string(&explainer->text,
                          ", or set 'judge: observed' to go by the numbers alone");
    if (!count && !check->candidate.rows)
        buffer_add_string(&explainer->text, " beyond the warm-up");
    check->doubt.cause = DOUBT_TOO_FEW;
    check->doubt.advice = arena_string(explainer->arena, explainer->text.bytes + start);
}

static const char *name_enough(const struct explainer *explainer, const struct finding *finding)
{
    const struct check *check = &finding->check;
    size_t needed = check->doubt.samples_needed, have = decide_count(check);
    size_t cases = check->cases.pairing.matched;
    if (!needed || (needed > SMALL_COUNT && needed > MOST_TIMES * have))
        return NULL;
    if (cases && repeating_counts_repeats(finding->grounds.repeating))
        return arena_printf(explainer->arena, "about %zu repeats of each case",
                            (needed + cases - 1) / cases);
    if (needed > LARGE_COUNT)
        return arena_printf(explainer->arena, "about %zu times as many %ss",
                            (needed + have - 1) / have, explainer->unit_name);
    return arena_printf(explainer->arena, "about %zu %ss%s", needed, explainer->unit_name,
                        check->kind->shows == SHOWS_SPREAD ? " in the smaller group"
                                                           : each_side(check, explainer));
}

void explain_remedy(struct explainer *explainer, struct finding *finding)
{
    struct check *check = &finding->check;
    struct doubt *doubt = &check->doubt;
    if (decide_count(check) < finding->grounds.min_samples) {
        buffer_add_string(&explainer->text, "; ");
        explain_too_few(explainer, finding);
        return;
    }
    doubt->cause = DOUBT_NOISE;
    doubt->samples_needed = check->kind->shows == SHOWS_CHANGE
                                ? change_count_to_settle(finding, explainer)
                                : limit_count_to_settle(check, explainer);
    doubt->enough = name_enough(explainer, finding);
    doubt->advice = repeats_advice(finding);
    if (!doubt->enough && !doubt->advice)
        doubt->advice =
            arena_printf(explainer->arena, "four times as many %ss would halve the interval",
                         explainer->unit_name);
    if (doubt->enough)
        buffer_printf(&explainer->text, "; %s would settle it", doubt->enough);
    if (doubt->advice)
        buffer_printf(&explainer->text, "; %s", doubt->advice);
}

void explain_spared(struct explainer *explainer)
{
    if (explainer->test_count > 1)
        buffer_printf(&explainer->text, "could be chance among %zu tests", explainer->test_count);
    else
        buffer_add_string(&explainer->text, "could just be chance");
}

/* A cluster goes by its column's name where that is a plain noun. */
static const char *name_unit(const struct grouping *grouping)
{
    static const char *const nouns[] = {"fork", "run", "file", "seed", "round"};
    const struct names *columns = grouping->cluster_by;
    for (size_t i = 0; grouping->clustered && columns->count && i < COUNT_OF(nouns); i++)
        if (name_same(columns->items[columns->count - 1], nouns[i]))
            return nouns[i];
    return grouping_unit_name(grouping);
}

void explain_findings(struct findings *findings, const struct plan *plan, size_t test_count)
{
    struct explainer explainer = {
        .arena = &findings->arena, .plan = plan, .test_count = test_count};
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->check.message)
            continue;
        buffer_truncate(&explainer.text, 0);
        bool by_repeats = repeating_counts_repeats(finding->grounds.repeating) &&
                          finding->check.kind->shows != SHOWS_SPREAD;
        explainer.unit_name = by_repeats ? "repeat" : name_unit(&plan->grouping);
        finding->check.kind->explain(&explainer, finding);
        repeats_explain(&explainer.text, finding);
        finding->check.message = arena_string(&findings->arena, buffer_string(&explainer.text));
    }
    buffer_release(&explainer.text);
    for (size_t i = 0; i < plan->kinds.count; i++)
        if (plan->kinds.items[i]->advise)
            plan->kinds.items[i]->advise(plan, findings);
}
