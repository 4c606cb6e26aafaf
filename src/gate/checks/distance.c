/* `max_distance`: a limit on the Kolmogorov-Smirnov distance between the sides. */
#include "base/text/number.h"
#include "gate/checks/kinds.h"
#include "gate/checks/limit.h"
#include "gate/samples/build_samples.h"
#include "stats/tests/ks.h"
#include "stats/tests/one_sample.h"

static void measure(struct work *work)
{
    double max = work->settings.max_distance;
    if (isnan(max) || !task_is_compared(work->task))
        return;
    struct comparison comparison = samples_comparison(work);
    if (!comparison.baseline.count || !comparison.candidate.count)
        return;
    const struct sample *baseline = &work->samples->sides[BASELINE].rows;
    const struct sample *candidate = &work->samples->sides[CANDIDATE].rows;
    struct outcome outcome =
        one_sample_test_distance(&comparison, max, ks_distance(baseline, candidate));
    struct finding *finding = work_add_finding(work, &distance_check, SETTING_MAX_DISTANCE);
    struct check *check = &finding->check;
    check->baseline = samples_describe(baseline, work, BASELINE);
    check->candidate = samples_describe(candidate, work, CANDIDATE);
    check->baseline.n = comparison.baseline.count;
    check->candidate.n = comparison.candidate.count;
    limit_show(finding, &outcome, work);
    check->stat = (struct check_stat){.name = "distance", .better = check->stat.better};
    check->test.statistic = check->candidate.value = outcome.estimate;
    check->threshold.max = arena_string(&work->findings->arena, number_exact(max).text);
    check->threshold.max_value = max;
}

static bool may_test(const struct task *task, const struct settings *settings)
{
    return settings->judge == JUDGE_PROVEN && task_is_compared(task) &&
           !isnan(settings->max_distance);
}

const struct check_kind distance_check = {
    .name = "limit",
    .shows = SHOWS_VALUE,
    .gives_verdict = true,
    .may_test = may_test,
    .measure = measure,
    .explain = limit_explain,
};
