/* The Bayesian bootstrap (Rubin, 1981): each resample gives every unit an exponential weight and
 * computes the score, so no class ever drops out. A unit is a row, a pair or a cluster.
 *
 * Half a row is imagined beside the data, so that a perfect sample does not look certain: the worst
 * possible row for a lower bound, and the best for an upper one. For a plain rate a whole row would
 * give Clopper and Pearson's interval and Fisher's and McNemar's exact tests; half gives nearly
 * their mid-p forms. */
#include "stats/scores/draws.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"
#include "stats/numeric/random.h"
#include "stats/scores/weight_groups.h"

static const double IMAGINED_ROWS = 0.5; /* for the mid-p, as above */

/* A part within this many standard errors of zero may owe its size to noise alone. */
static const double DOUBTFUL_PART = 2;

static unsigned long next_bits(void *random)
{
    return (uint32_t)random_next(random);
}

static double next_unit(void *random)
{
    return random_unit(random);
}

static const gsl_rng_type SPLITMIX = {"splitmix", UINT32_MAX, 0,        sizeof(struct random),
                                      NULL,       next_bits,  next_unit};

static double draw_weight(struct random *random, double copies)
{
    if (copies == 1)
        return -log(random_unit(random));
    return gsl_ran_gamma(&(gsl_rng){&SPLITMIX, random}, copies, 1);
}

struct resampler {
    const struct formula *formula;
    bool paired;
    struct weight_groups groups;
    struct random random;
    double *sums[SCORED_SIDES];       /* of the latest resample, in one array */
    double *part_noise[SCORED_SIDES]; /* each part's variance */
    double bias[SCORED_SIDES];        /* of the resamples, without the imagined row */
};

static void resample_sums(struct resampler *resampler)
{
    double *sums = resampler->sums[0];
    memset(sums, 0, SCORED_SIDES * resampler->formula->slot_count * sizeof *sums);
    const struct term *term = resampler->groups.terms;
    for (size_t i = 0; i < resampler->groups.count; i++) {
        const struct weight_group *group = &resampler->groups.items[i];
        double weight = draw_weight(&resampler->random, group->copies);
        for (const struct term *end = term + group->term_count; term < end; term++)
            sums[term->slot] += weight * term->amount;
    }
}

static double share_of(const double *sums, size_t part)
{
    return sums[FIRST_PART_SLOT + part] / sums[TOTAL_SLOT];
}

static double observed_part(const struct formula *formula, size_t side, size_t part)
{
    return share_of(formula->sides[side].sums, part) -
           (formula->kind == FORMULA_MIX ? share_of(formula->sides[0].sums, part) : 0);
}

static void record_draw(struct resampler *resampler, struct draws *draws, size_t side, size_t index,
                        double imagined)
{
    const struct formula *formula = resampler->formula;
    double *sums = resampler->sums[side];
    resampler->bias[side] += (formula_value(formula, side, sums) - draws->value) / DRAW_COUNT;
    for (enum direction direction = DOWN; direction <= UP; direction++)
        draws->leaning[direction][index] = formula_value_with(
            formula, side, sums, &formula->sides[side].extremes[direction], imagined);
    for (size_t part = 0; part < formula->part_count; part++) {
        double error = share_of(sums, part) - observed_part(formula, side, part) -
                       (formula->kind == FORMULA_MIX ? share_of(resampler->sums[0], part) : 0);
        resampler->part_noise[side][part] += error * error / DRAW_COUNT;
    }
}

/* A part's variance if its true value is zero. Resamples show no variance for a bin in which every
 * prediction was right, or for a class that one side happens to lack. */
static double part_null_variance(const struct resampler *resampler, size_t side, size_t part)
{
    const struct formula_side *sides = resampler->formula->sides;
    if (resampler->formula->kind == FORMULA_ECE)
        return sides[side].null_variance[part] / pow(sides[side].sums[TOTAL_SLOT], 2);
    double m = sides[0].sums[TOTAL_SLOT], n = sides[1].sums[TOTAL_SLOT];
    double pooled =
        (m * share_of(sides[0].sums, part) + n * share_of(sides[1].sums, part)) / (m + n);
    return resampler->paired ? 0 : pooled * (1 - pooled) * (1 / m + 1 / n);
}

/* ECE and the mix add up absolute values, which noise raises whichever way it falls, on average by
 * at most its standard error. A lower bound subtracts that for each part that may be all noise. */
static double upward_bias(const struct resampler *resampler, size_t side, double stretch)
{
    const struct formula *formula = resampler->formula;
    double total = 0;
    for (size_t part = 0; part < formula->part_count; part++) {
        double error = fmax(stretch * sqrt(resampler->part_noise[side][part]),
                            sqrt(fmax(part_null_variance(resampler, side, part), 0)));
        if (fabs(observed_part(formula, side, part)) < DOUBTFUL_PART * error)
            total += error;
    }
    return formula->kind != FORMULA_MIX ? total : side ? total / 2 : 0;
}

/* Centres the draws on the score, and widens them from the weights' variance of a mean of n to the
 * unbiased one, which is (n + 1) / (n - 1) times as large. */
