/* Applies --metric, and makes the checks that need the whole policy with its flags. */
#include <string.h>

#include "policy/keys_private.h"
#include "policy/policy.h"

static struct metric find_metric(const struct policy *policy, const struct multimap *index,
                                 const char *name)
{
    struct positions alike = name_index_find(index, name);
    for (size_t i = 0; i < alike.count; i++)
        if (strcmp(policy->metrics[alike.items[i]].name, name) == 0)
            return policy->metrics[alike.items[i]];
    for (size_t i = 0; i < alike.count; i++)
        if (name_same(policy->metrics[alike.items[i]].name, name))
            return policy->metrics[alike.items[i]];
    return metric_plain(name, (struct place){.file = "--metric"});
}

static void keep_chosen_metrics(struct policy *policy)
{
    struct metric *kept = arena_array(&policy->arena, policy->chosen.count, sizeof *kept);
    struct multimap index = {0};
    struct name_set seen = {0};
    size_t count = 0;
    for (size_t i = 0; i < policy->metric_count; i++)
        name_index_add(&index, policy->metrics[i].name, i);
    for (size_t i = 0; i < policy->chosen.count; i++)
        if (name_set_add(&seen, policy->chosen.items[i]))
            kept[count++] = find_metric(policy, &index, policy->chosen.items[i]);
    name_set_release(&seen);
    multimap_release(&index);
    policy->metrics = kept;
    policy->metric_count = count;
}

static bool some_slice_is_checked(const struct overrides *slices)
{
    for (size_t i = 0; i < slices->count; i++) {
        const struct settings *settings = &slices->items[i].settings;
        if (settings->source[SETTING_IGNORE].file && !settings->ignore)
            return true;
    }
    return false;
}

/* With no metric named, the loop runs once with NULL, for the metrics that the input will have. */
static bool check_metrics(const struct policy *policy, struct error *error)
{
    bool slices_apply = !policy->flags.ignore;
    bool checks_something =
        policy->rule_count || (slices_apply && some_slice_is_checked(&policy->slices));
    struct place ignored = {0};
    for (size_t i = 0; i == 0 || i < policy->metric_count; i++) {
        const struct metric *metric = policy->metric_count ? &policy->metrics[i] : NULL;
        struct settings settings = policy_resolve(policy, metric, BETTER_SAME, &(struct slice){0});
        if (!settings.ignore && !settings_check(&settings, error))
            return false;
        checks_something = checks_something || !settings.ignore ||
                           (metric && slices_apply && some_slice_is_checked(&metric->slices));
        ignored = settings.source[SETTING_IGNORE];
    }
    return checks_something ||
           error_at(error, ignored,
                    "every metric is ignored, so nothing would be checked; remove an "
                    "'ignore'");
}

/* A policy with rules and no metrics applies no threshold, so one that is written would mislead. */
static bool check_no_thresholds(const struct policy *policy, struct error *error)
{
    static const enum setting thresholds[] = {SETTING_FAIL, SETTING_WARN, SETTING_MIN, SETTING_MAX,
                                              SETTING_MAX_DISTANCE};
    static const char advice[] = "applies to metrics, but a policy with 'rules' and no 'metrics' "
                                 "checks only its rules; name the metrics, or remove it";
    struct settings settings = policy_resolve(policy, NULL, BETTER_SAME, &(struct slice){0});
    for (size_t i = 0; i < COUNT_OF(thresholds); i++)
        if (settings.source[thresholds[i]].file)
            return error_at(error, settings.source[thresholds[i]], "'%s' %s",
                            setting_name(thresholds[i]), advice);
    return !policy->slices.count ||
           error_at(error, policy->slices.items[0].place, "'slices' %s", advice);
}

bool policy_finish(struct policy *policy, struct error *error)
{
    if (!policy_add_score_flags(policy, error))
        return false;
    if (policy->chosen.count)
        keep_chosen_metrics(policy);
    struct place listed =
        policy->metrics_source.file ? policy->metrics_source : policy->rules_source;
    if (policy_discovers(policy) && listed.file)
        return error_at(error, listed,
                        "the policy names no metric and no rule, so it checks nothing; name one");
    if (!policy->metric_count && policy->rule_count)
        return check_no_thresholds(policy, error);
    return check_metrics(policy, error);
}
