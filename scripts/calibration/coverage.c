/* How often the 95% interval that a check shows holds the true change, from 30 values a side. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "study.h"
#include "trial.h"

static const double PROMISE = 0.93, TRUE_SCALE = 1.1;

static const struct variant {
    const char *name, *policy;
    bool for_rates;
} variants[] = {
    {"auto", "metrics: {value: {better: lower}}", true},
    {"mean", "metrics: {value: {better: lower, stat: mean}}", false},
    {"t", "metrics: {value: {better: lower, test: t}}", false},
    {"bootstrap", "metrics: {value: {better: lower, test: bootstrap}}", false},
    {"median", "metrics: {value: {better: lower, stat: median}}", false},
    {"p90", "metrics: {value: {better: lower, stat: p90}}", false},
    {"sd", "metrics: {value: {better: lower, stat: sd}}", false},
};
static const size_t counts[] = {30, 100};
enum {
    VARIANTS = COUNT_OF(variants),
    COUNTS = COUNT_OF(counts),
    CELLS = ALL_SHAPES * VARIANTS * COUNTS
};

struct coverage_grid {
    const struct study_options *study;
    struct share covered[CELLS];
};

static bool covers(const struct check *check, double change)
{
    double truth = check->change.relative ? change : change * check->baseline.value;
    return check->change.low <= truth && truth <= check->change.high;
}

static void run_cell(void *context, size_t index)
{
    struct coverage_grid *grid = context;
    const struct data_shape *shape = &data_shapes[index / COUNTS / VARIANTS];
    const struct variant *variant = &variants[index / COUNTS % VARIANTS];
    size_t count = counts[index % COUNTS], runs = grid->study->quick ? 250 : 4000;
    if (!study_includes(grid->study, shape->name) || (shape->binary && !variant->for_rates) ||
        (grid->study->quick && index % COUNTS))
        return;
    struct trial trial;
    trial_open(&trial,
               (struct trial_form){shape, {count, count}, 1, index, variant->policy, false, false});
    trial.options.verdict_only = false;
    /* Tied data give intervals of one point, so the truth must be the scale as it is rounded. */
    double scale = shape->rounded ? 1 : TRUE_SCALE, change = scale - 1;
    for (size_t i = 0; i < runs; i++) {
        trial_draw(&trial, scale);
        const struct check *check = trial_judge(&trial)->checks;
        while (!check_is_change(check))
            check++;
        share_add(&grid->covered[index], covers(check, change));
    }
    trial_close(&trial);
}

static bool print_shape(const struct coverage_grid *grid, size_t shape)
{
    bool held = true;
    printf("| %s |", data_shapes[shape].name);
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct share worst = {0, 0};
        for (size_t i = 0; i < COUNTS; i++) {
            struct share covered = grid->covered[(shape * VARIANTS + variant) * COUNTS + i];
            if (covered.runs && (!worst.runs || share_percent(covered) < share_percent(worst)))
                worst = covered;
        }
        if (worst.runs)
            printf(" %.1f |", share_percent(worst));
        else
            printf(" |");
        if (worst.runs && share_is_below(worst, PROMISE))
            held = study_broken(variants[variant].name, data_shapes[shape].name, worst);
    }
    putchar('\n');
    return held;
}

bool study_coverage(const struct study_options *study)
{
    struct coverage_grid *grid = memory_zeroed(1, sizeof *grid);
    grid->study = study;
    parallel_for(CELLS, study->threads, run_cell, grid);
    printf("| data |");
    for (size_t variant = 0; variant < VARIANTS; variant++)
        printf(" %s |", variants[variant].name);
    printf("\n|---|");
    for (size_t variant = 0; variant < VARIANTS; variant++)
        printf("--:|");
    putchar('\n');
    bool held = true;
    for (size_t shape = 0; shape < ALL_SHAPES; shape++)
        if (study_includes(study, data_shapes[shape].name))
            held &= print_shape(grid, shape);
    putchar('\n');
    free(grid);
    return held;
}
