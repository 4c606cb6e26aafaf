/* The gate at its defaults, where lower is better, on the data of hard_cases.h. Each row's number
 * of runs is fixed here, and nothing is measured twice. */
#include "hard_cases.h"

#include <stdio.h>

#include "base/system/parallel.h"

enum { NORMAL = 0, LOGNORMAL = 3, SPIKES = 7 }; /* in data_shapes[] */
enum { QUICK_DIVISOR = 10, FEWEST_QUICK_RUNS = 55 };

/* The share must be at most `most`, and at least `least`. */
static const struct row {
    const char *name;
    hard_case *make_run;
    double parameter;
    size_t count, slices, shape, runs;
    double least, most;
} rows[] = {
    {"alarms: AR(1) of 0.5, 30 a side", autoregression_alarms, 0.5, 30, 1, NORMAL, 10000, 0, 0.06},
    {"alarms: AR(1) of 0.8, 30 a side", autoregression_alarms, 0.8, 30, 1, NORMAL, 10000, 0, 0.06},
    {"alarms: AR(1) of 0.9, 2,000 a side", autoregression_alarms, 0.9, 2000, 1, NORMAL, 2000, 0,
     0.06},
    {"alarms: a queue at 70% load, 2,000 a side", queue_alarms, 0.7, 2000, 1, NORMAL, 2000, 0,
     0.06},
    {"alarms: one command timed twice by hyperfine, 30 a side", hyperfine_alarms, 0, 30, 1, NORMAL,
     55, 0, 0.08},
    {"flagged: a tenth of 2,000 in a row tripled, independent", burst_is_flagged, 0, 2000, 1,
     NORMAL, 500, 0.97, 1},
    {"flagged: the same, AR(1) of 0.5", burst_is_flagged, 0.5, 2000, 1, NORMAL, 500, 0, 1},
    {"flagged: one of 20 spiky benchmarks doubled, 5 a side", doubling_is_flagged, 0, 5, 20, NORMAL,
     4000, 0.75, 1},
    {"flagged: the same, 8 a side", doubling_is_flagged, 0, 8, 20, NORMAL, 2000, 0.90, 1},
    {"flagged: the same, 10 a side", doubling_is_flagged, 0, 10, 20, NORMAL, 2000, 0.97, 1},
    {"alarms at +12% that a spike silences: 5 a side, sd 5%", spike_silences, 5, 5, 1, NORMAL,
     10000, 0, 0.02},
    {"the same, sd 10%", spike_silences, 10, 5, 1, NORMAL, 10000, 0, 0.02},
    {"the same, 10 a side, sd 10%", spike_silences, 10, 10, 1, NORMAL, 4000, 0, 1},
    {"no alarm, though past `warn` with an interval above zero: normal, 10 a side",
     status_contradicts_interval, 1.2, 10, 1, NORMAL, 4000, 0, 0},
    {"the same, 5% spikes, 5 a side", status_contradicts_interval, 1.3, 5, 1, SPIKES, 4000, 0, 0},
    {"the same, lognormal 1, 30 a side", status_contradicts_interval, 3, 30, 1, LOGNORMAL, 4000, 0,
     0},
    {"still unsure with the values advised: normal, 10 a side, no change", advice_leaves_unsure, 1,
     10, 1, NORMAL, 2000, 0, 0.2},
    {"the same, +3%", advice_leaves_unsure, 1.03, 10, 1, NORMAL, 2000, 0, 0.2},
    {"the same, +8%", advice_leaves_unsure, 1.08, 10, 1, NORMAL, 2000, 0, 0.2},
    {"the same, 5% spikes, 10 a side, +3%", advice_leaves_unsure, 1.03, 10, 1, SPIKES, 500, 0, 0.2},
    {"the same, lognormal 1, 30 a side, no change", advice_leaves_unsure, 1, 30, 1, LOGNORMAL, 500,
     0, 0.2},
};

struct hard_study {
    const struct study_options *study;
    struct share shares[COUNT_OF(rows)];
};

static void run_row(void *context, size_t index)
{
    struct hard_study *hard = context;
    const struct row *row = &rows[index];
    size_t runs = hard->study->quick ? row->runs / QUICK_DIVISOR : row->runs;
    if (!study_includes(hard->study, row->name))
        return;
    struct hard_run run = {.study = hard->study, .parameter = row->parameter};
    trial_open(&run.trial, (struct trial_form){&data_shapes[row->shape],
                                               {row->count, row->count},
                                               row->slices,
                                               index,
                                               "metrics: {value: {better: lower}}",
                                               row->slices > 1,
                                               false});
    for (size_t i = 0; i < runs || i < FEWEST_QUICK_RUNS; i++)
        row->make_run(&run);
    hard->shares[index] = run.share;
    trial_close(&run.trial);
}

bool study_hard_cases(const struct study_options *study)
{
    struct hard_study hard = {.study = study};
    parallel_for(COUNT_OF(rows), study->threads, run_row, &hard);
    bool held = true;
    puts("| case | share | of runs |\n|---|--:|--:|");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct share share = hard.shares[i];
        if (share.runs)
            printf("| %s | %.1f%% | %zu |\n", rows[i].name, share_percent(share), share.runs);
        if (share_is_above(share, rows[i].most) || share_is_below(share, rows[i].least))
            held = study_broken("a hard case", rows[i].name, share);
    }
    putchar('\n');
    return held;
}
