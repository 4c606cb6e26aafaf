/* Power on one slice with no tolerance, at the levels that Holm asks of 1 and of 50 checks. A
 * cell's scaling is the one that the best of the three peer tests finds 80% of the time. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "peers.h"
#include "stats/fast/radix_sort.h"
#include "study.h"

static const double TARGET_POWER = 0.8, LARGEST_SCALE = 100;
enum { SEARCH_STEPS = 9, GATE = PEER_COUNT, METHODS };

/* The gate's mean power must be at least Mann-Whitney's plus `lead`. */
static const struct level {
    double one_sided, lead;
    const char *policy;
} levels[] = {
    {0.05, -0.01, "alpha: 0.1\nmetrics: {value: {better: lower, fail: 0}}"},
    {0.001, 0.08, "alpha: 0.002\nmetrics: {value: {better: lower, fail: 0}}"},
};
enum { LEVELS = COUNT_OF(levels) };

enum alternative { SCALED, TENTH_WORSE, WIDER, ALTERNATIVES };
static const char *const alternative_names[] = {"all shapes, scaled", "a tenth 10 times worse",
                                                "twice the spread"};

struct power_cell {
    size_t shape, size, level;
    struct share found[ALTERNATIVES][METHODS];
};

struct power_run {
    struct trial trial;
    struct peers peers;
    double level;
    size_t runs;
};

/* The spread doubles on the scale of logarithms, about the baseline's median. */
static void worsen(struct trial *trial, enum alternative alternative)
{
    size_t count = trial->slice_rows[BASELINE];
    sort_values(trial->values[BASELINE], count);
    double median = trial->values[BASELINE][count / 2], *values = trial->values[CANDIDATE];
    trial_draw(trial, 1);
    for (size_t i = 0; i < trial->slice_rows[CANDIDATE]; i++) {
        if (alternative == WIDER)
            values[i] *= values[i] / median;
        else if (gsl_rng_uniform(trial->rng) < 0.1)
            values[i] *= 10;
    }
}

static double best_peer_power(struct power_run *run, double scale)
{
    size_t found[PEER_COUNT] = {0}, runs = run->runs / 3;
    for (size_t i = 0; i < runs; i++) {
        bool fired[PEER_COUNT];
        trial_draw(&run->trial, scale);
        peers_judge(&run->peers, run->level, fired);
        for (enum peer peer = 0; peer < PEER_COUNT; peer++)
            found[peer] += fired[peer];
    }
    return fmax((double)found[PEER_WELCH],
                fmax((double)found[PEER_KS], (double)found[PEER_MANN_WHITNEY])) /
           (double)runs;
}

static double find_scale(struct power_run *run)
{
    double low = log(0.001), high = log(LARGEST_SCALE - 1);
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double middle = (low + high) / 2;
        *(best_peer_power(run, 1 + exp(middle)) < TARGET_POWER ? &low : &high) = middle;
    }
    return 1 + exp((low + high) / 2);
}

/* A scaling must fail. The other changes may be the envelope's to find, so a warning counts. */
static void measure(struct power_run *run, enum alternative alternative, double scale,
                    struct share found[METHODS])
{
    for (size_t i = 0; i < run->runs; i++) {
        bool fired[PEER_COUNT];
        if (alternative == SCALED)
            trial_draw(&run->trial, scale);
        else
            worsen(&run->trial, alternative);
        enum status verdict = trial_judge(&run->trial)->verdict;
        share_add(&found[GATE],
                  alternative == SCALED ? verdict == STATUS_FAIL : verdict != STATUS_PASS);
        peers_judge(&run->peers, run->level, fired);
        for (enum peer peer = 0; peer < PEER_COUNT; peer++)
            share_add(&found[peer], fired[peer]);
    }
}

struct power_grid {
    const struct study_options *study;
    struct power_cell *cells;
    size_t count;
};

static void run_cell(void *context, size_t index)
{
    const struct power_grid *grid = context;
    struct power_cell *cell = &grid->cells[index];
    struct power_run run = {.level = levels[cell->level].one_sided,
                            .runs = grid->study->quick ? 150 : 3000};
    trial_open(&run.trial, (struct trial_form){&data_shapes[cell->shape], sizes[cell->size], 1,
                                               index, levels[cell->level].policy, false, false});
    peers_open(&run.peers, &run.trial);
    double scale = find_scale(&run);
    for (enum alternative alternative = 0; alternative < (grid->study->quick ? 1 : ALTERNATIVES);
         alternative++)
        measure(&run, alternative, scale, cell->found[alternative]);
    const struct share *found = cell->found[SCALED];
    if (grid->study->verbose)
        fprintf(
            stderr, "%-15s %3zu/%-3zu at %-5g x%-7.3f gate %3.0f Welch %3.0f KS %3.0f MW %3.0f\n",
            data_shapes[cell->shape].name, sizes[cell->size].baseline, sizes[cell->size].candidate,
            run.level, scale, share_percent(found[GATE]), share_percent(found[PEER_WELCH]),
            share_percent(found[PEER_KS]), share_percent(found[PEER_MANN_WHITNEY]));
    peers_close(&run.peers);
    trial_close(&run.trial);
}

