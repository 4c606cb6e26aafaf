/* For each check of a plan, the values from which simulated samples are drawn. */
#include "calibrate/power/power.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "gate/plan/amounts.h"
#include "gate/samples/excused_rows.h"
#include "stats/choose.h"

/* For a test that is run only to learn which it is. */
static const double ANY_LEVEL = 0.01;

static void copy_samples(struct population *population, const struct samples *samples,
                         struct arena *arena)
{
    const struct sample *tested = &samples->sides[BASELINE].tested;
    population->n = tested->count;
    population->size = population->n < LARGEST_POPULATION ? population->n : LARGEST_POPULATION;
    population->values = arena_array(arena, population->size, sizeof *population->values);
    population->pairs =
        samples->pairs ? arena_array(arena, population->size, sizeof *population->pairs) : NULL;
    double squares = 0;
    for (size_t i = 0; i < population->size; i++) {
        size_t at = (2 * i + 1) * population->n / (2 * population->size);
        population->values[i] = tested->values[at];
        if (population->pairs) {
            population->pairs[i] = samples->pairs[at];
            squares += pow(population->pairs[i].candidate - population->pairs[i].baseline, 2);
        }
    }
    population->mean = population->pairs
                           ? (tested->mean + samples->sides[CANDIDATE].tested.mean) / 2
                           : tested->mean;
    population->sd = tested->sd;
    population->noise =
        population->pairs ? sqrt(squares / (double)population->size) : M_SQRT2 * tested->sd;
    population->binary = population->bound->rate && sample_is_binary(tested) &&
                         sample_is_binary(&samples->sides[CANDIDATE].tested);
}

/* The simulation has no clusters, so it asks for the mean where each value is already a cluster's
 * quantile, sd or rate, as the gate does. */
static void settle_question(struct population *population, bool clustered)
{
    struct settings *settings = &population->settings;
    bool beyond_mean = settings->stat.kind == STAT_QUANTILE || settings->stat.kind == STAT_SD;
    bool summarised = beyond_mean ? clustered : population->bound->rate && !population->binary;
    if (summarised && settings->test != METHOD_KS)
        settings->stat = (struct question){.kind = STAT_MEAN};
    settings->warn.off &= settings->source[SETTING_WARN].file != NULL;
}

/* Sets the tolerances and the worse direction. A negative baseline cannot be worsened by scaling,
 * so its relative tolerances become absolute ones. */
static void settle_scale(struct population *population, const struct sample *tested,
                         struct tolerance warn)
{
    const struct settings *settings = &population->settings;
    struct outcome outcome =
        choose_and_observe(&(struct comparison){.baseline = *tested,
                                                .candidate = *tested,
                                                .question = settings->stat,
                                                .fail = amounts_fail(settings, population->bound),
                                                .warn = warn});
    population->value = population->binary ? population->mean : outcome.baseline;
    population->relative = outcome.relative && outcome.baseline > 0;
    double scale = outcome.relative && !population->relative ? -outcome.baseline : 1;
    population->fail = outcome.fail * scale;
    population->warn = outcome.warn * scale;
    bool falls =
        settings->better == BETTER_HIGHER ||
        (settings->better == BETTER_SAME && population->bound->rate && 2 * population->mean > 1);
    population->worse = falls ? DOWN : UP;
}

static bool is_tested_by_mean(const struct population *population, const struct samples *samples)
{
    const struct settings *settings = &population->settings;
    if (population->binary || population->pools || settings->stat.kind == STAT_QUANTILE ||
        settings->stat.kind == STAT_SD)
        return false;
    struct outcome outcome = choose_and_compare(&(struct comparison){
        .baseline = samples->sides[BASELINE].tested,
        .candidate = samples->sides[CANDIDATE].tested,
        .pairs = samples->pairs,
        .question = settings->stat,
        .method = settings->test,
        .fail = amounts_fail(settings, population->bound),
        .warn = amounts_warn(settings, population->bound),
        .precision = {.alpha = ANY_LEVEL, .level = ANY_LEVEL, .threads = 1, .verdict_only = true},
    });
    return outcome.method == METHOD_T || outcome.method == METHOD_BOOTSTRAP;
}