static void correct_draws(struct resampler *resampler, struct draws *draws, size_t side)
{
    double stretch = sqrt((draws->effective_count + 1) / (draws->effective_count - 1));
    struct sparsity sparsity = formula_sparsity(resampler->formula, side);
    for (size_t i = 0; sparsity.variance > 0 && i < DRAW_COUNT; i++) {
        double noise = gsl_ran_gaussian_ziggurat(&(gsl_rng){&SPLITMIX, &resampler->random},
                                                 sqrt(sparsity.variance));
        draws->leaning[DOWN][i] += noise;
        draws->leaning[UP][i] += noise;
    }
    for (enum direction direction = DOWN; direction <= UP; direction++) {
        double *values = draws->leaning[direction], mean = 0;
        for (size_t i = 0; i < DRAW_COUNT; i++)
            mean += values[i];
        mean /= DRAW_COUNT;
        double centre =
            mean - resampler->bias[side] +
            (direction == DOWN ? -upward_bias(resampler, side, stretch) : sparsity.shortfall);
        for (size_t i = 0; i < DRAW_COUNT; i++)
            values[i] = centre + stretch * (values[i] - mean);
    }
}

static void resample_sides(struct resampler *resampler, struct draws *sides)
{
    const struct formula *formula = resampler->formula;
    double *sums = memory_array(SCORED_SIDES * formula->slot_count, sizeof *sums);
    double *noise = memory_zeroed(SCORED_SIDES * formula->part_count, sizeof *noise);
    for (size_t side = 0; side < SCORED_SIDES; side++) {
        resampler->sums[side] = sums + side * formula->slot_count;
        resampler->part_noise[side] = noise + side * formula->part_count;
    }
    for (size_t i = 0; i < DRAW_COUNT; i++) {
        resample_sums(resampler);
        double imagined = 0;
        for (size_t side = 0; side < SCORED_SIDES; side++) {
            if (!side || !resampler->paired)
                imagined = draw_weight(&resampler->random, IMAGINED_ROWS);
            if (sides[side].leaning[UP])
                record_draw(resampler, &sides[side], side, i, imagined);
        }
    }
    for (size_t side = 0; side < SCORED_SIDES; side++)
        if (sides[side].leaning[UP])
            correct_draws(resampler, &sides[side], side);
    free(sums);
    free(noise);
}

/* Kish's (1965) effective count, (sum of sizes)^2 / sum of squared sizes. Sizes are rounded to
 * whole numbers, so that the sums do not depend on the order of the rows. */
static void count_units(struct draws *draws, size_t side, const struct scored *scored,
                        struct distinct_units distinct)
{
    double *sizes = memory_zeroed(distinct.count, sizeof *sizes), total = 0, squares = 0;
    for (size_t i = 0; i < scored->row_count; i++)
        if (scored->rows[i].side == side)
            sizes[scored->rows[i].unit] += scored->rows[i].weight;
    for (size_t i = 0; i < distinct.count; i++) {
        double size = sizes[i] > 0 ? fmax(round(sizes[i]), 1) : 0;
        draws->unit_count += size > 0 ? distinct.items[i].copies : 0;
        total += distinct.items[i].copies * size;
        squares += distinct.items[i].copies * size * size;
    }
    draws->effective_count = squares > 0 ? fmax(total * total / squares, 2) : 0;
    free(sizes);
}

/* Of two classes whose shares changed equally, takes the one that grew. */
static struct changed_class find_most_changed_class(const struct formula *formula)
{
    struct changed_class most_changed = {0};
    double farthest = -1;
    for (size_t part = 0; part < formula->part_count; part++) {
        struct pair shares = {share_of(formula->sides[0].sums, part),
                              share_of(formula->sides[1].sums, part)};
        double move = shares.candidate - shares.baseline;
        if (nearly_equal(1 + fabs(move), 1 + farthest) ? move > 0 : fabs(move) > farthest) {
            farthest = fabs(move);
            most_changed = (struct changed_class){formula->classes[part], shares};
        }
    }
    return most_changed;
}

struct drawing drawing_make(struct scored *scored, bool resample, uint64_t seed)
{
    struct drawing drawing = {0};
    struct distinct_units distinct = distinct_units_find(scored);
    struct formula formula;
    formula_make(&formula, scored);
    for (size_t side = 0; side < SCORED_SIDES; side++) {
        struct draws *draws = &drawing.sides[side];
        *draws = (struct draws){.kind = scored->kind, .value = formula.sides[side].value};
        count_units(draws, side, scored, distinct);
        if (resample && !isnan(draws->value) && draws->unit_count > 1)
            for (enum direction direction = DOWN; direction <= UP; direction++)
                draws->leaning[direction] = memory_zeroed(DRAW_COUNT, sizeof(double));
    }
    if (scored->kind == FORMULA_MIX)
        drawing.most_changed = find_most_changed_class(&formula);
    if (drawing.sides[0].leaning[UP] || drawing.sides[1].leaning[UP]) {
        struct resampler resampler = {.formula = &formula,
                                      .paired = scored->paired,
                                      .groups =
                                          weight_groups_make(scored, distinct, &formula, seed),
                                      .random = random_stream(seed, 0)};
        resample_sides(&resampler, drawing.sides);
        weight_groups_release(&resampler.groups);
    }
    formula_release(&formula);
    free(distinct.items);
    return drawing;
}

void drawing_release(struct drawing *drawing)
{
    for (size_t side = 0; side < SCORED_SIDES; side++)
        for (enum direction direction = DOWN; direction <= UP; direction++)
            free(drawing->sides[side].leaning[direction]);
    *drawing = (struct drawing){0};
}
