/* What a message or a note adds about repeats, fixed cases and rare failures. */
#include "gate/verdict/explain.h"

static void tell_failures(struct buffer *text, const struct check *check)
{
    double before = 1 - check->baseline.value, after = 1 - check->candidate.value;
    buffer_add_string(text, "; failures rose");
    if (before > 0)
        buffer_printf(text, " %.*f-fold,", after / before < 10, after / before);
    buffer_printf(text, " from %s to %s, and a doubling warns until 'fail' or 'warn' is set",
                  quantity_value(before, UNIT_RATE).text, quantity_value(after, UNIT_RATE).text);
}

void repeats_explain(struct buffer *text, const struct finding *finding)
{
    const struct check *check = &finding->check;
    if (finding->grounds.rare_failures && check->status == STATUS_WARN && !check->doubt.unsure)
        tell_failures(text, check);
}

const char *repeats_advice(const struct finding *finding)
{
    if (!finding->grounds.repeating.could_be_fixed || finding->check.kind->shows == SHOWS_SPREAD)
        return NULL;
    return "to ask about these very cases, so that only their repeats are noise, set "
           "'cases: fixed'";
}

static void note_rule(struct result *result, const struct finding *finding)
{
    const struct repeating *repeating = &finding->grounds.repeating;
    const char *metric = finding->check.subject.metric;
    if (repeating->rule_unused)
        result_note(result, "%s is not a column of 0 and 1, so its repeats are averaged", metric);
    if (repeating->rule != REPEATS_MEAN)
        result_note(result, "the rate of %s counts the cases in which it is true in %s", metric,
                    repeating->rule == REPEATS_ALL ? "every repeat" : "at least one repeat");
    if (repeating->uneven)
        result_note(result, "some cases have more repeats on one side; that side counts the chance "
                            "for as many repeats as the other has");
}

void repeats_note(struct result *result, const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        const struct repeating *repeating = &finding->grounds.repeating;
        const char *metric = finding->check.subject.metric;
        if (finding->check.kind->shows == SHOWS_NOTHING)
            continue;
        note_rule(result, finding);
        if (repeating->obstacle)
            result_note(result, "'cases: fixed' does not apply to %s, as %s", metric,
                        repeating->obstacle);
        if (repeating->unrepeated)
            result_note(result,
                        "'cases' and 'repeats' need repeats on each side, which some checks of %s "
                        "lack, so those take the cases as a sample; repeat each case, or if its "
                        "result never varies, set 'judge: observed'",
                        metric);
    }
}
