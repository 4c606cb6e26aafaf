/* A score that is no mean takes a bootstrap for each gate, which is too slow to simulate hundreds
 * of times. Its test is close to a t-test, so its sizes follow from the noise of one bootstrap. A
 * worsening d is caught where
 *
 *     d = floor + lean + (t(alpha / 2) + t(power)) * sqrt(sd^2 + d * step).
 *
 * `lean` is what the imagined rows take from any change. `step` allows for the noise that the
 * worsening itself brings where it comes as rows that turn wrong. */
#include "calibrate/power/power.h"

#include <gsl/gsl_statistics_double.h>

#include "gate/samples/score_samples.h"
#include "stats/numeric/distributions.h"

/* Each more than halves the error of the last. */
enum { REFINEMENTS = 30 };

/* One row that turns wrong moves a share by twice the lean, and the variance of a paired change by
 * the square of that. Between independent sides, the variance of a share v goes as v (1 - v). */
static double step_of(const struct population *population, enum formula_kind kind, double lean)
{
    if (kind == FORMULA_RMSE || kind == FORMULA_R2 || kind == FORMULA_ECE)
        return 0;
    struct score_range range = formula_range(kind);
    double share = (population->value - range.least) / (range.most - range.least);
    double growth = direction_sign(population->worse) * (1 - 2 * share);
    return 2 * lean * (population->score.paired ? 1 : fmax(growth, 0));
}

static void measure_noise(struct population *population, const struct draws *sides)
{
    const double *before = sides[BASELINE].leaning[population->worse];
    const double *after = sides[CANDIDATE].leaning[direction_opposite(population->worse)];
    double changes[DRAW_COUNT];
    for (size_t i = 0; i < DRAW_COUNT; i++)
        changes[i] = (after[i] - sides[CANDIDATE].value) - (before[i] - sides[BASELINE].value);
    struct score_noise *noise = &population->score;
    double n = (double)population->n;
    noise->lean = fabs(gsl_stats_mean(changes, 1, DRAW_COUNT));
    noise->sd = gsl_stats_sd(changes, 1, DRAW_COUNT);
    noise->step = step_of(population, sides->kind, noise->lean);
    noise->effective_share = sides[BASELINE].effective_count / n;
    population->sd = population->noise = noise->sd * sqrt(n);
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
    population->score =
        (struct score_noise){.used = true,
                             .paired = grouping->paired && !grouping->crossed,
                             .observed = task_is_judged_as_observed(work->task, &work->settings)};
    settle_tolerances(population, work, drawing);
    if (drawing.sides[BASELINE].leaning[UP] && drawing.sides[CANDIDATE].leaning[UP]) {
        population->n = drawing.sides[BASELINE].unit_count;
        measure_noise(population, drawing.sides);
    }
    drawing_release(&drawing);
}

double score_size(const struct population *population, struct score_question question)
{
    const struct score_noise *noise = &population->score;
    double scale = population->relative ? population->value : 1;
    double thinning = (double)population->n / (double)question.n;
    double degrees =
        (noise->paired ? 1 : 2) * fmax(noise->effective_share * (double)question.n - 1, 1);
    bool tested = question.tested && !noise->observed;
    double reach = student_critical(1 - CALIBRATE_POWER, degrees) +
                   (tested ? student_critical(question.alpha / 2, degrees) : 0);
    double start = question.floor * scale + (tested ? noise->lean * thinning : 0), size = start;
    for (int i = 0; i < REFINEMENTS; i++)
        size = start + reach * sqrt((noise->sd * noise->sd + size * noise->step) * thinning);
    return size / scale > population_room(population) ? INFINITY : size / scale;
}
