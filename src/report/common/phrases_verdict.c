/* What must be read together with the verdict. */
#include "report/common/phrases.h"

#include "gate/verdict/decide.h"

/* Whether a check is left open, although its estimate is past its limit. */
static bool is_large_and_unproven(const struct check *check)
{
    if (!check->doubt.unsure && !(check->doubt.spared && check->status < STATUS_WARN))
        return false;
    if (check->kind->shows == SHOWS_VALUE)
        return threshold_is_broken(&check->threshold, check->change.estimate);
    if (check->kind->shows == SHOWS_SPREAD)
        return clearly_above(check->change.estimate, check->threshold.fail_size);
    return clearly_above(decide_worsening(check), check_tolerance(check));
}

/* As a share of what it is measured from, so that checks in different units can be ranked. */
static double relative_size(const struct check *check)
{
    const struct threshold *threshold = &check->threshold;
    double estimate = check->change.estimate;
    if (check->kind->shows == SHOWS_VALUE)
        return fmax((estimate - threshold->max_value) / fabs(threshold->max_value),
                    (threshold->min_value - estimate) / fabs(threshold->min_value));
    if (check->change.relative || isnan(check->baseline.value))
        return fabs(estimate);
    return fabs(estimate / check->baseline.value);
}

static const char *name_unproven(struct arena *arena, const struct result *result)
{
    const struct check *largest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        if (!is_large_and_unproven(check))
            continue;
        if (!count++ || relative_size(check) > relative_size(largest))
            largest = check;
    }
    if (!largest)
        return "";
    const char *label = phrase_label(arena, largest);
    const char *text =
        largest->kind->shows == SHOWS_VALUE
            ? arena_printf(arena, "%s at %s", label, phrase_field(arena, largest, FIELD_CANDIDATE))
            : arena_printf(arena, "%s %s", label, phrase_field(arena, largest, FIELD_CHANGE));
    if (count > 1)
        text = arena_printf(arena, "%s, and %zu more", text, count - 1);
    return arena_printf(arena, "past the limit but unproven: %s", text);
}

const char *phrase_one_sitting(struct arena *arena, const struct result *result)
{
    return result->confirm_with
               ? arena_printf(arena, "one sitting a side: confirm with %s", result->confirm_with)
               : "";
}

const char *phrase_summary(struct arena *arena, const struct result *result)
{
    const char *text =
        phrase_join(arena, phrase_status_counts(arena, result), "; ", name_unproven(arena, result));
    if (result->run && result->run->trees.identical)
        text = phrase_join(arena, text, "; ", "no tracked file differs between the sides");
    return phrase_join(arena, text, "; ", phrase_one_sitting(arena, result));
}
