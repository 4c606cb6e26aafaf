/* False alarms on golden sets and rates: under `cases: fixed`, `repeats`, the warning for rare
 * failures, and with too few cases for an exact test. A cell draws its cases once, and keeps them.
 */
#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "study.h"
#include "trial.h"

static const double PROMISE = 0.05, TOLERATED = 0.95;
enum { RUNS = 2000, QUICK_RUNS = 50 };

/* A case's level is its chance to pass, or its mean score. */
struct case_source {
    const char *name;
    double (*level)(gsl_rng *rng);
    double (*repeat)(gsl_rng *rng, double level);
};

static double even_chance(gsl_rng *rng)
{
    (void)rng;
    return 0.5;
}

static double mostly_sure(gsl_rng *rng)
{
    double which = gsl_rng_uniform(rng);
    return which < 0.7 ? 1 : which < 0.8 ? 0 : gsl_rng_uniform(rng);
}

static double seldom_failing(gsl_rng *rng)
{
    return gsl_ran_flat(rng, 0.96, 1);
}

static double rarely_failing(gsl_rng *rng)
{
    return gsl_ran_flat(rng, 0.996, 1);
}

static double any_size(gsl_rng *rng)
{
    return gsl_ran_lognormal(rng, 0, 1);
}

static double pass_or_fail(gsl_rng *rng, double level)
{
    return gsl_rng_uniform(rng) < level;
}

static double skewed(gsl_rng *rng, double level)
{
    return gsl_ran_exponential(rng, level);
}

/* The same score, but for one repeat in ten. */
static double seldom_halved(gsl_rng *rng, double level)
{
    return level * (gsl_rng_uniform(rng) < 0.1 ? 0.5 : 1) / 0.95;
}

static const struct case_source outcomes[] = {{"even", even_chance, pass_or_fail},
                                              {"mostly sure", mostly_sure, pass_or_fail},
                                              {"seldom failing", seldom_failing, pass_or_fail},
                                              {0}};
static const struct case_source scores[] = {
    {"skewed", any_size, skewed}, {"seldom halved", any_size, seldom_halved}, {0}};
static const struct case_source rare[] = {{"seldom failing", seldom_failing, pass_or_fail},
                                          {"rarely failing", rarely_failing, pass_or_fail},
                                          {0}};

struct design {
    size_t slices, cases; /* the cases are those of each slice */
    struct size repeats;
};

static const struct design repeated[] = {{1, 5, {2, 2}},
                                         {1, 5, {5, 5}},
                                         {1, 5, {10, 2}},
                                         {1, 5, {2, 10}},
                                         {1, 60, {2, 2}},
                                         {1, 60, {5, 5}},
                                         {1, 60, {6, 2}},
                                         {1, 60, {2, 6}},
                                         {10, 5, {2, 2}},
                                         {10, 5, {5, 5}},
                                         {0}};
static const struct design many[] = {{1, 500, {1, 1}}, {1, 5000, {1, 1}}, {5, 500, {1, 1}}, {0}};
static const struct design few[] = {
    {1, 5, {1, 1}}, {4, 5, {1, 1}}, {15, 5, {1, 1}}, {4, 7, {1, 1}}, {0}};

struct golden_row {
    const char *name, *keys;
    const struct case_source *sources;
    const struct design *designs;
    enum repeats_rule rule;
    bool is_limit; /* a `min` at the true value, judged by proof, stands for the tolerance */
};

#define PAIRED "pair_by: case\n"
#define FIXED PAIRED "cases: fixed\n"

static const struct golden_row rows[] = {
    {"`cases: fixed`, outcomes", FIXED, outcomes, repeated, REPEATS_MEAN, false},
    {"`cases: fixed`, scores", FIXED, scores, repeated, REPEATS_MEAN, false},
    {"`repeats: all`", PAIRED "repeats: all\n", outcomes, repeated, REPEATS_ALL, false},
    {"`repeats: any`", PAIRED "repeats: any\n", outcomes, repeated, REPEATS_ANY, false},
    {"fixed, `all`", FIXED "repeats: all\n", outcomes, repeated, REPEATS_ALL, false},
    {"fixed, `any`", FIXED "repeats: any\n", outcomes, repeated, REPEATS_ANY, false},
    {"fixed, a proven `min`", FIXED, outcomes, repeated, REPEATS_MEAN, true},
    {"fixed, `all`, a proven `min`", FIXED "repeats: all\n", outcomes, repeated, REPEATS_ALL, true},
    {"rare failures", "", rare, many, REPEATS_MEAN, false},
    {"rare failures, paired", PAIRED, rare, many, REPEATS_MEAN, false},
    {"few cases", "", outcomes, few, REPEATS_MEAN, false},
    {"few cases, paired", PAIRED, outcomes, few, REPEATS_MEAN, false},
};

enum scenario { AT_TOLERANCE, UNCHANGED, SCENARIOS };

struct golden_cell {
    const struct golden_row *row;
    const struct case_source *source;
    const struct design *design;
    enum scenario scenario;
    size_t runs;
    struct share alarms;
};

