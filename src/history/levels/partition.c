/* Minimises  sum of min((value - level)^2, cap)  +  penalty x stretches.
 *
 * The cap makes a spike cost the same however tall it is (Fearnhead and Rigaill, 2019, "Changepoint
 * detection in the presence of outliers"). Levels are taken from a grid, which makes the search
 * Viterbi's: its time is the number of values times the size of the grid. */
#include "history/levels/partition.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/fast/radix_sort.h"

/* Grid points within the distance at which a value becomes a spike. The finest is about a quarter
 * of the noise. At the coarsest, the error of the grid is still no more than the noise. */
static const double FINEST = 12, COARSEST = 3;

/* This bounds the time. */
enum { MOST_LEVELS = 256 };

struct level_grid {
    double levels[MOST_LEVELS];
    size_t count;
    double spacing;
};

/* False if more than MOST_LEVELS of the values are that far apart. */
static bool thin_out(struct level_grid *grid, const double *sorted, size_t count)
{
    grid->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (grid->count && sorted[i] - grid->levels[grid->count - 1] < grid->spacing)
            continue;
        if (grid->count == MOST_LEVELS)
            return false;
        grid->levels[grid->count++] = sorted[i];
    }
    return true;
}

static struct level_grid make_grid(const double *values, size_t count, double spacing)
{
    struct level_grid grid = {.spacing = spacing};
    double *sorted = memory_array(count, sizeof *sorted);
    sort_copy(sorted, values, count);
    while (!thin_out(&grid, sorted, count))
        grid.spacing *= 2;
    free(sorted);
    return grid;
}

/* For each value, where the last stretch starts in the best division that ends with that value. */
static void find_last_starts(const double *values, size_t count, const struct level_grid *grid,
                             double cap, size_t *last_starts)
{
    double costs[MOST_LEVELS] = {0}, best = 0;
    size_t starts[MOST_LEVELS] = {0};
    for (size_t i = 0; i < count; i++) {
        double afresh = best + SPIKES_A_STRETCH * cap;
        size_t chosen = 0;
        best = INFINITY;
        for (size_t level = 0; level < grid->count; level++) {
            double error = values[i] - grid->levels[level], square = error * error;
            bool restarts = afresh < costs[level];
            starts[level] = restarts ? i : starts[level];
            costs[level] = (restarts ? afresh : costs[level]) + (square < cap ? square : cap);
            chosen = costs[level] < best ? level : chosen;
            best = costs[level] < best ? costs[level] : best;
        }
        last_starts[i] = starts[chosen];
    }
}

size_t partition_find(const double *values, size_t count, double penalty, size_t *starts)
{
    double reach = sqrt(penalty / SPIKES_A_STRETCH);
    struct level_grid grid = make_grid(values, count, reach / FINEST);
    reach = fmax(reach, COARSEST * grid.spacing);
    size_t *last_starts = memory_array(count, sizeof *last_starts), found = 0;
    find_last_starts(values, count, &grid, reach * reach, last_starts);
    for (size_t end = count; end; end = last_starts[end - 1])
        found++;
    for (size_t end = count, i = found; end; end = last_starts[end - 1])
        starts[--i] = last_starts[end - 1];
    free(last_starts);
    return found;
}
