/* False alarms under `run --looks 3`: the gate judges a growing sample while it is unsure. */
#include <stdio.h>

#include "base/system/parallel.h"
#include "gate/sequential.h"
#include "study.h"
#include "trial.h"

enum { LOOKS = 3, BATCHES = 2, SCENARIOS = 2, CELLS = ALL_SHAPES * BATCHES * SCENARIOS };
static const double PROMISE = 0.05;
static const size_t batches[BATCHES] = {5, 20};

struct looks_grid {
    const struct study_options *study;
    struct share alarms[CELLS];
};

/* Each look has a trial of its own size, and sees the start of the last one's values. */
static enum status look_until_sure(struct trial trials[LOOKS])
{
    const struct result *result = NULL;
    for (size_t look = 0; look < LOOKS && (!look || sequential_wants_more(result)); look++) {
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
            memmove(trials[look].values[side], trials[LOOKS - 1].values[side],
                    trials[look].slice_rows[side] * sizeof(double));
        result = trial_judge(&trials[look]);
    }
    return result->verdict;
}

static void run_cell(void *context, size_t index)
{
    struct looks_grid *grid = context;
    const struct data_shape *shape = &data_shapes[index / SCENARIOS / BATCHES];
    size_t batch = index / SCENARIOS % BATCHES;
    bool unchanged = index % SCENARIOS;
    if (!study_includes(grid->study, shape->name))
        return;
    struct trial trials[LOOKS];
    for (size_t look = 0; look < LOOKS; look++) {
        size_t count = (look + 1) * batches[batch];
        trial_open(
            &trials[look],
            (struct trial_form){
                shape, {count, count}, 1, index, "metrics: {value: {better: same}}", false, true});
        trials[look].policy.alpha = sequential_alpha(PROMISE, look + 1, LOOKS);
        trials[look].options.verdict_only = look + 1 == LOOKS;
    }
    while (share_is_open(grid->alarms[index], PROMISE, grid->study->quick ? 200 : 10000)) {
        trial_draw(&trials[LOOKS - 1], unchanged ? 1 : 1.05);
        enum status verdict = look_until_sure(trials);
        share_add(&grid->alarms[index],
                  unchanged ? verdict != STATUS_PASS : verdict == STATUS_FAIL);
    }
    for (size_t look = 0; look < LOOKS; look++)
        trial_close(&trials[look]);
}

bool study_looks(const struct study_options *study)
{
    struct looks_grid grid = {.study = study};
    parallel_for(CELLS, study->threads, run_cell, &grid);
    double worst[SCENARIOS] = {0, 0};
    bool held = true;
    for (size_t i = 0; i < CELLS; i++) {
        worst[i % SCENARIOS] = fmax(worst[i % SCENARIOS], share_percent(grid.alarms[i]));
        if (share_is_above(grid.alarms[i], PROMISE))
            held = study_broken("three looks", data_shapes[i / SCENARIOS / BATCHES].name,
                                grid.alarms[i]);
    }
    printf(
        "With three looks, at worst %.1f%% of runs fail at the tolerance, and %.1f%% exit non-zero "
        "with no change.\n\n",
        worst[0], worst[1]);
    return held;
}
