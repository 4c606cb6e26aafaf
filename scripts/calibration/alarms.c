/* False alarms at the defaults: how often a run fails when every slice is worse by exactly the
 * tolerance, and how often it exits non-zero when nothing changed. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "peers.h"
#include "study.h"

static const double PROMISE = 0.05;

/* Where only failures are counted, `warn: off` saves most of the time and changes none of them. */
static const struct scenario {
    const char *name, *policy;
    double scale;
} scenarios[] = {
    {"up 5%, lower is better", "metrics: {value: {better: lower, warn: off}}", 1.05},
    {"down 5%, higher is better", "metrics: {value: {better: higher, warn: off}}", 0.95},
    {"up 5%, either way", "metrics: {value: {better: same, warn: off}}", 1.05},
    {"no change, lower is better", "metrics: {value: {better: lower}}", 1},
    {"no change, higher is better", "metrics: {value: {better: higher}}", 1},
    {"no change, either way", "metrics: {value: {better: same}}", 1},
};
enum { SCENARIOS = COUNT_OF(scenarios), PEER_SCENARIO = 3 };

/* The most runs of a cell, by its number of slices: with up to 60 values a slice, and with more.
 * A quick study leaves out the cells that are slowest. */
static const struct breadth {
    size_t slices, runs[2], quick_runs[2];
} breadths[] = {
    {1, {20000, 10000}, {600, 150}}, {20, {4000, 1000}, {100, 0}}, {200, {1500, 300}, {20, 0}}};
enum { SMALL_SLICE = 60 };
enum { BREADTHS = COUNT_OF(breadths) };

/* Of so many cells, some measure above the promise by chance. Each is measured afresh, with this
 * many times the runs, and that figure stands whatever it is. */
enum { REPEAT_FACTOR = 10 };

struct alarm_cell {
    size_t shape, size, breadth, scenario, most_runs;
    struct share alarms, peers[PEER_COUNT];
    bool repeated;
    char name[128];
};

struct alarm_grid {
    const struct study_options *study;
    struct alarm_cell *cells;
    size_t count;
};

static void judge_run(struct alarm_cell *cell, struct trial *trial, struct peers *peers)
{
    double scale = scenarios[cell->scenario].scale;
    trial_draw(trial, scale);
    enum status verdict = trial_judge(trial)->verdict;
    share_add(&cell->alarms, scale == 1 ? verdict != STATUS_PASS : verdict == STATUS_FAIL);
    if (cell->scenario != PEER_SCENARIO)
        return;
    bool fired[PEER_COUNT];
    peers_judge(peers, PROMISE / 2, fired);
    for (enum peer peer = 0; peer < PEER_COUNT; peer++)
        share_add(&cell->peers[peer], fired[peer]);
}

static void run_cell(void *context, size_t index)
{
    const struct alarm_grid *grid = context;
    struct alarm_cell *cell = &grid->cells[index];
    const struct scenario *scenario = &scenarios[cell->scenario];
    const struct breadth *breadth = &breadths[cell->breadth];
    struct trial trial;
    struct peers peers;
    uint64_t seed = ((cell->shape * ALL_SIZES + cell->size) * BREADTHS + cell->breadth) * SCENARIOS;
    trial_open(&trial,
               (struct trial_form){&data_shapes[cell->shape], sizes[cell->size], breadth->slices,
                                   seed + cell->scenario, scenario->policy, false, false});
    peers_open(&peers, &trial);
    while (share_is_open(cell->alarms, PROMISE, cell->most_runs))
        judge_run(cell, &trial, &peers);
    cell->repeated = !grid->study->quick && share_percent(cell->alarms) > 100 * PROMISE;
    if (cell->repeated) {
        cell->alarms = (struct share){0, 0};
        while (cell->alarms.runs < REPEAT_FACTOR * cell->most_runs)
            judge_run(cell, &trial, &peers);
    }
    if (grid->study->verbose)
        fprintf(stderr, "%5.1f%% of %5zu  %s\n", share_percent(cell->alarms), cell->alarms.runs,
                cell->name);
    peers_close(&peers);
    trial_close(&trial);
}

