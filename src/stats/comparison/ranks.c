#include "stats/comparison/ranks.h"

#include <math.h>

/* A grid is looked for in this many distinct values of a side, from the lower quartile up if the
 * side is larger. Looking no further keeps this quick. */
enum { GRID_VALUES = 64 };

/* A share of the step within which a value is on a grid point. */
static const double ON_THE_GRID = 1e-6;

/* Most values are not tied, so the next one is tried before any search. */
static size_t next_distinct(const struct sample *sample, size_t index)
{
    size_t next = index + 1;
    if (next < sample->count && clearly_above(sample->values[next], sample->values[index]))
        return next;
    struct ranks rising = {.candidate = sample, .claim.direction = UP};
    return ranks_candidates_up_to(&rising, sample->values[index], next, sample->count);
}

/* Narrows the step to the least gap between the side's values, and says whether any are tied. */
static bool narrow_step(struct rounding_grid *grid, const struct sample *sample)
{
    bool tied = false;
    size_t index = sample->count > GRID_VALUES ? sample->count / 4 : 0;
    for (size_t seen = 0; seen < GRID_VALUES && index < sample->count; seen++) {
        size_t next = next_distinct(sample, index);
        tied |= next > index + 1;
        if (next < sample->count)
            grid->step = fmin(grid->step, sample->values[next] - sample->values[index]);
        index = next;
    }
    return tied;
}

struct rounding_grid grid_find(const struct sample *baseline, const struct sample *candidate)
{
    struct rounding_grid grid = {baseline->values[baseline->count / 2], INFINITY};
    bool tied = narrow_step(&grid, baseline);
    tied |= narrow_step(&grid, candidate);
    double steps = (candidate->values[candidate->count / 2] - grid.origin) / grid.step;
    if (!tied || isinf(grid.step) || !(fabs(steps - round(steps)) <= ON_THE_GRID))
        grid.step = 0;
    return grid;
}

/* Neither moved nor negated. */
static double original_value(const struct ranks *ranks, const struct sample *side, size_t index)
{
    return side->values[ranks->claim.direction == UP ? index : side->count - 1 - index];
}

double ranks_baseline(const struct ranks *ranks, size_t index)
{
    double sign = direction_sign(ranks->claim.direction);
    double value = original_value(ranks, ranks->baseline, index);
    double moved = sign * outcome_move(ranks->outcome, value, ranks->claim.change);
    if (ranks->grid.step == 0 || ranks->claim.change == 0)
        return moved;
    /* Just past the grid point, so that rounding cannot put it below the values there. */
    double steps = ceil((moved - sign * ranks->grid.origin) / ranks->grid.step - ON_THE_GRID);
    return sign * ranks->grid.origin + (steps + ON_THE_GRID) * ranks->grid.step;
}

double ranks_candidate(const struct ranks *ranks, size_t index)
{
    return direction_sign(ranks->claim.direction) * original_value(ranks, ranks->candidate, index);
}

size_t ranks_candidates_up_to(const struct ranks *ranks, double value, size_t least, size_t most)
{
    while (least < most) {
        size_t middle = least + (most - least) / 2;
        if (clearly_above(ranks_candidate(ranks, middle), value))
            most = middle;
        else
            least = middle + 1;
    }
    return least;
}

double ranks_change(const struct ranks *ranks, size_t baseline_index, size_t candidate_index)
{
    return outcome_change(ranks->outcome,
                          (struct pair){original_value(ranks, ranks->baseline, baseline_index),
                                        original_value(ranks, ranks->candidate, candidate_index)});
}

double ranks_no_bound(const struct ranks *ranks)
{
    if (ranks->claim.direction == DOWN)
        return INFINITY;
    return ranks->outcome->relative ? -1 : -INFINITY;
}
