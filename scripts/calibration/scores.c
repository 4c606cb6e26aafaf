/* Scores and gaps whose truth is exactly at the tolerance or the limit: the share of checks that
 * are proven beyond it, and of intervals that hold the truth. */
#include <gsl/gsl_randist.h>
#include <stdio.h>

#include "base/memory/buffer.h"
#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/checks/kinds.h"
#include "models.h"
#include "study.h"
#include "trial.h"

static const double ALPHA = 0.05, PROMISE = 0.05, COVERAGE = 0.93, ROUNDING = 1e-12;

/* The share of a row's variance that its pair, or its cluster, has in common. */
static const double PAIR_SHARE = 0.8, CLUSTER_SHARE = 0.2;

static const struct scale {
    size_t rows, runs;
} scales[] = {{30, 400}, {200, 150}};

/* Of each cell's runs, the first few are judged again for the verdict alone. */
enum { QUICK_RUNS = 20, TWICE_JUDGED_RUNS = 5, CLUSTERS = 10 };

/* The groups are alike, or every other one has less skill. */
static const double other_skills[] = {HIGH_SKILL, LOW_SKILL};

enum { SCALES = COUNT_OF(scales), LAYOUTS = LAYOUT_CLUSTERED + 1, GAPS = COUNT_OF(other_skills) };
enum { MODEL_CELLS = ALL_MODELS * LAYOUTS * SCALES, GAP_CELLS = ALL_MODELS * GAPS * SCALES };

/* How the checks of one kind fared. */
struct kind_shares {
    const struct check_kind *kind;
    double truth;
    struct share alarms, covered;
};

struct experiment {
    struct kind_shares main, limit;
    struct share other_verdicts;
};

struct experiments {
    const struct study_options *study;
    struct experiment of_models[MODEL_CELLS], of_gaps[GAP_CELLS];
};

static void spell_number(struct buffer *text, double number)
{
    buffer_printf(text, "%g", number);
}

static void spell_words(struct buffer *text, double right)
{
    for (int word = 0; word < ANSWER_WORDS; word++)
        buffer_add_string(text, word < right ? "right " : "wrong ");
}

/* Classes and texts are read as labels, so they are written out as a file would have them. */
static void spell_column(struct table *table, const char *name,
                         void (*spell)(struct buffer *text, double number))
{
    struct column *column = table_find(table, name);
    struct buffer text = {0};
    dictionary_release(&column->texts);
    column->labels = memory_resize(column->labels, table->row_count, sizeof *column->labels);
    for (size_t row = 0; row < table->row_count; row++) {
        buffer_truncate(&text, 0);
        spell(&text, column->numbers[row]);
        column->labels[row] = dictionary_add(&column->texts, text.bytes, text.length);
    }
    buffer_release(&text);
}

/* Adds the column `truth`, and `unit`, which labels each row with `unit_of` its number. */
static void open_trial(struct trial *trial, struct trial_form form, size_t (*unit_of)(size_t row))
{
    static const struct data_shape plain = {.layout = LAYOUT_PLAIN};
    form.shape = &plain;
    form.slices = 1;
    trial_open(trial, form);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        trial_add_numbers(trial, side, "truth");
        double *units = trial_add_numbers(trial, side, "unit");
        for (size_t row = 0; row < trial->slice_rows[side]; row++)
            units[row] = (double)unit_of(row);
        spell_column(&trial->tables[side], "unit", spell_number);
    }
}

/* A check that could not be tested counts in neither share. */
static void count_checks(struct kind_shares *shares, const struct result *result)
{
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        if (check->kind != shares->kind || isnan(check->test.p))
            continue;
        share_add(&shares->alarms, check->test.p <= ALPHA);
        share_add(&shares->covered, !(check->change.low > shares->truth + ROUNDING) &&
                                        !(check->change.high < shares->truth - ROUNDING));
    }
}

static void judge(struct experiment *experiment, struct trial *trial)
{
    trial->options.verdict_only = false;
    const struct result *result = trial_judge(trial);
    count_checks(&experiment->main, result);
    count_checks(&experiment->limit, result);
    if (experiment->other_verdicts.runs == TWICE_JUDGED_RUNS)
        return;
    enum status verdict = result->verdict;
    trial->options.verdict_only = true;
    trial->options.seed--;
    share_add(&experiment->other_verdicts, trial_judge(trial)->verdict != verdict);
}

static bool includes(const struct study_options *study, const struct model *model)
{
    return study_includes(study, "scores") || study_includes(study, model->name);
}

static bool is_mix(const struct model *model)
{
    return strcmp(model->score, "categories") == 0;
}

