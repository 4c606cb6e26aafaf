/* Whether the worst values grew, whatever the centre did.
 *
 * Independent values are counted in the far tail. A cluster's mean would hide its tail, and its
 * rows cannot be counted as independent, so clusters, and batches of neighbours, are compared by an
 * outer quantile of each. */
#include "stats/tests/envelope.h"
#include "base/text/quantity.h"
#include "gate/checks/kinds.h"
#include "gate/samples/batches.h"
#include "gate/samples/build_samples.h"
#include "stats/choose.h"

/* The rows that the average cluster needs for its outer tenth, or hundredth, to hold a value. */
enum { TENTH_ROWS = 10, HUNDREDTH_ROWS = 100 };

/* Counts the test, and adds an alarm if p is small enough to survive the correction; else NULL. */
static struct check *add_alarm(struct work *work, const struct outcome *shown, double p)
{
    work->findings->alarms_tried[ALARM_TAIL]++;
    if (p > ALARM_SHARE * work->precision.alpha / 2)
        return NULL;
    const struct check change = work->findings->items[work->findings->count - 1].check;
    struct finding *finding = work_add_finding(work, &envelope_check, SETTING_FAIL);
    finding->check.baseline = change.baseline;
    finding->check.candidate = change.candidate;
    finding_show(finding, shown, &work->findings->arena);
    check_raise(&finding->check, SETTING_ENVELOPE, work->settings.envelope);
    finding->grounds.basis = BASIS_ALARM;
    finding->grounds.family = ALARM_TAIL;
    finding->grounds.p_beyond = p;
    finding->check.test.p = 2 * p;
    finding->check.threshold.fail = work->settings.fail.text;
    finding->check.threshold.fail_off = work->settings.fail.off;
    finding->check.threshold.fail_size = shown->fail;
    return &finding->check;
}

static void tell(struct check *check, enum direction direction, const char *evidence,
                 struct arena *arena)
{
    check->message = arena_printf(
        arena, "the %s tail grew: %s; to gate the tail itself, add a metric with 'stat: %s'",
        direction == UP ? "upper" : "lower", evidence, check->stat.name);
}

/* What is shown is the quantile in the middle of the tail. */
static struct outcome show_tail(const struct envelope *envelope,
                                const struct comparison *comparison)
{
    double half = envelope->share / 2;
    struct comparison tail = *comparison;
    tail.question = (struct question){STAT_QUANTILE, envelope->direction == UP ? 1 - half : half};
    struct outcome shown = choose_and_observe(&tail);
    outcome_explain(&shown, "a count of the most extreme %g%% of both sides",
                    100 * envelope->share);
    return shown;
}

static void count_extremes(struct work *work, const struct comparison *comparison)
{
    double level = work->precision.level / WARNING_SHARE * ALARM_SHARE;
    struct envelope envelope = envelope_test(comparison, &work->change, level);
    if (isnan(envelope.p))
        return;
    struct outcome shown = show_tail(&envelope, comparison);
    struct check *check = add_alarm(work, &shown, envelope.p);
    if (!check)
        return;
    struct arena *arena = &work->findings->arena;
    double m = (double)comparison->baseline.count, n = (double)comparison->candidate.count;
    check->test.method = METHOD_EXACT;
    tell(check, envelope.direction,
         arena_printf(
             arena,
             "the candidate has %zu of the %zu %s %ss, where about %.0f would be within the limit",
             envelope.candidate, envelope.count, envelope.direction == UP ? "highest" : "lowest",
             work->plan->grouping.clustered ? "cluster" : "value",
             (double)envelope.count * n / (m + n)),
         arena);
}

static struct outcome compare_clusters_by_stat(struct work work)
{
    struct samples samples;
    samples_build(&samples, &work, false);
    work.samples = &samples;
    struct comparison comparison = samples_comparison(&work);
    struct outcome outcome = choose_and_compare(&comparison);
    samples_release(&samples);
    outcome.question = work.settings.stat;
    return outcome;
}

static struct outcome compare_cluster_tails(const struct work *work, double share,
                                            enum direction direction)
{
    struct work outer = *work;
    outer.settings.stat = (struct question){STAT_QUANTILE, direction == UP ? 1 - share : share};
    outer.settings.test = METHOD_AUTO;
    outer.settings.better = direction == UP ? BETTER_LOWER : BETTER_HIGHER;
    outer.precision.level *= ALARM_SHARE / WARNING_SHARE;
    struct comparison comparison = samples_comparison(&outer);
    comparison.shown = outer.settings.stat;
    struct outcome outcome = work->batching.count ? batches_compare(&outer, comparison)
                                                  : compare_clusters_by_stat(outer);
    outcome_explain(&outcome, "an outer quantile of each %s",
                    work->batching.count ? "batch" : "cluster");
    return outcome;
}

static void compare_clusters(struct work *work, double share)
{
    struct outcome worst = outcome_blank();
    enum direction way = UP;
    for (enum direction direction = DOWN; direction <= UP; direction++) {
        if (!direction_is_worse(direction, work->settings.better))
            continue;
        struct outcome outcome = compare_cluster_tails(work, share, direction);
        if (outcome.p_beyond[direction] < worst.p_beyond[way]) {
            worst = outcome;
            way = direction;
        }
    }
    struct check *check = add_alarm(work, &worst, worst.p_beyond[way]);
    struct arena *arena = &work->findings->arena;
    if (check)
        tell(check, way,
             arena_printf(arena, "the %s %s %s %s",
                          work->batching.count ? "values'" : "clusters' own", check->stat.name,
                          way == UP ? "rose" : "fell",
                          quantity_size(worst.estimate, worst.relative, check->stat.unit).text),
             arena);
}

/* The smallest round share of a batch that holds a value. A rarer tail than that goes unseen. */
static double outermost_share(size_t rows)
{
    static const double shares[] = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1};
    size_t i = 0;
    while (i + 1 < COUNT_OF(shares) && shares[i] * (double)rows < 1)
        i++;
    return shares[i];
}

static void measure(struct work *work)
{
    if (!work->change_is_tested || work->task->bound->rate || work->settings.stat.kind == STAT_SD)
        return;
    struct comparison comparison = samples_comparison(work);
    if (!comparison.baseline.values || !comparison.candidate.values)
        return;
    const struct side_samples *own = &work->samples->sides[CANDIDATE];
    size_t batches = work->batching.count;
    size_t m = comparison.baseline.count, n = comparison.candidate.count;
    size_t rows_each = batches ? (m < n ? m : n) / batches : own->rows.count / own->units.count;
    if (batches && rows_each >= TENTH_ROWS)
        compare_clusters(work, outermost_share(rows_each));
    else if (work->plan->grouping.clustered && rows_each >= TENTH_ROWS)
        compare_clusters(work, rows_each >= HUNDREDTH_ROWS ? 0.01 : 0.1);
    else if (!batches)
        count_extremes(work, &comparison);
}

const struct check_kind envelope_check = {
    .name = "envelope",
    .tag = "tail",
    .shows = SHOWS_CHANGE,
    .follows_change = true,
    .measure = measure,
};
