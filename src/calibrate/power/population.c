/* For each check of a plan, the values from which simulated samples are drawn. */
#include "calibrate/power/power.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "gate/plan/amounts.h"
#include "gate/samples/excused_rows.h"
#include "stats/choose.h"

/* Where t_power.c takes the place of a simulation. With sides of one size the bootstrap's statistic
 * is symmetric and close to Student's, so t stands in for it from LIKE_STUDENT values, or with more
 * than FEW_CHECKS from the least n at which the gate resamples. A test of rates is close to normal
 * from LIKE_NORMAL of the rarer outcome. */
enum { LIKE_STUDENT = 100, FEW_CHECKS = 3, FEWEST_RESAMPLED = 8, LIKE_NORMAL = 10 };

static void describe_samples(struct population *population, const struct samples *samples)
{
    const struct sample *tested = &samples->sides[BASELINE].tested;
    const struct sample *other = &samples->sides[CANDIDATE].tested;
    double squares = 0;
    population->n = tested->count;
    population->paired = samples->pairs != NULL;
    for (size_t i = 0; samples->pairs && i < population->n; i++)
        squares += pow(samples->pairs[i].candidate - samples->pairs[i].baseline, 2);
    population->mean = population->paired ? (tested->mean + other->mean) / 2 : tested->mean;
    population->sd = tested->sd;
    population->noise =
        population->paired ? sqrt(squares / (double)population->n) : M_SQRT2 * tested->sd;
    population->binary =
        population->bound->rate && sample_is_binary(tested) && sample_is_binary(other);
}