/* Over the cells of one shape, or of all if `shape` is ALL_SHAPES. */
struct power_row {
    size_t shape;
    enum alternative alternative;
};

static double mean_power(const struct power_grid *grid, struct power_row selection, size_t level,
                         size_t method)
{
    struct share all = {0, 0};
    for (const struct power_cell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
        if (cell->level != level ||
            (selection.shape != ALL_SHAPES && cell->shape != selection.shape))
            continue;
        all.hits += cell->found[selection.alternative][method].hits;
        all.runs += cell->found[selection.alternative][method].runs;
    }
    return share_percent(all) / 100;
}

static void print_row(const struct power_grid *grid, const char *name, struct power_row selection)
{
    static const size_t methods[] = {GATE, PEER_WELCH, PEER_KS, PEER_MANN_WHITNEY};
    printf("| %s |", name);
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        printf(" %.3f, %.3f |", mean_power(grid, selection, 0, methods[i]),
               mean_power(grid, selection, 1, methods[i]));
    putchar('\n');
}

static void print_worst_loss(const struct power_grid *grid, size_t level)
{
    const struct power_cell *worst = NULL;
    double largest = 0;
    for (const struct power_cell *cell = grid->cells; cell < grid->cells + grid->count; cell++) {
        const struct share *found = cell->found[SCALED];
        double loss = share_percent(found[PEER_MANN_WHITNEY]) - share_percent(found[GATE]);
        if (cell->level == level && loss > largest) {
            largest = loss;
            worst = cell;
        }
    }
    if (worst)
        printf("At %g, the gate trails Mann-Whitney most on %s at %zu/%zu: %.2f against %.2f.\n",
               levels[level].one_sided, data_shapes[worst->shape].name, sizes[worst->size].baseline,
               sizes[worst->size].candidate, share_percent(worst->found[SCALED][GATE]) / 100,
               share_percent(worst->found[SCALED][PEER_MANN_WHITNEY]) / 100);
}

static bool keeps_its_lead(const struct power_grid *grid, size_t level)
{
    struct power_row all = {ALL_SHAPES, SCALED};
    double lead =
        mean_power(grid, all, level, GATE) - mean_power(grid, all, level, PEER_MANN_WHITNEY);
    /* The difference of two correlated shares has a standard error of under 0.4 / sqrt(runs). */
    double runs = (double)(grid->cells->found[SCALED][GATE].runs * grid->count) / LEVELS;
    if (lead + 3 * 0.4 / sqrt(runs) >= levels[level].lead || grid->study->shape)
        return true;
    fprintf(stderr,
            "BROKEN: power at %g is %+.3f from Mann-Whitney's, and should be %+.2f or more\n",
            levels[level].one_sided, lead, levels[level].lead);
    return false;
}

bool study_power(const struct study_options *study)
{
    struct power_grid grid = {.study = study};
    for (size_t shape = 0; shape < SMOOTH_SHAPES; shape++)
        for (size_t i = 0;
             study_includes(study, data_shapes[shape].name) && i < POWER_SIZES * LEVELS; i++)
            *ARRAY_APPEND(grid.cells, grid.count) =
                (struct power_cell){.shape = shape, .size = i / LEVELS, .level = i % LEVELS};
    parallel_for(grid.count, study->threads, run_cell, &grid);
    puts("| change | stochgate | Welch | KS | Mann-Whitney |\n|---|---|---|---|---|");
    for (size_t shape = 0; shape < SMOOTH_SHAPES; shape++)
        if (study_includes(study, data_shapes[shape].name))
            print_row(&grid, data_shapes[shape].name, (struct power_row){shape, SCALED});
    for (enum alternative alternative = 0; alternative < (study->quick ? 1 : ALTERNATIVES);
         alternative++)
        print_row(&grid, alternative_names[alternative],
                  (struct power_row){ALL_SHAPES, alternative});
    putchar('\n');
    bool held = true;
    for (size_t level = 0; level < LEVELS; level++) {
        print_worst_loss(&grid, level);
        held &= keeps_its_lead(&grid, level);
    }
    putchar('\n');
    free(grid.cells);
    return held;
}
