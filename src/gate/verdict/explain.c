#include "gate/verdict/explain.h"

#include <gsl/gsl_cdf.h>

#include "base/memory/buffer.h"
#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/checks/limit.h"
#include "gate/verdict/decide.h"

/* Past this, a count of samples is no advice. */
static const double MOST_ADVISED = 1e7;

struct telling {
    struct buffer text;
    const struct plan *plan;
    size_t test_count;
    const char *unit_name;
};

static struct number_text size_of(const struct check *check, double change)
{
    return quantity_size(change, check->change.relative, check->unit);
}

static void tell_move(struct buffer *text, const struct check *check)
{
    double estimate = check->change.estimate;
    if (estimate == 0) {
        buffer_printf(text, "%s is %s on both sides", check->stat,
                      quantity_value(check->baseline.value, check->unit).text);
        return;
    }
    buffer_printf(text, "%s %s %s, from %s to %s", check->stat, estimate > 0 ? "rose" : "fell",
                  size_of(check, estimate).text,
                  quantity_value(check->baseline.value, check->unit).text,
                  quantity_value(check->candidate.value, check->unit).text);
}

/* A share of a baseline that is zero or changes sign is shown in the metric's unit as well. */
static void tell_tolerance(struct buffer *text, const struct check *check)
{
    const struct threshold *threshold = &check->threshold;
    bool off = isnan(threshold->fail_size);
    const char *written = off ? threshold->warn : threshold->fail;
    buffer_add_string(text, written);
    if (written[0] == '[' || (!check->change.relative && strchr(written, '%')))
        buffer_printf(text, " (here %s)", size_of(check, decide_tolerance(check)).text);
}

static double round_up_to_two_digits(double count)
{
    double unit = pow(10, fmax(floor(log10(count)) - 1, 0));
    return ceil(count / unit) * unit;
}

/* An interval narrows as 1 / sqrt(n). If the estimate holds, the check is settled once the interval
 * clears the limit: on the safe side, or on the other at the level that Holm asks for. */
static size_t count_to_settle(const struct check *check, const struct telling *telling, double room,
                              double reach)
{
    const struct precision *precision = &telling->plan->precision;
    if (room < 0)
        reach *=
            gsl_cdf_ugaussian_Qinv(precision->level) / gsl_cdf_ugaussian_Qinv(precision->alpha / 2);
    double have = (double)decide_count(check), needed = have * pow(reach / room, 2);
    if (!(needed <= MOST_ADVISED))
        return 0;
    return (size_t)round_up_to_two_digits(fmax(needed, have + 1));
}

static size_t change_count_to_settle(const struct check *check, const struct telling *telling)
{
    double worsening = decide_worsening(check), room = decide_tolerance(check) - worsening;
    bool rose =
        check->better == BETTER_SAME ? check->change.estimate > 0 : check->better == BETTER_LOWER;
    double best_case = rose ? check->change.low : -check->change.high;
    return count_to_settle(check, telling, room,
                           room > 0 ? decide_worst_case(check) - worsening : worsening - best_case);
}

static size_t limit_count_to_settle(const struct check *check, const struct telling *telling)
{
    const struct change *shown = &check->change;
    double above = check->threshold.max_value - shown->estimate;
    double below = shown->estimate - check->threshold.min_value, room = fmin(above, below);
    bool upwards = (room == above) == (room > 0);
    return count_to_settle(check, telling, room,
                           upwards ? shown->high - shown->estimate : shown->estimate - shown->low);
}

static const char *each_side(const struct check *check, const struct telling *telling)
{
    return check->baseline.present && (!check->pairing.used || telling->plan->grouping.crossed)
               ? " a side"
               : "";
}