static double reduced_level(double level, enum repeats_rule rule, double repeats)
{
    return rule == REPEATS_ALL   ? pow(level, repeats)
           : rule == REPEATS_ANY ? 1 - pow(1 - level, repeats)
                                 : level;
}

/* The level at which what is compared has fallen by exactly the tolerance. */
static double tolerated_level(const struct golden_cell *cell, double level)
{
    struct size each = cell->design->repeats;
    double repeats = fmin((double)each.baseline, (double)each.candidate);
    double reduced = TOLERATED * reduced_level(level, cell->row->rule, repeats);
    return reduced_level(reduced, cell->row->rule, 1 / repeats);
}

static const char *write_policy(const struct golden_cell *cell, const double *levels,
                                struct arena *arena)
{
    if (!cell->row->is_limit)
        return arena_printf(arena, "%smetrics: {value: {better: %s}}", cell->row->keys,
                            cell->scenario == UNCHANGED ? "same" : "higher");
    double sum = 0;
    for (size_t i = 0; i < cell->design->cases; i++)
        sum += reduced_level(levels[i], cell->row->rule, (double)cell->design->repeats.candidate);
    return arena_printf(arena,
                        "%smetrics: {value: {fail: off, warn: off, judge: proven, min: %.12g}}",
                        cell->row->keys, sum / (double)cell->design->cases);
}

/* Every slice has cases of the same levels. */
static void draw_side(double *values, const struct golden_cell *cell, const double *levels,
                      size_t repeats, gsl_rng *rng)
{
    for (size_t slice = 0; slice < cell->design->slices; slice++)
        for (size_t i = 0; i < cell->design->cases; i++)
            for (size_t repeat = 0; repeat < repeats; repeat++)
                *values++ = cell->source->repeat(rng, levels[i]);
}

static void run_cell(void *context, size_t index)
{
    struct golden_cell *cell = (struct golden_cell *)context + index;
    const struct design *design = cell->design;
    const size_t repeats[] = {design->repeats.baseline, design->repeats.candidate};
    struct arena arena = {0};
    double *levels = arena_array(&arena, design->cases, sizeof *levels);
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(rng, index + 1);
    for (size_t i = 0; i < design->cases; i++)
        levels[i] = cell->source->level(rng);
    struct trial trial;
    trial_open(&trial,
               (struct trial_form){.shape = &data_shapes[0],
                                   .size = {design->cases * repeats[0], design->cases * repeats[1]},
                                   .slices = design->slices,
                                   .policy = write_policy(cell, levels, &arena)});
    double *after = arena_array(&arena, design->cases, sizeof *after);
    for (size_t i = 0; i < design->cases; i++)
        after[i] = cell->scenario == UNCHANGED || cell->row->is_limit
                       ? levels[i]
                       : tolerated_level(cell, levels[i]);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        trial_add_labels(&trial.tables[side], "case", repeats[side]);
    while (cell->alarms.runs < cell->runs) {
        draw_side(trial.values[BASELINE], cell, levels, repeats[BASELINE], rng);
        draw_side(trial.values[CANDIDATE], cell, after, repeats[CANDIDATE], rng);
        enum status verdict = trial_judge(&trial)->verdict;
        share_add(&cell->alarms,
                  verdict >= (cell->scenario == UNCHANGED ? STATUS_WARN : STATUS_FAIL));
    }
    trial_close(&trial);
    gsl_rng_free(rng);
    arena_release(&arena);
}

/* Prints the worst cell of one row and scenario, and says whether all kept the promise. */
static bool measure_row(const struct study_options *study, struct golden_cell form)
{
    struct golden_cell *cells = NULL;
    size_t count = 0;
    for (form.source = form.row->sources; form.source->name; form.source++)
        for (form.design = form.row->designs; form.design->cases; form.design++)
            *ARRAY_APPEND(cells, count) = form;
    parallel_for(count, study->threads, run_cell, cells);
    double worst = 0;
    bool held = true;
    for (const struct golden_cell *cell = cells; cell < cells + count; cell++) {
        const struct design *design = cell->design;
        if (study->verbose)
            fprintf(stderr, "%s, %s, %zu x %zu cases, %zu/%zu repeats: %.1f%%\n", form.row->name,
                    cell->source->name, design->slices, design->cases, design->repeats.baseline,
                    design->repeats.candidate, share_percent(cell->alarms));
        worst = fmax(worst, share_percent(cell->alarms));
        if (share_is_above(cell->alarms, PROMISE))
            held = study_broken(form.row->name, cell->source->name, cell->alarms);
    }
    printf(" %.1f |", worst);
    free(cells);
    return held;
}

bool study_golden(const struct study_options *study)
{
    bool held = true;
    puts("| setting | at the tolerance | no change |\n|---|--:|--:|");
    for (const struct golden_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!study_includes(study, row->name))
            continue;
        printf("| %s |", row->name);
        for (enum scenario scenario = 0; scenario < SCENARIOS; scenario++) {
            struct golden_cell form = {
                .row = row, .scenario = scenario, .runs = study->quick ? QUICK_RUNS : RUNS};
            if (scenario == UNCHANGED ? row->is_limit : row->designs != repeated)
                fputs(" |", stdout);
            else
                held &= measure_row(study, form);
        }
        puts("");
    }
    puts("");
    return held;
}