static size_t count_runs(const struct study_options *study, size_t scale)
{
    return !study->quick ? scales[scale].runs : scale ? 0 : QUICK_RUNS;
}

static size_t own_unit(size_t row)
{
    return row;
}

static size_t cluster_of(size_t row)
{
    return row % CLUSTERS;
}

/* A standard normal, of whose variance `share` comes from the standard normal `common`. */
static double draw_noise(gsl_rng *rng, double common, double share)
{
    return sqrt(share) * common + sqrt(1 - share) * gsl_ran_gaussian_ziggurat(rng, 1);
}

static void spell_answers(struct table *table, const struct model *model)
{
    bool is_text = strcmp(model->score, "similarity") == 0;
    spell_column(table, "truth", is_text ? spell_words : spell_number);
    spell_column(table, "value", is_text ? spell_words : spell_number);
}

static void draw_answers(struct trial *trial, const struct model *model, enum layout layout)
{
    double clusters[SIDE_COUNT][CLUSTERS];
    for (size_t i = 0; i < (size_t)SIDE_COUNT * CLUSTERS; i++)
        clusters[i / CLUSTERS][i % CLUSTERS] = draw_noise(trial->rng, 0, 0);
    for (size_t row = 0; row < trial->slice_rows[BASELINE]; row++) {
        double position = gsl_rng_uniform(trial->rng), pair = draw_noise(trial->rng, 0, 0);
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
            struct attempt attempt = {trial->rng, position, 0, side ? LOW_SKILL : HIGH_SKILL};
            if (layout == LAYOUT_PAIRED) {
                attempt.noise = draw_noise(trial->rng, pair, PAIR_SHARE);
            } else {
                attempt.position = gsl_rng_uniform(trial->rng);
                attempt.noise = draw_noise(trial->rng, clusters[side][row % CLUSTERS],
                                           layout == LAYOUT_CLUSTERED ? CLUSTER_SHARE : 0);
            }
            struct answer answer = model->answer(model, attempt);
            table_find(&trial->tables[side], "truth")->numbers[row] = answer.label;
            trial->values[side][row] = answer.prediction;
        }
    }
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        spell_answers(&trial->tables[side], model);
}

/* A bare tolerance of 0 would show the change as a share. */
static void write_policy(struct buffer *policy, const struct model *model, enum layout layout,
                         const struct experiment *experiment)
{
    static const char *const designs[] = {"", "pair_by: unit\n", "cluster_by: unit\n"};
    buffer_printf(policy, "%smetrics: {s: {score: %s, judge: proven, %s, fail: %.17g%s",
                  designs[layout], model->score,
                  is_mix(model) ? "column: truth" : "label: truth, prediction: value",
                  fabs(experiment->main.truth), experiment->main.truth == 0 ? "pp" : "");
    if (layout == LAYOUT_PLAIN && !is_mix(model))
        buffer_printf(policy, ", %s: %.17g", model->lower ? "max" : "min", experiment->limit.truth);
    buffer_add_string(policy, "}}");
}

static void run_model(void *context, size_t index)
{
    struct experiments *all = context;
    struct experiment *experiment = &all->of_models[index];
    const struct model *model = &models[index / SCALES / LAYOUTS];
    if (!includes(all->study, model))
        return;
    enum layout layout = index / SCALES % LAYOUTS;
    size_t rows = scales[index % SCALES].rows, runs = count_runs(all->study, index % SCALES);
    double score = model->truth(model, LOW_SKILL), change = score - model->truth(model, HIGH_SKILL);
    *experiment = (struct experiment){.main = {.kind = &change_check, .truth = change},
                                      .limit = {.kind = &limit_check, .truth = score}};
    struct buffer policy = {0};
    write_policy(&policy, model, layout, experiment);
    struct trial trial;
    open_trial(&trial,
               (struct trial_form){.size = {rows, rows}, .seed = index, .policy = policy.bytes},
               layout == LAYOUT_CLUSTERED ? cluster_of : own_unit);
    for (size_t run = 0; run < runs; run++) {
        draw_answers(&trial, model, layout);
        judge(experiment, &trial);
    }
    trial_close(&trial);
    buffer_release(&policy);
}

/* Two small groups, then four that share the rest as 1:1:2:4. */
enum { SMALLEST_GROUP = 5, SMALL_ROWS = 3 * SMALLEST_GROUP, LARGE_PARTS = 8 };

static size_t group_of(size_t row)
{
    static const size_t large_groups[LARGE_PARTS] = {2, 3, 4, 4, 5, 5, 5, 5};
    return row < SMALL_ROWS ? row >= SMALLEST_GROUP : large_groups[row % LARGE_PARTS];
}

