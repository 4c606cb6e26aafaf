#include "calibrate/alarms/alarms.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/gate.h"
#include "stats/numeric/random.h"

/* Work is counted in values, not seconds, so that every machine gives the same answer. */
enum {
    MOST_SPLITS = 1000, /* a rate of 5% is then known to within 1.4 points */
    FEWEST_SPLITS = 20,
    WORK = 10000000,
    WORK_OF_A_CHECK = 200,
    /* A score's bootstrap draws a thousand weights for each distinct row or cluster, up to a limit.
     */
    WORK_OF_A_WEIGHT = 160,
    MOST_WEIGHTS = 2048,
};

struct split {
    enum status alarm;
    bool large;   /* some check that raised the alarm has CALIBRATE_SPLITTABLE values or more */
    char *reason; /* why a check that is no test, such as a limit, did not pass; or NULL */
};

struct splitting {
    const struct policy *policy;
    const struct halver *halver;
    uint64_t seed;
    struct split *splits;
    struct meter *meter;
};

static void note_check(struct split *split, const struct check *check)
{
    bool is_a_test = check->kind->shows == SHOWS_CHANGE ||
                     (check->kind->shows == SHOWS_NOTHING && !isnan(check->test.p));
    if (is_a_test && !check->doubt.unsure) {
        size_t n =
            check->cases.pairing.used ? check->candidate.n : check->baseline.n + check->candidate.n;
        split->alarm = check->status > split->alarm ? check->status : split->alarm;
        split->large |= n >= CALIBRATE_SPLITTABLE;
    } else if (!split->reason) {
        split->reason = memory_string(check->raised_by ? check->raised_by : check->kind->name);
    }
}

static void try_split(void *context, size_t index)
{
    const struct splitting *splitting = context;
    struct split *split = &splitting->splits[index];
    struct random random = random_stream(splitting->seed, index);
    struct table halves[SIDE_COUNT];
    halver_split(splitting->halver, random_next(&random), halves);
    struct gate_options options = {
        .seed = random_next(&random), .threads = 1, .verdict_only = true};
    struct result result = {0};
    struct error error;
    struct gate *gate = gate_open(splitting->policy, &error);
    if (!gate || !halves[BASELINE].row_count || !halves[CANDIDATE].row_count ||
        !gate_judge(gate, (struct gate_sides){&halves[BASELINE], &halves[CANDIDATE]}, &options,
                    &result, &error))
        split->reason = memory_string("no verdict");
    for (size_t i = 0; i < result.check_count && result.checks[i].status >= STATUS_WARN; i++)
        note_check(split, &result.checks[i]);
    result_release(&result);
    gate_close(gate);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        subset_release(&halves[side]);
    splitting->meter->done++;
}

static double work_of_task(const struct plan *plan, const struct task *task)
{
    const struct bound_metric *bound = task->bound;
    double values = task->sides[BASELINE].values, weights = 0;
    struct settings settings = bound_metric_settings(bound, plan->policy, task->slice);
    if (score_is_resampled(bound->metric->score.kind) &&
        !task_is_judged_as_observed(task, &settings))
        weights = plan->grouping.clustered ? (double)plan->grouping.clusters.count
                  : score_takes_numbers(bound->metric->score.kind)
                      ? values
                      : pow(bound->scoring->binary ? 2 : (double)bound->scoring->classes.count, 2);
    return WORK_OF_A_CHECK + values + WORK_OF_A_WEIGHT * fmin(fmin(weights, values), MOST_WEIGHTS);
}

static size_t affordable_splits(const struct plan *plan)
{
    double work = (double)plan->grouping.tables[BASELINE]->row_count;
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++)
        for (size_t i = 0; i < plan->tasks[slicing].count; i++)
            work += work_of_task(plan, &plan->tasks[slicing].items[i]);
    return (size_t)fmin(fmax(WORK / work, FEWEST_SPLITS), MOST_SPLITS);
}

void alarms_count(struct calibration *calibration, const struct plan *plan,
                  const struct halver *halver, size_t threads, struct meter *meter)
{
    struct false_alarms *counts = &calibration->false_alarms;
    counts->splits = affordable_splits(plan);
    counts->rows = plan->grouping.tables[BASELINE]->row_count;
    struct splitting splitting = {plan->policy, halver, calibration->seed,
                                  memory_zeroed(counts->splits, sizeof(struct split)), meter};
    meter_start(meter, "gating random halves", counts->splits);
    parallel_for(counts->splits, threads, try_split, &splitting);
    for (size_t i = 0; i < counts->splits; i++) {
        struct split *split = &splitting.splits[i];
        counts->alarms += split->alarm >= STATUS_WARN;
        counts->small += split->alarm >= STATUS_WARN && !split->large;
        counts->fails += split->alarm == STATUS_FAIL;
        counts->findings += split->reason != NULL;
        if (split->reason && !counts->reason)
            counts->reason = arena_string(&calibration->arena, split->reason);
        free(split->reason);
    }
    free(splitting.splits);
}
