/* Values whose neighbours are alike. */
#include <gsl/gsl_randist.h>

#include "hard_cases.h"

/* A queue has forgotten that it started empty after this many arrivals. */
enum { QUEUE_WARMUP = 500 };

enum { LONG = 1000 };

static void count_alarm(struct hard_run *run)
{
    share_add(&run->share, trial_judge(&run->trial)->verdict != STATUS_PASS);
}

/* A stationary AR(1) series, with a mean of 100 and an sd of 10. A long one is lognormal, with a
 * sigma of 0.5, or else its noise would stay within the tolerance whatever the test. */
static void draw_autoregression(struct trial *trial, double correlation)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        double level = gsl_ran_gaussian_ziggurat(trial->rng, 1);
        for (size_t i = 0; i < trial->slice_rows[side]; i++) {
            level = correlation * level +
                    gsl_ran_gaussian_ziggurat(trial->rng, sqrt(1 - correlation * correlation));
            trial->values[side][i] =
                trial->slice_rows[side] < LONG ? 100 + 10 * level : exp(level / 2);
        }
    }
}

void autoregression_alarms(struct hard_run *run)
{
    draw_autoregression(&run->trial, run->parameter);
    count_alarm(run);
}

/* The time in an M/M/1 queue, by Lindley's recursion. */
void queue_alarms(struct hard_run *run)
{
    struct trial *trial = &run->trial;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        double time = 0;
        for (size_t i = 0; i < QUEUE_WARMUP + trial->slice_rows[side]; i++) {
            double gap = gsl_ran_exponential(trial->rng, 1 / run->parameter);
            time = fmax(time - gap, 0) + gsl_ran_exponential(trial->rng, 1);
            if (i >= QUEUE_WARMUP)
                trial->values[side][i - QUEUE_WARMUP] = time;
        }
    }
    count_alarm(run);
}

/* hyperfine.csv has the times of 55 calls, in order, of hyperfine 1.15 on a shared, busy machine:
 *     hyperfine -N --warmup 3 --runs 30 'sort -n in.txt' 'sort -n in.txt'
 * The file that they sort holds the numbers from 1 to 30,000. */
void hyperfine_alarms(struct hard_run *run)
{
    struct table table = {0};
    const double *times = harness_read(&table, run->study->timings, "microseconds");
    size_t count = run->trial.slice_rows[BASELINE], first = run->share.runs * SIDE_COUNT * count;
    if (first + SIDE_COUNT * count > table.row_count)
        harness_stop("hyperfine.csv has too few rows");
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        memcpy(run->trial.values[side], times + first + side * count, count * sizeof *times);
    table_release(&table);
    count_alarm(run);
}

/* One tenth of the candidate's rows, all in a row, are three times as slow. */
void burst_is_flagged(struct hard_run *run)
{
    size_t count = run->trial.slice_rows[CANDIDATE], length = count / 10;
    size_t first = gsl_rng_uniform_int(run->trial.rng, count - length);
    draw_autoregression(&run->trial, run->parameter);
    for (size_t i = first; i < first + length; i++)
        run->trial.values[CANDIDATE][i] *= 3;
    count_alarm(run);
}