static struct rows rows_of(const struct grouping *grouping, const struct slicing *slicing,
                           const struct task *task, enum side_index side)
{
    size_t count = 0;
    if (!slicing->columns.count)
        return (struct rows){NULL, grouping->tables[side]->row_count};
    uint32_t *list = memory_array(task->sides[side].rows, sizeof *list);
    for (uint32_t row = 0; count < task->sides[side].rows; row++)
        if (&slicing->slices[slicing_key(slicing, side, row)] == task->slice)
            list[count++] = row;
    return (struct rows){list, count};
}

static struct population describe_work(struct work work, struct arena *arena)
{
    struct samples samples;
    samples_build(&samples, &work, true);
    work.samples = &samples;
    struct population population = {.bound = work.task->bound,
                                    .settings = work.settings,
                                    .repeats = 1,
                                    .unrepeated = samples.repeating.unrepeated,
                                    .fail = NAN};
    if (work_is_resampled(&work)) {
        population_measure_score(&population, &work);
        samples_release(&samples);
        return population;
    }
    copy_samples(&population, &samples, arena);
    if (samples.repeating.fixed && population.n)
        population_pool_repeats(&population, &work, arena);
    settle_question(&population, work.plan->grouping.clustered);
    if (population.n > 1 && samples.sides[CANDIDATE].tested.count > 1) {
        settle_scale(&population, &samples.sides[BASELINE].tested, samples_comparison(&work).warn);
        population.by_mean = is_tested_by_mean(&population, &samples);
        if (!population.by_mean && !population.binary && !population.pairs &&
            population.settings.stat.kind != STAT_SD)
            population_smooth(&population, arena);
    }
    samples_release(&samples);
    return population;
}

static struct population make_population(const struct plan *plan, const struct slicing *slicing,
                                         const struct task *task, struct arena *arena)
{
    struct work work = {.plan = plan,
                        .task = task,
                        .settings = bound_metric_settings(task->bound, plan->policy, task->slice),
                        .precision.threads = 1};
    struct rows rows[SIDE_COUNT];
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        work.rows[side] = rows[side] = rows_of(&plan->grouping, slicing, task, side);
    struct kept_rows kept = {0};
    for (enum row_excuse excuse = 0; excuse < EXCUSE_COUNT; excuse++)
        work_excuse_rows(&work, excuse, &kept, arena);
    struct population population = describe_work(work, arena);
    kept_rows_release(&kept);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free((void *)rows[side].list);
    return population;
}

static void add_check(struct calibration *calibration, const struct population *population,
                      const struct task *task, const struct grouping *grouping)
{
    const struct bound_metric *bound = population->bound;
    *ARRAY_APPEND(calibration->checks, calibration->check_count) = (struct sensitivity){
        .metric = bound->metric->name,
        .unit = bound->rate ? UNIT_RATE : bound->unit,
        .slice = *task->slice,
        .n = population->n * population_weight(population),
        .counted = population_weight(population) > 1 ? "value" : grouping_unit_name(grouping),
        .relative = population->relative,
        .tolerance = population->fail,
        .proven = NAN,
        .warns = NAN,
        .fails = NAN,
    };
}

struct population *populations_gather(struct calibration *calibration, const struct plan *plan,
                                      size_t *test_count)
{
    struct population *populations =
        arena_array(&calibration->arena, CALIBRATE_MOST_CHECKS, sizeof *populations);
    *test_count = 0;
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++) {
        for (size_t i = 0; i < plan->tasks[slicing].count; i++) {
            const struct task *task = &plan->tasks[slicing].items[i];
            if (task->bound->success || !task->sides[BASELINE].values)
                continue;
            struct settings settings =
                bound_metric_settings(task->bound, plan->policy, task->slice);
            *test_count += !task_is_judged_as_observed(task, &settings);
            if (calibration->check_count == CALIBRATE_MOST_CHECKS ||
                task->bound->metric->score.kind == SCORE_CATEGORIES)
                continue;
            struct population *population = &populations[calibration->check_count];
            *population =
                make_population(plan, &plan->grouping.slicings[slicing], task, &calibration->arena);
            add_check(calibration, population, task, &plan->grouping);
        }
    }
    return populations;
}
