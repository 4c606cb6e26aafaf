/* Large changes among spikes, and what an unsure check says. */
#include <gsl/gsl_randist.h>

#include "hard_cases.h"

/* Each benchmark has 2% of noise, and 5% of its values are spikes of 3 to 10 times. */
void doubling_is_flagged(struct hard_run *run)
{
    struct trial *trial = &run->trial;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        for (size_t row = 0; row < trial->tables[side].row_count; row++) {
            double spike = gsl_rng_uniform(trial->rng) < 0.05 ? gsl_ran_flat(trial->rng, 3, 10) : 1;
            double scale = side == CANDIDATE && row < trial->slice_rows[side] ? 2 : 1;
            trial->values[side][row] =
                scale * spike * (100 + gsl_ran_gaussian_ziggurat(trial->rng, 2));
        }
    }
    share_add(&run->share, first_slice_is_flagged(trial_judge(trial)));
}

void spike_silences(struct hard_run *run)
{
    struct trial *trial = &run->trial;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        for (size_t row = 0; row < trial->slice_rows[side]; row++)
            trial->values[side][row] =
                (side == CANDIDATE ? 1.12 : 1) *
                (100 + gsl_ran_gaussian_ziggurat(trial->rng, run->parameter));
    if (trial_judge(trial)->verdict == STATUS_PASS)
        return;
    double *worst = trial->values[CANDIDATE];
    for (size_t row = 0; row < trial->slice_rows[CANDIDATE]; row++)
        worst = trial->values[CANDIDATE][row] > *worst ? &trial->values[CANDIDATE][row] : worst;
    *worst *= 5;
    share_add(&run->share, trial_judge(trial)->verdict == STATUS_PASS);
}

static const struct check *judge_in_full(struct trial *trial, double scale)
{
    trial->options.verdict_only = false;
    trial_draw(trial, scale);
    return trial_judge(trial)->checks;
}

/* The candidate is scaled by any factor up to the parameter. */
void status_contradicts_interval(struct hard_run *run)
{
    const struct check *worst =
        judge_in_full(&run->trial, gsl_ran_flat(run->trial.rng, 1, run->parameter));
    share_add(&run->share, worst->status < STATUS_WARN && worst->change.low > 0 &&
                               worst->change.estimate > worst->threshold.warn_size);
}

/* The values that were advised are all new ones. */
void advice_leaves_unsure(struct hard_run *run)
{
    const struct check *worst = judge_in_full(&run->trial, run->parameter);
    if (worst->status != STATUS_UNSURE || !worst->doubt.samples_needed)
        return;
    struct trial again;
    struct trial_form form = run->trial.form;
    form.size = (struct size){worst->doubt.samples_needed, worst->doubt.samples_needed};
    form.seed = gsl_rng_get(run->trial.rng);
    trial_open(&again, form);
    share_add(&run->share, judge_in_full(&again, run->parameter)->status == STATUS_UNSURE);
    trial_close(&again);
}