static void add_cell(struct alarm_grid *grid, struct alarm_cell cell)
{
    const struct data_shape *shape = &data_shapes[cell.shape];
    const struct breadth *breadth = &breadths[cell.breadth];
    struct size size = sizes[cell.size];
    bool large = size.baseline + size.candidate > SMALL_SLICE;
    cell.most_runs = grid->study->quick ? breadth->quick_runs[large] : breadth->runs[large];
    if (!study_includes(grid->study, shape->name) ||
        (shape->layout == LAYOUT_PAIRED && size.baseline != size.candidate) || !cell.most_runs ||
        (large && grid->study->small))
        return;
    snprintf(cell.name, sizeof cell.name, "%s, %zu/%zu, %zu slices, %s", shape->name, size.baseline,
             size.candidate, breadth->slices, scenarios[cell.scenario].name);
    *ARRAY_APPEND(grid->cells, grid->count) = cell;
}

/* The worst of one shape's cells, over the sizes and directions. */
static void print_shape(const struct alarm_grid *grid, size_t shape)
{
    double worst[2][BREADTHS] = {{0}}, peers[PEER_COUNT] = {0};
    for (const struct alarm_cell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
        if (cell->shape != shape)
            continue;
        double *own = &worst[scenarios[cell->scenario].scale == 1][cell->breadth];
        *own = fmax(*own, share_percent(cell->alarms));
        for (enum peer peer = 0; peer < PEER_COUNT; peer++)
            peers[peer] = fmax(peers[peer], share_percent(cell->peers[peer]));
    }
    printf("| %s |", data_shapes[shape].name);
    for (size_t unchanged = 0; unchanged < 2; unchanged++)
        printf(" %.1f, %.1f, %.1f |", worst[unchanged][0], worst[unchanged][1],
               worst[unchanged][2]);
    for (enum peer peer = 0; peer < PEER_COUNT; peer++)
        printf(" %.0f |", peers[peer]);
    putchar('\n');
}

static bool print_summary(const struct alarm_grid *grid)
{
    bool held = true;
    size_t above = 0, repeated = 0;
    double sums[2] = {0, 0};
    for (const struct alarm_cell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
        above += share_percent(cell->alarms) > 100 * PROMISE;
        repeated += cell->repeated;
        sums[scenarios[cell->scenario].scale == 1] +=
            share_percent(cell->alarms) * 2 / (double)grid->count;
        if (share_is_above(cell->alarms, PROMISE))
            held = study_broken("false alarms", cell->name, cell->alarms);
    }
    printf("\nOf %zu cells, %zu were measured afresh, and %zu stand above 5%%.\n", grid->count,
           repeated, above);
    printf("The mean is %.1f%% at the tolerance, and %.1f%% with no change.\n\n", sums[0], sums[1]);
    return held;
}

bool study_alarms(const struct study_options *study)
{
    struct alarm_grid grid = {.study = study};
    for (size_t shape = 0; shape < ALL_SHAPES; shape++)
        for (size_t size = 0; size < ALL_SIZES; size++)
            for (size_t i = 0; i < BREADTHS * SCENARIOS; i++)
                add_cell(&grid, (struct alarm_cell){.shape = shape,
                                                    .size = size,
                                                    .breadth = i / SCENARIOS,
                                                    .scenario = i % SCENARIOS});
    parallel_for(grid.count, study->threads, run_cell, &grid);
    printf("| data | at the tolerance | no change |");
    for (enum peer peer = 0; peer < PEER_COUNT; peer++)
        printf(" %s |", peer_names[peer]);
    puts("\n|---|---|---|--:|--:|--:|--:|");
    for (size_t shape = 0; shape < ALL_SHAPES; shape++)
        if (study_includes(study, data_shapes[shape].name))
            print_shape(&grid, shape);
    bool held = print_summary(&grid);
    free(grid.cells);
    return held;
}
