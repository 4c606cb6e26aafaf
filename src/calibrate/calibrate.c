#include "calibrate/calibrate.h"

#include <stdlib.h>

#include "base/system/parallel.h"
#include "calibrate/alarms/alarms.h"
#include "calibrate/power/power.h"
#include "gate/verdict/explain.h"

enum {
    MOST_SPLIT_ROWS = 20000,
    /* Simulated gates for each size: the most give its power to about 2 points, the fewest to 5. */
    MOST_TRIALS = 600,
    FEWEST_TRIALS = 100,
    /* The budget for one size of all checks, in values drawn; and what a gate costs besides. */
    WORK = 1200000,
    WORK_OF_A_TRIAL = 200,
};

struct study {
    struct calibration *calibration;
    const struct calibrate_options *options;
    struct policy policy; /* a shallow copy, without what looks only at the candidate's rows */
    const struct table *table;
    struct plan plan;
    struct halver halver;
    struct result scratch;
    struct populations populations;
    struct power_terms terms;
    struct error *error;
};

static void note(struct study *study, const char *text)
{
    names_add(&study->calibration->notes, text);
}

static bool plan_sides(struct study *study, const struct table *baseline,
                       const struct table *candidate)
{
    struct plan *plan = &study->plan;
    halver_close(&study->halver);
    plan_release(plan);
    *plan = (struct plan){.policy = &study->policy};
    return gate_plan(plan, (struct gate_sides){baseline, candidate}, &study->scratch, study->error);
}

static bool plan_halving(struct study *study, const struct table *table)
{
    if (!plan_sides(study, table, table))
        return false;
    halver_open(&study->halver, &study->plan);
    return true;
}

static bool refuse_summaries(const struct study *study)
{
    for (size_t i = 0; i < study->plan.metrics.count; i++)
        if (bound_metric_is_summary(&study->plan.metrics.items[i]))
            return error_at(study->error, (struct place){.file = study->table->files->path},
                            "it has only the n, mean and sd of '%s', which cannot be split; give "
                            "the samples themselves",
                            study->plan.metrics.items[i].metric->name);
    return true;
}

/* `repeats` if some check reduces them, or `cases` if some are fixed; else SETTING_COUNT. */
static enum setting key_that_needs_repeats(const struct plan *plan)
{
    enum setting key = SETTING_COUNT;
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++) {
        for (size_t i = 0; i < plan->tasks[slicing].count; i++) {
            const struct task *task = &plan->tasks[slicing].items[i];
            struct settings settings =
                bound_metric_settings(task->bound, plan->policy, task->slice);
            if (settings.repeats != REPEATS_MEAN)
                return SETTING_REPEATS;
            key = settings.cases == CASES_FIXED ? SETTING_CASES : key;
        }
    }
    return key;
}

/* Paired cases are split by their repeats. Without repeats nothing shows how far two values of one
 * case differ, so the rows are split as if they were not paired. */
static bool settle_pairing(struct study *study)
{
    const struct grouping *grouping = &study->plan.grouping;
    const struct place place = {.file = "calibrate"};
    if (!study->halver.by_repeats)
        return true;
    enum setting key = key_that_needs_repeats(&study->plan);
    if (halver_can_split(&study->halver)) {
        note(study,
             key == SETTING_REPEATS
                 ? "each side has half of each case's repeats, so 'repeats' is of that many; "
                   "for a run's own number, give two runs of the same code"
                 : "each side has half of each case's repeats; with all of them, a run "
                   "detects more than this");
        return true;
    }
    if (key != SETTING_COUNT)
        return error_at(study->error, (struct place){.file = study->table->files->path},
                        "'%s' is about repeats, and most cases here have none; to calibrate it, "
                        "take at least 4 repeats of each case",
                        setting_name(key));
    note(study, "the cases are paired but not repeated, so the sides are taken to be different "
                "cases, and a paired run may detect far more; give two runs, such as two trainings "
                "of a model");
    study->calibration->unpaired = true;
    if (!grouping->clustered && grouping->ids.count < study->table->row_count)
        study->policy.cluster_by = (struct key_columns){*grouping->pair_by, place};
    study->policy.pair_by = (struct key_columns){.place = place};
    return plan_halving(study, study->table);
}

static void measure_check(void *context, size_t index)
{
    const struct study *study = context;
    struct power_terms terms = study->terms;
    terms.seed = random_stream(terms.seed, index).state;
    const struct population *population = &study->populations.items[index];
    if (population->n >= CALIBRATE_FEWEST)
        power_measure(&study->calibration->checks[index], population, &terms);
    study->options->meter->done++;
}

