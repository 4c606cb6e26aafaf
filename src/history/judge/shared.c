/* One factor, by medians: log value = own part + loading x the run's shift.
 *
 * A loading is the slope, by least absolute error, of a series' moves from run to run on the median
 * move of the others. Sizes and counts get none. The shift that is taken out of a series is
 * likewise the median of the others', so that no series can excuse its own change. */
#include "history/judge/shared.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"

/* Dividing by a smaller loading would magnify a series' own noise, and a larger one is an accident
 * of few runs. */
static const double LEAST_LOADING = 0.3, MOST_LOADING = 2;

/* The median of the others, where `value` is one of at least two. Of three it is the median of all,
 * since that of two would take half of a change in either. */
static double median_without(struct sorted sorted, double value)
{
    if (sorted.count == 3)
        return sorted.values[1];
    size_t low = (sorted.count - 2) / 2, high = (sorted.count - 1) / 2;
    const double *values = sorted.values;
    return (values[low + (value <= values[low])] + values[high + (value <= values[high])]) / 2;
}

struct slope {
    double value, weight;
};

static int compare_slopes(const void *left_item, const void *right_item)
{
    const struct slope *left = left_item, *right = right_item;
    return (left->value > right->value) - (left->value < right->value);
}

static double weighted_median(struct slope *slopes, size_t count)
{
    double total = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        total += slopes[i].weight;
    qsort(slopes, count, sizeof *slopes, compare_slopes);
    for (size_t i = 0; total > 0 && i < count; i++)
        if ((below += slopes[i].weight) >= total / 2)
            return slopes[i].value;
    return 0;
}

/* Fills each track's slope for the move into this run. */
static void find_slopes(struct tracks tracks, size_t run, struct slope *slopes, double *moves)
{
    for (size_t i = 0; i < tracks.count; i++)
        moves[i] = tracks.items[i]->values[run] - tracks.items[i]->values[run - 1];
    struct sorted sorted = sorted_present(moves, tracks.count);
    for (size_t i = 0; sorted.count > 1 && i < tracks.count; i++) {
        double others = isnan(moves[i]) ? 0 : median_without(sorted, moves[i]);
        if (others != 0)
            slopes[i * tracks.items[i]->past + run] =
                (struct slope){moves[i] / others, fabs(others)};
    }
    free(sorted.values);
}

/* They are scaled so that the median follower has 1, and a shift is then that series' own. */
static size_t find_loadings(struct tracks tracks, double *loadings)
{
    size_t past = tracks.items[0]->past;
    struct slope *slopes = memory_zeroed(tracks.count * past, sizeof *slopes);
    for (size_t run = 1; run < past; run++)
        find_slopes(tracks, run, slopes, loadings);
    for (size_t i = 0; i < tracks.count; i++) {
        double slope = weighted_median(slopes + i * past, past);
        loadings[i] = slope > LEAST_LOADING ? fmin(slope, MOST_LOADING) : NAN;
    }
    free(slopes);
    size_t followers = count_present(loadings, tracks.count);
    double typical = quantile_of_present(loadings, tracks.count, 0.5);
    for (size_t i = 0; followers > 1 && i < tracks.count; i++)
        tracks.items[i]->loading = isnan(loadings[i]) ? 0 : loadings[i] / typical;
    return followers > 1 ? followers : 0;
}

/* A series that has no other beside it in a run cannot be adjusted there. */
static double take_out_of_run(struct tracks tracks, size_t run, const double *centres, double *own)
{
    for (size_t i = 0; i < tracks.count; i++) {
        const struct track *track = tracks.items[i];
        own[i] = track->loading > 0 ? (track->values[run] - centres[i]) / track->loading : NAN;
    }
    struct sorted sorted = sorted_present(own, tracks.count);
    for (size_t i = 0; sorted.count > 1 && i < tracks.count; i++)
        if (!isnan(own[i]))
            tracks.items[i]->adjusted[run] -=
                tracks.items[i]->loading * median_without(sorted, own[i]);
    double shift = sorted.count > 1 ? sorted_quantile(sorted, 0.5) : NAN;
    free(sorted.values);
    return shift;
}

static void give_up(struct tracks tracks)
{
    for (size_t i = 0; i < tracks.count; i++) {
        struct track *track = tracks.items[i];
        track->loading = 0;
        for (size_t run = 0; run < track->count; run++)
            track->adjusted[run] = track->values[run];
    }
}

size_t shared_take_out(struct tracks tracks, double *shifts)
{
    if (tracks.count < 2)
        return 0;
    size_t past = tracks.items[0]->past, count = tracks.items[0]->count;
    double *centres = memory_array(tracks.count, sizeof *centres);
    double *scratch = memory_array(tracks.count, sizeof *scratch);
    size_t followers = find_loadings(tracks, scratch);
    for (size_t i = 0; i < tracks.count; i++)
        centres[i] = quantile_of_present(tracks.items[i]->values, past, 0.5);
    for (size_t run = 0; run < count; run++)
        shifts[run] = take_out_of_run(tracks, run, centres, scratch);
    free(centres);
    free(scratch);
    if (count_present(shifts, past) >= FEWEST_RUNS && count_present(shifts + past, count - past))
        return followers;
    give_up(tracks);
    return 0;
}
