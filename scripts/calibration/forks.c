/* Real benchmark noise: 20 random benchmarks a run, five forks against five others of the same
 * code, and then with one of the benchmarks made 20% slower. The file has the columns benchmark,
 * fork and seconds, and each benchmark's ten forks stand together. */
#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "peers.h"
#include "study.h"

enum { FORKS = 10, SIDE_FORKS = FORKS / 2, BENCHMARKS = 20, GATE = PEER_COUNT };
static const double SLOWDOWN = 1.2, PROMISE = 0.02;

static const double *read_forks(struct table *table, const char *path)
{
    const double *seconds = harness_read(table, path, "seconds");
    if (table->row_count % FORKS || table->row_count / FORKS < BENCHMARKS)
        harness_stop("the forks need ten rows each of 20 benchmarks or more");
    return seconds;
}

static void deal(struct trial *trial, const double *seconds, size_t *order, size_t count)
{
    gsl_ran_shuffle(trial->rng, order, count, sizeof *order);
    for (size_t i = 0; i < BENCHMARKS; i++) {
        double forks[FORKS];
        memcpy(forks, seconds + order[i] * FORKS, sizeof forks);
        gsl_ran_shuffle(trial->rng, forks, FORKS, sizeof *forks);
        for (size_t j = 0; j < FORKS; j++)
            trial->values[j / SIDE_FORKS][i * SIDE_FORKS + j % SIDE_FORKS] = forks[j];
    }
}

struct fork_shares {
    struct share alarms[GATE + 1], flagged[GATE + 1];
};

static void judge_run(struct fork_shares *shares, struct trial *trial, struct peers *peers)
{
    bool before[PEER_COUNT], after[PEER_COUNT];
    share_add(&shares->alarms[GATE], trial_judge(trial)->verdict != STATUS_PASS);
    peers_judge(peers, 0.025, before);
    for (size_t j = 0; j < SIDE_FORKS; j++)
        trial->values[CANDIDATE][j] *= SLOWDOWN;
    share_add(&shares->flagged[GATE], first_slice_is_flagged(trial_judge(trial)));
    trial->form.slices = 1;
    peers_judge(peers, 0.025 / BENCHMARKS, after);
    trial->form.slices = BENCHMARKS;
    for (enum peer peer = 0; peer < PEER_COUNT; peer++) {
        share_add(&shares->alarms[peer], before[peer]);
        share_add(&shares->flagged[peer], after[peer]);
    }
}

bool study_forks(const struct study_options *study)
{
    if (!study->forks)
        return true;
    struct table table = {0};
    const double *seconds = read_forks(&table, study->forks);
    size_t count = table.row_count / FORKS, *order = memory_array(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    struct trial trial;
    struct peers peers;
    struct fork_shares shares = {0};
    trial_open(&trial, (struct trial_form){&data_shapes[0],
                                           {SIDE_FORKS, SIDE_FORKS},
                                           BENCHMARKS,
                                           1,
                                           "metrics: {value: {better: lower}}",
                                           true,
                                           false});
    peers_open(&peers, &trial);
    for (size_t run = 0; run < (study->quick ? 4000U : 40000U); run++) {
        deal(&trial, seconds, order, count);
        judge_run(&shares, &trial, &peers);
    }
    puts("| gate | false alarms | the slowdown flagged |\n|---|--:|--:|");
    for (size_t method = 0; method <= GATE; method++)
        printf("| %s | %.1f%% | %.1f%% |\n", method == GATE ? "stochgate" : peer_names[method],
               share_percent(shares.alarms[method]), share_percent(shares.flagged[method]));
    putchar('\n');
    peers_close(&peers);
    trial_close(&trial);
    table_release(&table);
    free(order);
    return !share_is_above(shares.alarms[GATE], PROMISE) ||
           study_broken("false alarms", "real forks", shares.alarms[GATE]);
}