static void copy_samples(struct population *population, const struct samples *samples,
                         struct arena *arena)
{
    population->size = population->n < LARGEST_POPULATION ? population->n : LARGEST_POPULATION;
    population->values = arena_array(arena, population->size, sizeof *population->values);
    population->pairs =
        samples->pairs ? arena_array(arena, population->size, sizeof *population->pairs) : NULL;
    for (size_t i = 0; i < population->size; i++) {
        size_t at = (2 * i + 1) * population->n / (2 * population->size);
        population->values[i] = samples->sides[BASELINE].tested.values[at];
        if (population->pairs)
            population->pairs[i] = samples->pairs[at];
    }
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

/* The test that the gate would pick for these values. */
static struct outcome try_test(const struct population *population, const struct work *work)
{
    const struct settings *settings = &population->settings;
    struct precision precision = work->plan->precision;
    precision.threads = 1;
    precision.verdict_only = true;
    return choose_and_compare(&(struct comparison){
        .baseline = work->samples->sides[BASELINE].tested,
        .candidate = work->samples->sides[CANDIDATE].tested,
        .pairs = work->samples->pairs,
        .question = settings->stat,
        .method = settings->test,
        .fail = amounts_fail(settings, population->bound),
        .warn = amounts_warn(settings, population->bound),
        .precision = precision,
    });
}

/* A share d / room of the good outcomes turns bad. */
static void allow_for_flips(struct population *population)
{
    double room = population->worse == UP ? 1 - population->mean : population->mean;
    population->t.side_step = 2 * room - 1;
    population->t.step = room > 0 ? 1 - population->noise * population->noise / room : 0;
    population->t.curve = 1;
    population->t.used = population->n > POWER_MOST_SIMULATED ||
                         population_rarer_share(population) * (double)population->n >= LIKE_NORMAL;
}

/* Decides between t_power.c and a simulation, and returns whether the test is of ranks. */
static bool settle_method(struct population *population, const struct work *work)
{
    const struct settings *settings = &population->settings;
    struct t_noise *noise = &population->t;
    bool of_mean = settings->stat.kind != STAT_QUANTILE && settings->stat.kind != STAT_SD;
    if (population_is_constant(population)) {
        noise->observed |=
            settings->judge == JUDGE_DEFAULT && population->bound->exactness == EXACT_WHEN_CONSTANT;
        noise->used = noise->observed;
        return false;
    }
    if (population->binary && of_mean && settings->test == METHOD_AUTO)
        allow_for_flips(population);
    if (population->binary || !of_mean)
        return !population->binary && settings->stat.kind == STAT_QUANTILE;
    struct outcome outcome = try_test(population, work);
    if (outcome.method != METHOD_T && outcome.method != METHOD_BOOTSTRAP)
        return true;
    double n = (double)population->n;
    noise->scales = population->relative;
    noise->log_sd = outcome.log_spread * sqrt(n / (n - 1));
    noise->used = n >= LIKE_STUDENT || (work->plan->test_count > FEW_CHECKS &&
                                        (n >= FEWEST_RESAMPLED || noise->log_sd > 0));
    return false;
}

/* Values to draw go to `kept`, unless that is NULL. */
static void describe_values(struct population *population, const struct work *work,
                            struct arena *kept)
{
    const struct samples *samples = work->samples;
    describe_samples(population, samples);
    bool fixed = samples->repeating.fixed && population->n, of_ranks = false;
    if (fixed && kept)
        population_pool_repeats(population, work, kept);
    settle_question(population, work->plan->grouping.clustered);
    if (population->n > 1 && samples->sides[CANDIDATE].tested.count > 1) {
        settle_scale(population, &samples->sides[BASELINE].tested, samples_comparison(work).warn);
        of_ranks = !fixed && settle_method(population, work);
    }
    if (population->t.used || !kept)
        return;
    copy_samples(population, samples, kept);
    if (of_ranks && !population->paired)
        population_smooth(population, kept);
}

static struct population make_population(struct work work, struct arena *arena, bool may_simulate)
{
    struct kept_rows kept = {0};
    for (enum row_excuse excuse = 0; excuse < EXCUSE_COUNT; excuse++)
        work_excuse_rows(&work, excuse, &kept, arena);
    struct samples samples;
    samples_build(&samples, &work, true);
    work.samples = &samples;
    struct population population = {
        .bound = work.task->bound,
        .settings = work.settings,
        .repeats = 1,
        .unrepeated = samples.repeating.unrepeated,
        .fail = NAN,
        .t = {.observed = task_is_judged_as_observed(work.task, &work.settings),
              .effective_share = 1}};
    if (work_is_resampled(&work))
        population_measure_score(&population, &work);
    else
        describe_values(&population, &work, may_simulate ? arena : NULL);
    samples_release(&samples);
    kept_rows_release(&kept);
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

static void add_population(struct populations *populations, struct calibration *calibration,
                           struct work work)
{
    bool may_simulate = populations->simulated < CALIBRATE_MOST_SIMULATED;
    struct population population = make_population(work, &calibration->arena, may_simulate);
    bool simulated = !population.t.used && population.n >= CALIBRATE_FEWEST;
    if (simulated && !may_simulate) {
        calibration->unsized++;
        return;
    }
    populations->simulated += simulated;
    *ARRAY_APPEND(populations->items, populations->count) = population;
    add_check(calibration, &population, work.task, &work.plan->grouping);
}

/* The rows slice by slice, for the caller to free; NULL for all rows as they come. */
static uint32_t *order_rows(const struct grouping *grouping, size_t slicing, enum side_index side)
{
    const struct slicing *own = &grouping->slicings[slicing];
    struct rows all = {NULL, grouping->tables[side]->row_count};
    return own->columns.count && all.count ? group_index_order_rows(&own->keys, side, all) : NULL;
}

static void gather_slicing(struct populations *populations, struct calibration *calibration,
                           const struct plan *plan, size_t slicing, bool sized)
{
    uint32_t *ordered[SIDE_COUNT] = {order_rows(&plan->grouping, slicing, BASELINE),
                                     order_rows(&plan->grouping, slicing, CANDIDATE)};
    for (size_t i = 0; i < plan->tasks[slicing].count; i++) {
        const struct task *task = &plan->tasks[slicing].items[i];
        if (task->bound->success || !task->sides[BASELINE].values)
            continue;
        struct work work = {.plan = plan,
                            .task = task,
                            .settings =
                                bound_metric_settings(task->bound, plan->policy, task->slice),
                            .precision.threads = 1};
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
            work.rows[side] =
                (struct rows){ordered[side] ? ordered[side] + task->sides[side].rows_before : NULL,
                              task->sides[side].rows};
        populations->test_count += !task_is_judged_as_observed(task, &work.settings);
        if (sized && task->bound->metric->score.kind != SCORE_CATEGORIES)
            add_population(populations, calibration, work);
    }
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free(ordered[side]);
}

struct populations populations_gather(struct calibration *calibration, const struct plan *plan,
                                      bool widest_only)
{
    struct populations populations = {0};
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++) {
        bool covered = widest_only && populations.count && !calibration->checks->slice.count;
        gather_slicing(&populations, calibration, plan, slicing, !covered);
    }
    return populations;
}
