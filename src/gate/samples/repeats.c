/* All of ten repeats pass less often than all of five, on the same code. So sides of unequal
 * repeats are compared by the unbiased estimate for the smaller number (Chen et al., 2021). */
#include "gate/samples/repeats.h"

#include "gate/plan/repeat_keys.h"

struct repeating repeats_plan(const struct work *work)
{
    const struct settings *settings = &work->settings;
    const struct bound_metric *bound = work->task->bound;
    if (!work->plan->grouping.paired || work->plan->grouping.pairs_runs)
        return (struct repeating){0};
    const char *obstacle = fixed_cases_obstacle(settings, bound, &work->plan->grouping);
    bool asked = settings->cases == CASES_FIXED, reducible = repeats_can_reduce(bound);
    return (struct repeating){
        .rule = reducible ? settings->repeats : REPEATS_MEAN,
        .rule_unused = !reducible && settings->repeats != REPEATS_MEAN,
        .fixed = asked && !obstacle,
        .could_be_fixed = !settings->source[SETTING_CASES].file && !obstacle,
        .obstacle = asked ? obstacle : NULL,
    };
}

struct repeats repeats_describe(const struct sample *values)
{
    struct repeats repeats = {(double)values->count, values->mean,
                              values->count > 1 ? values->sd : 0, INFINITY};
    for (size_t i = 1; i < values->count; i++)
        if (!nearly_equal(values->values[i - 1], values->values[i]))
            repeats.step = fmin(repeats.step, values->values[i] - values->values[i - 1]);
    return repeats;
}

double repeats_count_decisive(struct repeats repeats, enum repeats_rule rule)
{
    return round(repeats.count * (rule == REPEATS_ALL ? 1 - repeats.mean : repeats.mean));
}

double repeats_chance_of_none(double count, double decisive, double drawn)
{
    if (drawn + decisive > count)
        return 0;
    double chance = 1, larger = fmax(decisive, drawn);
    for (size_t i = 0; i < (size_t)fmin(decisive, drawn); i++)
        chance *= 1 - larger / (count - (double)i);
    return chance;
}

double repeats_reduce(struct repeats repeats, enum repeats_rule rule, size_t drawn)
{
    double none =
        repeats_chance_of_none(repeats.count, repeats_count_decisive(repeats, rule), (double)drawn);
    return rule == REPEATS_ALL ? none : 1 - none;
}
