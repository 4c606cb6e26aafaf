/* `history show` on simulated histories: false change points, and how well a step is placed. */
#include <gsl/gsl_cdf.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system/parallel.h"
#include "history/review/look_back.h"
#include "stats/numeric/random.h"
#include "study.h"
#include "trial.h"

enum { SERIES = 20, HISTORIES = 1000, QUICK_HISTORIES = 40, NEAR_RUNS = 2 };
static const double NOISE = 0.03, STEP = 0.1, MOST_FALSE = 0.05, LEAST_PLACED = 0.95;

static const struct noise_model {
    const char *name;
    size_t runs;
    double correlation, spikes, holes;
    double shared; /* the sd of what each run shares */
    bool heavy;    /* Student's t with 3 degrees of freedom */
    bool places;   /* placing the step is promised */
} models[] = {
    {"normal", 200, .places = true},
    {"AR(1) 0.5", 200, .correlation = 0.5},
    {"5% spikes of 15% to 100%", 200, .spikes = 0.05, .places = true},
    {"heavy tails (t, 3 degrees)", 200, .heavy = true},
    {"10% shared by each run", 200, .shared = 0.1},
    {"a fifth of the values missing", 200, .holes = 0.2},
    {"normal, 30 runs", 30, .correlation = 0},
};

struct step_cell {
    struct share false_steps, placed, covered;
};

struct step_grid {
    const struct study_options *study;
    size_t histories;
    struct step_cell cells[COUNT_OF(models)];
};

static double draw_normal(struct random *random)
{
    return gsl_cdf_ugaussian_Pinv(random_unit(random));
}

static double draw_error(const struct noise_model *model, struct random *random, double last)
{
    double fresh = draw_normal(random), r = model->correlation;
    if (model->heavy)
        fresh /= hypot(hypot(draw_normal(random), draw_normal(random)), draw_normal(random));
    return r * last + sqrt(1 - r * r) * fresh;
}

/* The first series steps up at `step_run`, unless that is 0. */
static void draw_history(struct history *history, const struct noise_model *model,
                         struct random *random, size_t step_run)
{
    struct error error;
    double errors[SERIES];
    for (size_t i = 0; i < SERIES; i++)
        errors[i] = draw_normal(random);
    for (size_t run = 0; run < model->runs; run++)
        history_add_run(history, "", NULL);
    for (size_t run = 0; run < model->runs; run++) {
        double runner = model->shared * draw_normal(random);
        for (size_t i = 0; i < SERIES; i++) {
            const char *column = "benchmark", *name = (char[]){(char)('a' + i), 0};
            struct series form = {"time", "mean", {&column, &name, 1}, .better = BETTER_LOWER};
            errors[i] = draw_error(model, random, errors[i]);
            double value = exp(runner + NOISE * errors[i]);
            value *= random_unit(random) < model->spikes ? 1.15 + 0.85 * random_unit(random) : 1;
            value *= !i && step_run && run >= step_run ? 1 + STEP : 1;
            if (random_unit(random) >= model->holes &&
                !history_put(history, &form, run, value, &error))
                harness_stop(error.message);
        }
    }
}

static void score_step(struct step_cell *cell, const struct review *review, size_t step_run)
{
    const struct series_review *series = review->series;
    while (strcmp(series->subject.slice.values[0], "a") != 0)
        series++;
    const struct step *found = NULL;
    for (size_t i = 0; i < series->step_count; i++)
        if (labs((long)series->plateaus[i + 1].first - (long)step_run) <= NEAR_RUNS)
            found = &series->steps[i];
    share_add(&cell->placed, found);
    if (found)
        share_add(&cell->covered, found->change.low <= STEP && STEP <= found->change.high);
}

static void try_history(struct step_cell *cell, const struct noise_model *model,
                        struct random *random, size_t step_run)
{
    struct history history = {0};
    struct review review = {0};
    struct policy policy;
    struct error error;
    policy_init(&policy);
    draw_history(&history, model, random, step_run);
    if (!history_review(&review, &history, &(struct review_terms){&policy, .threads = 1}, &error))
        harness_stop(error.message);
    if (step_run)
        score_step(cell, &review, step_run);
    else
        share_add(&cell->false_steps, review.event_count);
    review_release(&review);
    history_release(&history);
    policy_release(&policy);
}

/* The step falls anywhere in the middle three fifths of the runs. */
static void run_model(void *context, size_t index)
{
    struct step_grid *grid = context;
    const struct noise_model *model = &models[index];
    struct random random = random_stream(1, index);
    uint32_t fifth = (uint32_t)model->runs / 5;
    for (size_t i = 0; study_includes(grid->study, model->name) && i < grid->histories; i++) {
        try_history(&grid->cells[index], model, &random, 0);
        try_history(&grid->cells[index], model, &random, fifth + random_below(&random, 3 * fifth));
    }
}

bool study_steps(const struct study_options *study)
{
    struct step_grid grid = {study, .histories = study->quick ? QUICK_HISTORIES : HISTORIES};
    parallel_for(COUNT_OF(models), study->threads, run_model, &grid);
    bool held = true;
    puts("| noise | flat histories with a change point | steps placed within two runs | "
         "intervals that hold 10% |\n|---|--:|--:|--:|");
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const struct step_cell *cell = &grid.cells[i];
        if (!cell->placed.runs)
            continue;
        printf("| %s | %.1f%% | %.1f%% | %.1f%% |\n", models[i].name,
               share_percent(cell->false_steps), share_percent(cell->placed),
               share_percent(cell->covered));
        if (share_is_above(cell->false_steps, MOST_FALSE))
            held = study_broken("false change points", models[i].name, cell->false_steps);
        if (models[i].places && share_is_below(cell->placed, LEAST_PLACED))
            held = study_broken("steps placed", models[i].name, cell->placed);
    }
    puts("");
    return held;
}