static void tell_too_few(struct telling *telling, struct finding *finding)
{
    struct check *check = &finding->check;
    size_t count = decide_count(check), wanted = finding->grounds.min_samples;
    const char *each = each_side(check, telling);
    check->samples_needed = wanted < 2 ? 2 : wanted;
    buffer_printf(
        &telling->text, "%zu %s%s%s %s too few to tell: take at least %zu", count,
        telling->unit_name, text_plural(count),
        check->baseline.present && check->baseline.n != check->candidate.n ? " on one side" : each,
        count == 1 ? "is" : "are", check->samples_needed);
    if (count && finding->grounds.basis == BASIS_TOO_FEW)
        buffer_add_string(&telling->text, ", or set 'judge: observed' to go by the numbers alone");
    if (!count && !check->candidate.rows)
        buffer_add_string(&telling->text, " beyond the warm-up");
}

static void tell_remedy(struct telling *telling, struct finding *finding)
{
    struct check *check = &finding->check;
    buffer_add_string(&telling->text, "; ");
    if (decide_count(check) < finding->grounds.min_samples) {
        tell_too_few(telling, finding);
        return;
    }
    check->samples_needed = check->kind == KIND_CHANGE ? change_count_to_settle(check, telling)
                                                       : limit_count_to_settle(check, telling);
    if (check->samples_needed)
        buffer_printf(&telling->text, "about %zu %ss%s would settle it", check->samples_needed,
                      telling->unit_name, each_side(check, telling));
    else
        buffer_add_string(&telling->text, "more samples or a wider limit are needed to settle it");
}

static void tell_spared(struct telling *telling)
{
    if (telling->test_count > 1)
        buffer_printf(&telling->text, "could be chance among %zu checks", telling->test_count);
    else
        buffer_add_string(&telling->text, "could just be chance");
}

static void tell_unsure_change(struct telling *telling, struct finding *finding)
{
    const struct check *check = &finding->check;
    double worst = decide_worst_case(check);
    /* The true baseline may be lower, but a rise from 100% would read as nonsense. */
    if (check->better == BETTER_SAME && finding->grounds.task->bound->rate &&
        check->baseline.value == 1 && -check->change.low > check->threshold.fail_size)
        worst = check->change.low;
    const char *way =
        worst == check->change.high && check->better != BETTER_HIGHER ? "rise" : "fall";
    if (isinf(worst))
        buffer_printf(&telling->text, "; a %s of any size is not ruled out", way);
    else
        buffer_printf(&telling->text, "; a %s of up to %s is not ruled out", way,
                      size_of(check, worst).text);
    buffer_add_string(&telling->text, ", and the limit is ");
    tell_tolerance(&telling->text, check);
    tell_remedy(telling, finding);
}

static void tell_warning(struct telling *telling, const struct finding *finding)
{
    const struct check *check = &finding->check;
    buffer_printf(&telling->text, "; that is past the warning level of %s", check->threshold.warn);
    if (finding->grounds.fail_off)
        return;
    bool beyond = decide_worsening(check) > check->threshold.fail_size;
    buffer_printf(&telling->text, ", %s the limit of ",
                  !beyond         ? "but not past"
                  : check->spared ? "and past"
                                  : "but not proven past");
    tell_tolerance(&telling->text, check);
    if (beyond && check->spared) {
        buffer_add_string(&telling->text, ", though being that far ");
        tell_spared(telling);
    }
}