static void measure_checks(struct study *study)
{
    struct calibration *calibration = study->calibration;
    study->populations = populations_gather(calibration, &study->plan, study->options->proven_only);
    size_t test_count = study->populations.test_count;
    double work = 1;
    bool unrepeated = false;
    for (size_t i = 0; i < calibration->check_count; i++) {
        const struct population *population = &study->populations.items[i];
        if (!population->t.used)
            work += WORK_OF_A_TRIAL +
                    fmin((double)(population->n * population->repeats), POWER_MOST_SIMULATED);
        unrepeated |= population->unrepeated;
    }
    if (unrepeated)
        note(study,
             "half of the repeats is one a side, with which 'cases' and 'repeats' do nothing; "
             "take at least 4 repeats of each case");
    size_t affordable = (size_t)fmin(fmax(WORK / work, FEWEST_TRIALS), MOST_TRIALS);
    study->terms = (struct power_terms){
        .alpha = study->policy.alpha / fmax((double)test_count, 1),
        .trials = study->options->proven_only ? FEWEST_TRIALS : affordable,
        .seed = calibration->seed,
        .proven_only = study->options->proven_only,
    };
    meter_start(study->options->meter, "sizing checks", calibration->check_count);
    parallel_for(calibration->check_count, study->options->threads, measure_check, study);
    free(study->populations.items);
    if (test_count > 1)
        note(study, arena_printf(&calibration->arena,
                                 "each size is for a change in that check alone, among %zu that "
                                 "share alpha",
                                 test_count));
    if (calibration->unsized)
        note(study,
             arena_printf(&calibration->arena,
                          "only %d checks are simulated, which leaves %zu without sizes; pick "
                          "those with --metric or --where",
                          CALIBRATE_MOST_SIMULATED, calibration->unsized));
}

static bool measure_power(struct study *study)
{
    struct table halves[SIDE_COUNT] = {{0}, {0}};
    bool planned = true;
    if (study->halver.by_repeats) {
        halver_split(&study->halver, study->calibration->seed, halves);
        planned = plan_sides(study, &halves[BASELINE], &halves[CANDIDATE]);
    }
    if (planned)
        measure_checks(study);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        subset_release(&halves[side]);
    return planned;
}

static bool measure_alarms(struct study *study)
{
    struct table thinned = {0};
    bool planned = study->halver.grouping || plan_halving(study, study->table);
    if (planned && study->table->row_count > MOST_SPLIT_ROWS) {
        halver_thin(&study->halver, MOST_SPLIT_ROWS, study->calibration->seed, &thinned);
        planned = plan_halving(study, &thinned);
    }
    if (planned)
        alarms_count(study->calibration, &study->plan, &study->halver, study->options->threads,
                     study->options->meter);
    subset_release(&thinned);
    return planned;
}

static bool require_enough(const struct study *study)
{
    const struct calibration *calibration = study->calibration;
    const struct sensitivity *largest = calibration->checks;
    for (size_t i = 0; i < calibration->check_count; i++)
        largest = calibration->checks[i].n > largest->n ? &calibration->checks[i] : largest;
    struct place place = {.file = study->table->files->path};
    if (!largest)
        return study->halver.unit_count >= CALIBRATE_FEWEST ||
               error_at(study->error, place, "nothing to calibrate: no metric has enough values");
    return largest->n >= CALIBRATE_FEWEST ||
           error_at(study->error, place,
                    "too few samples to calibrate: no check has more than %zu %s%s, and it takes "
                    "%d, or better %d; take more",
                    largest->n, largest->counted, largest->n == 1 ? "" : "s", CALIBRATE_FEWEST,
                    CALIBRATE_STEADY);
}

/* From the plan of the whole table, since a part of it does not know its sitting. */
static void find_sittings(struct study *study)
{
    const struct plan *plan = &study->plan;
    struct false_alarms *alarms = &study->calibration->false_alarms;
    alarms->by_clusters = plan->grouping.clustered;
    for (size_t i = 0; i < plan->metrics.count; i++)
        alarms->one_sitting |=
            sittings_find_single(&plan->grouping, &plan->metrics.items[i]) != NULL;
}

static void note_limits(struct study *study)
{
    const struct policy *policy = &study->policy;
    struct false_alarms *alarms = &study->calibration->false_alarms;
    if (!alarms->by_clusters || alarms->one_sitting)
        note(study, "drift between runs is not in these figures; to include it, give several runs, "
                    "a file each, and --cluster-by file");
    for (size_t i = 0; i < policy->metric_count; i++)
        if (policy->metrics[i].score.kind == SCORE_CATEGORIES)
            note(study, arena_printf(&study->calibration->arena,
                                     "'%s' counts towards the false alarms, but is not sized, as "
                                     "a mix can shift in many ways",
                                     policy->metrics[i].name));
}

bool calibrate(struct calibration *calibration, const struct policy *policy,
               const struct table *table, const struct calibrate_options *options,
               struct error *error)
{
    if (policy->rule_count && !policy->metric_count)
        return error_at(error, policy->rules_source,
                        "nothing to calibrate: rules are counted, not tested; add 'metrics'");
    *calibration = (struct calibration){
        .alpha = policy->alpha, .seed = options->seed, .rows = table->row_count};
    struct study study = {calibration, options, *policy, table, .error = error};
    study.policy.rule_count = 0;
    study.policy.shape_source = (struct place){0};
    bool done = plan_halving(&study, table) && refuse_summaries(&study);
    if (done)
        find_sittings(&study);
    done = done && settle_pairing(&study) && measure_power(&study) &&
           (options->proven_only || (measure_alarms(&study) && require_enough(&study)));
    if (done)
        note_limits(&study);
    halver_close(&study.halver);
    plan_release(&study.plan);
    arena_adopt(&calibration->arena, &study.scratch.arena);
    result_release(&study.scratch);
    return done;
}

void calibration_release(struct calibration *calibration)
{
    free(calibration->checks);
    names_release(&calibration->notes);
    arena_release(&calibration->arena);
}
