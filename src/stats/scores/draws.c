/* Each resample gives every unit an exponential weight (Rubin, 1981), so no class ever drops out.
 * Half a row is imagined beside the data: the worst possible for a lower bound, and the best for an
 * upper one. For a plain rate a whole row would give Clopper and Pearson's interval and Fisher's
 * and McNemar's exact tests; half gives nearly their mid-p forms. It keeps a perfect sample from
 * looking certain. */
#include "stats/scores/draws.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"
#include "stats/numeric/random.h"
#include "stats/scores/pieces.h"

static const double IMAGINED_ROWS = 0.5;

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
    struct pieces pieces;
    struct random random;
    double *sums[SCORED_SIDES];       /* of the latest resample, in one array */
    double *part_noise[SCORED_SIDES]; /* each part's variance */
    double bias[SCORED_SIDES];        /* of the resamples, without the imagined row */
};

static void resample_sums(struct resampler *resampler)
{
    double *sums = resampler->sums[0];
    memset(sums, 0, SCORED_SIDES * resampler->formula->slot_count * sizeof *sums);
    const struct term *term = resampler->pieces.terms;
    for (size_t i = 0; i < resampler->pieces.count; i++) {
        const struct piece *piece = &resampler->pieces.items[i];
        double weight = draw_weight(&resampler->random, piece->copies);
        for (const struct term *end = term + piece->term_count; term < end; term++)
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

/* A part's variance if its truth is zero. Resamples cannot show that of a bin without a miss, or of
 * a class that one side happens to lack. */
static double chance_variance(const struct resampler *resampler, size_t side, size_t part)
{
    const struct formula_side *sides = resampler->formula->sides;
    if (resampler->formula->kind == FORMULA_ECE)
        return sides[side].chance[part] / pow(sides[side].sums[TOTAL_SLOT], 2);
    double m = sides[0].sums[TOTAL_SLOT], n = sides[1].sums[TOTAL_SLOT];
    double pooled =
        (m * share_of(sides[0].sums, part) + n * share_of(sides[1].sums, part)) / (m + n);
    return resampler->paired ? 0 : pooled * (1 - pooled) * (1 / m + 1 / n);
}

/* Noise adds to the size of a part whichever way it falls, by at most its standard error on
 * average. Lower bounds give that back for each part that may be noise. */
static double upward_bias(const struct resampler *resampler, size_t side, double stretch)
{
    const struct formula *formula = resampler->formula;
    double total = 0;
    for (size_t part = 0; part < formula->part_count; part++) {
        double error = fmax(stretch * sqrt(resampler->part_noise[side][part]),
                            sqrt(fmax(chance_variance(resampler, side, part), 0)));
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

/* Kish's (1965) effective count. Whole sizes add up alike in any order. */
static void count_units(struct draws *draws, size_t side, const struct scored *scored,
                        struct likenesses likenesses)
{
    double *sizes = memory_zeroed(likenesses.count, sizeof *sizes), total = 0, squares = 0;
    for (size_t i = 0; i < scored->row_count; i++)
        if (scored->rows[i].side == side)
            sizes[scored->rows[i].unit] += scored->rows[i].weight;
    for (size_t i = 0; i < likenesses.count; i++) {
        double size = sizes[i] > 0 ? fmax(round(sizes[i]), 1) : 0;
        draws->unit_count += size > 0 ? likenesses.items[i].copies : 0;
        total += likenesses.items[i].copies * size;
        squares += likenesses.items[i].copies * size * size;
    }
    draws->effective_count = squares > 0 ? fmax(total * total / squares, 2) : 0;
    free(sizes);
}

/* Of two that moved alike, the one that grew. */
static struct mover find_mover(const struct formula *formula)
{
    struct mover mover = {0};
    double farthest = -1;
    for (size_t part = 0; part < formula->part_count; part++) {
        struct pair shares = {share_of(formula->sides[0].sums, part),
                              share_of(formula->sides[1].sums, part)};
        double move = shares.candidate - shares.baseline;
        if (nearly_equal(1 + fabs(move), 1 + farthest) ? move > 0 : fabs(move) > farthest) {
            farthest = fabs(move);
            mover = (struct mover){formula->classes[part], shares};
        }
    }
    return mover;
}

struct drawing drawing_make(struct scored *scored, bool resample, uint64_t seed)
{
    struct drawing drawing = {0};
    struct likenesses likenesses = likenesses_find(scored);
    struct formula formula;
    formula_make(&formula, scored);
    for (size_t side = 0; side < SCORED_SIDES; side++) {
        struct draws *draws = &drawing.sides[side];
        *draws = (struct draws){.kind = scored->kind, .value = formula.sides[side].value};
        count_units(draws, side, scored, likenesses);
        if (resample && !isnan(draws->value) && draws->unit_count > 1)
            for (enum direction direction = DOWN; direction <= UP; direction++)
                draws->leaning[direction] = memory_zeroed(DRAW_COUNT, sizeof(double));
    }
    if (scored->kind == FORMULA_MIX)
        drawing.mover = find_mover(&formula);
    if (drawing.sides[0].leaning[UP] || drawing.sides[1].leaning[UP]) {
        struct resampler resampler = {.formula = &formula,
                                      .paired = scored->paired,
                                      .pieces = pieces_make(scored, likenesses, &formula, seed),
                                      .random = random_stream(seed, 0)};
        resample_sides(&resampler, drawing.sides);
        pieces_release(&resampler.pieces);
    }
    formula_release(&formula);
    free(likenesses.items);
    return drawing;
}

void drawing_release(struct drawing *drawing)
{
    for (size_t side = 0; side < SCORED_SIDES; side++)
        for (enum direction direction = DOWN; direction <= UP; direction++)
            free(drawing->sides[side].leaning[direction]);
    *drawing = (struct drawing){0};
}