static void tell_change(struct telling *telling, struct finding *finding)
{
    const struct check *check = &finding->check;
    struct buffer *text = &telling->text;
    if (finding->grounds.opening)
        buffer_add_string(text, finding->grounds.opening);
    else if (!isnan(check->change.estimate))
        tell_move(text, check);
    if (finding->grounds.fail_off && finding->grounds.warn_off) {
        buffer_printf(text, "%sthe change is not gated", text->length ? "; " : "");
        return;
    }
    if (finding->grounds.basis == BASIS_TOO_FEW) {
        buffer_add_string(text, text->length ? "; " : "");
        tell_too_few(telling, finding);
        return;
    }
    if (check->spared && (check->unsure || check->status < STATUS_WARN)) {
        buffer_add_string(text, ", which ");
        tell_spared(telling);
    }
    if (check->unsure) {
        tell_unsure_change(telling, finding);
    } else if (check->status == STATUS_WARN) {
        tell_warning(telling, finding);
    } else if (check->status != STATUS_IMPROVED) {
        buffer_add_string(text, "; the limit is ");
        tell_tolerance(text, check);
    }
    if (check->status >= STATUS_WARN && !check->unsure && finding->grounds.direction_unknown)
        buffer_printf(text, "; if a %s is good, say --better %s",
                      check->change.estimate > 0 ? "rise" : "fall",
                      check->change.estimate > 0 ? "higher" : "lower");
}

static void tell_noise(struct buffer *text, const struct check *check)
{
    buffer_printf(text, "the interval is %s to %s",
                  quantity_value(check->change.low, check->unit).text,
                  quantity_value(check->change.high, check->unit).text);
}

static void tell_limit(struct telling *telling, struct finding *finding)
{
    const struct check *check = &finding->check;
    const struct threshold *threshold = &check->threshold;
    struct buffer *text = &telling->text;
    double value = check->change.estimate;
    bool by_min = !threshold->max || value - threshold->min_value < threshold->max_value - value;
    bool broken = limit_is_broken(threshold, value);
    if (!isnan(value))
        buffer_printf(text, "%s is %s, %s the %s of %s", check->stat,
                      quantity_value(value, check->unit).text,
                      !broken  ? "within"
                      : by_min ? "below"
                               : "above",
                      by_min ? "minimum" : "maximum", by_min ? threshold->min : threshold->max);
    if (finding->grounds.basis == BASIS_TOO_FEW) {
        buffer_add_string(text, text->length ? "; " : "");
        tell_too_few(telling, finding);
    } else if (finding->grounds.task->bound->success) {
        buffer_printf(text, "; to allow failed runs, give '%s' a 'min' in the policy",
                      check->metric);
    } else if (check->unsure) {
        buffer_add_string(text, check->spared ? ", which " : ", but ");
        if (check->spared)
            tell_spared(telling);
        else
            tell_noise(text, check);
        tell_remedy(telling, finding);
    } else if (broken && (by_min ? check->change.high >= threshold->min_value
                                 : check->change.low <= threshold->max_value)) {
        buffer_add_string(text, "; the breach is within noise, as ");
        tell_noise(text, check);
        buffer_add_string(text, ": 'judge: proven' would not fail it");
    }
}

static void tell_gap(struct telling *telling, struct finding *finding)
{
    const struct check *check = &finding->check;
    struct buffer *text = &telling->text;
    buffer_add_string(text, finding->grounds.opening);
    if (check->spared) {
        buffer_add_string(text, ", which ");
        tell_spared(telling);
    }
    if (check->unsure)
        buffer_printf(text, "; a gap of up to %s is not ruled out",
                      size_of(check, check->change.high).text);
    buffer_add_string(text, check->unsure ? ", and the limit is " : "; the limit is ");
    tell_tolerance(text, check);
    if (check->unsure)
        tell_remedy(telling, finding);
    if (check->samples_needed)
        buffer_add_string(text, ", counted in the smaller group");
}

void explain_findings(struct findings *findings, const struct plan *plan, size_t test_count)
{
    struct telling telling = {
        .plan = plan, .test_count = test_count, .unit_name = grouping_unit_name(&plan->grouping)};
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->check.message)
            continue;
        buffer_truncate(&telling.text, 0);
        if (finding->check.kind == KIND_CHANGE)
            tell_change(&telling, finding);
        else if (finding->check.kind == KIND_GAP)
            tell_gap(&telling, finding);
        else
            tell_limit(&telling, finding);
        finding->check.message = arena_string(&findings->arena, buffer_string(&telling.text));
    }
    buffer_release(&telling.text);
}