static void draw_groups(struct trial *trial, const struct model *model, double other_skill)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        struct table *table = &trial->tables[side];
        for (size_t row = 0; row < table->row_count; row++) {
            struct attempt attempt = {trial->rng, gsl_rng_uniform(trial->rng), 0,
                                      group_of(row) % 2 ? other_skill : HIGH_SKILL};
            attempt.noise = draw_noise(trial->rng, 0, 0);
            struct answer answer = model->answer(model, attempt);
            table_find(table, "truth")->numbers[row] = answer.label;
            trial->values[side][row] = answer.prediction;
        }
        spell_answers(table, model);
    }
}

/* A gap needs no baseline, so that side has a single row. */
static void run_gap(void *context, size_t index)
{
    struct experiments *all = context;
    struct experiment *experiment = &all->of_gaps[index];
    const struct model *model = &models[index / SCALES / GAPS];
    if (!includes(all->study, model) || is_mix(model))
        return;
    double skill = other_skills[index / SCALES % GAPS];
    double gap = fabs(model->truth(model, HIGH_SKILL) - model->truth(model, skill));
    *experiment = (struct experiment){.main = {.kind = &gap_check, .truth = gap},
                                      .limit = {.kind = &limit_check}};
    struct buffer policy = {0};
    buffer_printf(&policy,
                  "metrics: {s: {score: %s, label: truth, prediction: value, too_few: pass, "
                  "max_gap: {by: unit, limit: %.17g}}}",
                  model->score, gap);
    struct size size = {1, SMALL_ROWS + LARGE_PARTS * scales[index % SCALES].rows};
    struct trial trial;
    open_trial(&trial, (struct trial_form){.size = size, .seed = index, .policy = policy.bytes},
               group_of);
    for (size_t run = 0; run < count_runs(all->study, index % SCALES); run++) {
        draw_groups(&trial, model, skill);
        judge(experiment, &trial);
    }
    trial_close(&trial);
    buffer_release(&policy);
}

static bool shares_hold(const struct kind_shares *shares, const char *name)
{
    if (share_is_above(shares->alarms, PROMISE))
        return study_broken("false alarms", name, shares->alarms);
    return !share_is_below(shares->covered, COVERAGE) ||
           study_broken("coverage", name, shares->covered);
}

static struct share share_sum(struct share left, struct share right)
{
    return (struct share){left.hits + right.hits, left.runs + right.runs};
}

/* Prints one cell over all scales, and says whether the promises held at each. */
static bool print_cell(const struct experiment *scaled, bool of_limit, const char *name)
{
    bool held = true;
    struct share alarms = {0}, covered = {0};
    for (size_t i = 0; i < SCALES; i++) {
        const struct kind_shares *shares = of_limit ? &scaled[i].limit : &scaled[i].main;
        held &= shares_hold(shares, name);
        if (!of_limit && scaled[i].other_verdicts.hits)
            held = study_broken("another verdict with no report", name, scaled[i].other_verdicts);
        alarms = share_sum(alarms, shares->alarms);
        covered = share_sum(covered, shares->covered);
    }
    if (covered.runs)
        printf(" %.1f, %.1f |", share_percent(alarms), share_percent(covered));
    else
        fputs(" - |", stdout);
    return held && (covered.runs || of_limit || study_broken("nothing was tested", name, covered));
}

static bool print_model(const struct experiments *all, size_t index)
{
    const struct model *model = &models[index];
    const struct experiment *first = &all->of_models[index * LAYOUTS * SCALES];
    bool held = true;
    printf("| %s |", model->name);
    for (size_t layout = 0; layout < LAYOUTS; layout++)
        held &= print_cell(first + layout * SCALES, false, model->name);
    held &= print_cell(first, true, model->name);
    for (size_t gap = 0; gap < GAPS && !is_mix(model); gap++)
        held &= print_cell(&all->of_gaps[(index * GAPS + gap) * SCALES], false, model->name);
    puts(is_mix(model) ? " - | - |" : "");
    return held;
}

bool study_scores(const struct study_options *study)
{
    struct experiments all = {.study = study};
    parallel_for(MODEL_CELLS, study->threads, run_model, &all);
    parallel_for(GAP_CELLS, study->threads, run_gap, &all);
    bool held = true;
    size_t printed = 0;
    for (size_t i = 0; i < ALL_MODELS; i++) {
        if (!includes(study, &models[i]))
            continue;
        if (!printed++)
            puts("| score | rows | pairs | clusters | limit | no gap | a gap |\n"
                 "|---|---|---|---|---|---|---|");
        held &= print_model(&all, i);
    }
    if (printed)
        putchar('\n');
    return held;
}
