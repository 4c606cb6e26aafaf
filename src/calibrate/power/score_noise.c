/* A score that is no mean takes a bootstrap for each gate, which is too slow to simulate hundreds
 * of times. Its test is close to a t-test, so its sizes follow from the noise of one bootstrap. */
#include "calibrate/power/power.h"

#include <gsl/gsl_statistics_double.h>

#include "gate/samples/score_samples.h"

/* One row that turns wrong moves a share by twice the lean, and the variance of a paired change by
 * the square of that. The variance of one side's share v goes as v (1 - v). */
static void allow_for_wrong_rows(struct population *population, enum formula_kind kind)
{
    struct t_noise *noise = &population->t;
    noise->scales = kind == FORMULA_RMSE;
    if (kind == FORMULA_RMSE || kind == FORMULA_R2 || kind == FORMULA_ECE)
        return;
    struct score_range range = formula_range(kind);
    double share = (population->value - range.least) / (range.most - range.least);
    double growth = direction_sign(population->worse) * (1 - 2 * share);
    noise->side_step = 2 * noise->lean * fmax(growth, 0);
    noise->step = population->paired ? 2 * noise->lean : noise->side_step;
}

static void measure_noise(struct population *population, const struct draws *sides)
{
    const double *before = sides[BASELINE].leaning[population->worse];
    const double *after = sides[CANDIDATE].leaning[direction_opposite(population->worse)];
    double changes[DRAW_COUNT], n = (double)population->n;
    for (size_t i = 0; i < DRAW_COUNT; i++)
        changes[i] = (after[i] - sides[CANDIDATE].value) - (before[i] - sides[BASELINE].value);
    population->sd = gsl_stats_sd(before, 1, DRAW_COUNT) * sqrt(n);
    population->noise = gsl_stats_sd(changes, 1, DRAW_COUNT) * sqrt(n);
    population->t.lean = fabs(gsl_stats_mean(changes, 1, DRAW_COUNT)) * n;
    population->t.effective_share = sides[BASELINE].effective_count / n;
    allow_for_wrong_rows(population, sides->kind);
}

/* As settle_scale() does for other checks. Without draws, the comparison runs no test. */
static void settle_tolerances(struct population *population, const struct work *work,
                              struct drawing drawing)
{
    drawing.sides[BASELINE].leaning[UP] = NULL;
    struct outcome outcome = compare_scores(work, &drawing);
    population->mean = population->value = outcome.baseline;
    population->relative = outcome.relative && outcome.baseline > 0;
    double scale = outcome.relative && !population->relative ? -outcome.baseline : 1;
    population->fail = outcome.fail * scale;
    population->warn = outcome.warn * scale;
    population->worse = work->settings.better == BETTER_HIGHER ? DOWN : UP;
    population->settings.warn.off &= work->settings.source[SETTING_WARN].file != NULL;
}

void population_measure_score(struct population *population, const struct work *work)
{
    const struct grouping *grouping = &work->plan->grouping;
    struct drawing drawing = score_samples_build(work, SCOPE_BOTH, true).drawing;
    population->paired = grouping->paired && !grouping->crossed;
    population->t.used = true;
    settle_tolerances(population, work, drawing);
    if (drawing.sides[BASELINE].leaning[UP] && drawing.sides[CANDIDATE].leaning[UP]) {
        population->n = drawing.sides[BASELINE].unit_count;
        measure_noise(population, drawing.sides);
    }
    drawing_release(&drawing);
}
