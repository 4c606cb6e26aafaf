/* `run --budget 30s` on a suite of six benchmarks that takes half a second, on machines whose speed
 * drifts. The clock is simulated too, so the number of rounds depends on the values, as it does in
 * a real gate. Each cell is run with the rounds paired and without. */
#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/sequential.h"
#include "run/schedule/budget.h"
#include "run/schedule/schedule.h"
#include "study.h"
#include "trial.h"

enum { BENCHMARKS = 6, MOST_ROUNDS = 64, RUNS = 250, QUICK_RUNS = 10 };
enum scenario { UNCHANGED, AT_TOLERANCE, ONE_SLOWER, CHANGES };
enum { UNPAIRED, PAIRED, DESIGNS };

static const double PROMISE = 0.05, SUITE_SECONDS = 0.5, NOISE = 0.03;
static const struct budget BUDGET = {30, 1};

static const struct machine_kind {
    const char *name;
    double drift, load; /* the sd of the logarithm of its speed, and what a load adds to a time */
    double seconds;     /* that either takes to change, on average */
    double spikes;      /* the chance that one value is doubled */
} machines[] = {
    {"steady", 0, 0, 1, 0},
    {"drifts by 15% over 10 s", 0.15, 0, 10, 0},
    {"50% slower, on and off for 5 s", 0, 0.5, 5, 0},
    {"doubles 1 value in 20", 0, 0, 1, 0.05},
};

enum { CELLS = COUNT_OF(machines) * CHANGES * DESIGNS };

struct budget_grid {
    const struct study_options *study;
    struct share hits[CELLS];
};

struct sitting_state {
    const struct machine_kind *kind;
    enum scenario change;
    gsl_rng *rng;
    double now, level;
    bool loaded;
    size_t rounds;
    double values[SIDE_COUNT][BENCHMARKS][MOST_ROUNDS];
};

static double time_benchmark(struct sitting_state *state, double scale)
{
    const struct machine_kind *kind = state->kind;
    double value = scale * exp(state->level + gsl_ran_gaussian_ziggurat(state->rng, NOISE)) *
                   (state->loaded ? 1 + kind->load : 1) *
                   (gsl_rng_uniform(state->rng) < kind->spikes ? 2 : 1);
    double seconds = value * SUITE_SECONDS / BENCHMARKS, kept = exp(-seconds / kind->seconds);
    state->now += seconds;
    state->level = kept * state->level +
                   gsl_ran_gaussian_ziggurat(state->rng, kind->drift * sqrt(1 - kept * kept));
    state->loaded ^= gsl_rng_uniform(state->rng) > kept;
    return value;
}

static void take_round(struct sitting_state *state)
{
    size_t first = gsl_rng_uniform_int(state->rng, SIDE_COUNT);
    for (size_t turn = 0; turn < SIDE_COUNT; turn++) {
        size_t side = first ^ turn;
        for (size_t i = 0; i < BENCHMARKS; i++) {
            double scale = state->change == AT_TOLERANCE       ? 1.05
                           : state->change == ONE_SLOWER && !i ? 1.15
                                                               : 1;
            state->values[side][i][state->rounds] =
                time_benchmark(state, side == CANDIDATE ? scale : 1);
        }
    }
    state->rounds++;
}

static bool has_time(const struct sitting_state *state)
{
    return state->rounds < MOST_ROUNDS && budget_allows_round(&BUDGET, state->rounds, state->now);
}

/* `trials` has one for each number of rounds, which is opened when it is first needed. */
static const struct result *judge_rounds(const struct sitting_state *state, struct trial *trials,
                                         const struct data_shape *shape, double alpha)
{
    size_t count = state->rounds;
    struct trial *trial = &trials[count - 1];
    if (!trial->gate)
        trial_open(trial, (struct trial_form){shape,
                                              {count, count},
                                              BENCHMARKS,
                                              count,
                                              "metrics: {value: {better: lower}}",
                                              true,
                                              true});
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < BENCHMARKS; i++)
            memcpy(trial->values[side] + i * count, state->values[side][i], count * sizeof(double));
    trial->policy.alpha = alpha;
    trial->options.verdict_only = !has_time(state);
    return trial_judge(trial);
}

static bool gate_hits(struct sitting_state *state, struct trial *trials,
                      const struct data_shape *shape)
{
    const struct schedule_config schedule = {.repeats = BUDGET_FIRST_ROUNDS, .grows = true};
    const struct result *result = NULL;
    for (size_t look = 1; has_time(state) && (!result || sequential_wants_more(result)); look++) {
        while (state->rounds < schedule_rounds_by(&schedule, look) && has_time(state))
            take_round(state);
        result = judge_rounds(state, trials, shape,
                              sequential_open_alpha(PROMISE, look, !has_time(state)));
    }
    if (state->change == ONE_SLOWER)
        return result && first_slice_is_flagged(result);
    return result && (state->change == UNCHANGED ? result->verdict != STATUS_PASS
                                                 : result->verdict == STATUS_FAIL);
}

static void run_cell(void *context, size_t index)
{
    struct budget_grid *grid = context;
    const struct machine_kind *kind = &machines[index / DESIGNS / CHANGES];
    const struct data_shape shape = {.name = kind->name,
                                     .layout = index % DESIGNS ? LAYOUT_PAIRED : LAYOUT_PLAIN};
    struct trial *trials = memory_zeroed(MOST_ROUNDS, sizeof *trials);
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_taus2);
    if (!rng)
        memory_exhausted();
    size_t runs = !study_includes(grid->study, kind->name) ? 0
                  : grid->study->quick                     ? QUICK_RUNS
                                                           : RUNS;
    for (size_t run = 0; run < runs; run++) {
        /* The two designs see the same machine. */
        gsl_rng_set(rng, 1 + index / DESIGNS * RUNS + run);
        struct sitting_state state = {
            .kind = kind, .change = index / DESIGNS % CHANGES, .rng = rng};
        state.level = gsl_ran_gaussian_ziggurat(rng, kind->drift);
        state.loaded = gsl_rng_uniform_int(rng, 2);
        share_add(&grid->hits[index], gate_hits(&state, trials, &shape));
    }
    for (size_t i = 0; i < MOST_ROUNDS; i++)
        if (trials[i].gate)
            trial_close(&trials[i]);
    free(trials);
    gsl_rng_free(rng);
}

bool study_budget(const struct study_options *study)
{
    struct budget_grid grid = {.study = study};
    parallel_for(CELLS, study->threads, run_cell, &grid);
    bool held = true;
    printf("| the machine | alarms with no change | fails with all at the tolerance | "
           "flags one that is 15%% slower |\n|---|--:|--:|--:|\n");
    for (size_t machine = 0; machine < COUNT_OF(machines); machine++) {
        printf("| %s |", machines[machine].name);
        for (size_t change = 0; change < CHANGES; change++) {
            const struct share *hits = &grid.hits[(machine * CHANGES + change) * DESIGNS];
            printf(" %.1f%% (%.1f%%) |", share_percent(hits[PAIRED]),
                   share_percent(hits[UNPAIRED]));
            if (change != ONE_SLOWER && share_is_above(hits[PAIRED], PROMISE))
                held = study_broken("a budget", machines[machine].name, hits[PAIRED]);
        }
        printf("\n");
    }
    printf("\n");
    return held;
}
