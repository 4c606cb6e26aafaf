/* A review made short: the events to tell, and each series as a sparkline. */
#include "report/history/writers.h"

#include <stdlib.h>

#include "stats/fast/radix_sort.h"

/* The rank of the worst series that stands from it, or else one past them all. */
static size_t rank_of(const struct review *review, const struct event *event)
{
    size_t rank = review->series_count;
    for (size_t i = 0; i < event->count && step_of(event->steps[i])->stands; i++) {
        size_t own = (size_t)(event->steps[i].series - review->series);
        rank = own < rank ? own : rank;
    }
    return rank;
}

struct ranked_event {
    const struct event *event;
    size_t rank;
};

static int compare_ranks(const void *left_item, const void *right_item)
{
    const struct ranked_event *left = left_item, *right = right_item;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return (left->event < right->event) - (left->event > right->event);
}

static int compare_runs(const void *left_item, const void *right_item)
{
    const struct ranked_event *left = left_item, *right = right_item;
    return (left->event > right->event) - (left->event < right->event);
}

struct chosen_events choose_events(const struct wording *words, size_t most)
{
    const struct review *review = words->review;
    struct ranked_event *ranked = arena_array(words->arena, review->event_count, sizeof *ranked);
    size_t count = 0;
    for (size_t i = 0; i < review->event_count; i++) {
        const struct event *event = &review->events[i];
        const struct step *first = step_of(*event->steps);
        if (first->stands || !first->small || most >= review->event_count)
            ranked[count++] = (struct ranked_event){event, rank_of(review, event)};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    count = count < most ? count : most;
    qsort(ranked, count, sizeof *ranked, compare_runs);
    struct chosen_events chosen = {arena_array(words->arena, count, sizeof(void *)), count};
    for (size_t i = 0; i < count; i++)
        chosen.items[i] = ranked[i].event;
    return chosen;
}

/* The median of each column's runs; the last shows the newest run, if that or its level is new. */
static void fill_columns(const struct wording *words, const struct series_review *series,
                         struct profile profile)
{
    size_t runs = words->review->run_count;
    double *values = arena_array(words->arena, runs / profile.count + 1, sizeof *values);
    for (size_t column = 0; column < profile.count; column++) {
        size_t count = 0;
        for (size_t run = column * runs / profile.count; run < (column + 1) * runs / profile.count;
             run++)
            if (!isnan(series->adjusted[run]))
                values[count++] = series->adjusted[run];
        sort_values(values, count);
        profile.heights[column] = count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
    }
    const struct plateau *last = last_plateau(series);
    double *newest = &profile.heights[((last->last + 1) * profile.count - 1) / runs];
    if (newest_is_off(series))
        *newest = series->adjusted[last->last];
    else if (series->step_count && last->last - last->first < runs / profile.count)
        *newest = last->value;
}

/* The scale spans at least twice the noise band, so that a flat series looks flat. */
struct profile profile_of(const struct wording *words, const struct series_review *series,
                          size_t columns)
{
    size_t count = words->review->run_count < columns ? words->review->run_count : columns;
    struct profile profile = {arena_array(words->arena, count, sizeof(double)), count};
    const struct plateau *last = last_plateau(series);
    double low = INFINITY, high = -INFINITY;
    fill_columns(words, series, profile);
    for (size_t i = 0; i < count; i++) {
        profile.heights[i] =
            series->noise_is_relative ? log(profile.heights[i]) : profile.heights[i];
        low = fmin(low, profile.heights[i]);
        high = fmax(high, profile.heights[i]);
    }
    double band = series->noise_is_relative ? log(last->high / last->low) : last->high - last->low;
    double span = fmax(high - low, 2 * band), middle = low / 2 + high / 2;
    for (size_t i = 0; i < count; i++)
        profile.heights[i] = 0.5 + (profile.heights[i] - middle) / (span > 0 ? span : 1);
    return profile;
}

const char *sparkline_of(const struct wording *words, struct profile profile, bool unicode)
{
    enum { HEIGHTS = 7 }; /* an odd number, so that a flat series does not flicker between two */
    static const char *const blocks[HEIGHTS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    static const char *const marks[HEIGHTS] = {"_", ".", "-", "-", "-", "*", "^"};
    struct buffer line = {0};
    for (size_t i = 0; i < profile.count; i++) {
        size_t height = (size_t)fmin(fmax(profile.heights[i] * HEIGHTS, 0), HEIGHTS - 1);
        buffer_add_string(&line,
                          isnan(profile.heights[i]) ? " " : (unicode ? blocks : marks)[height]);
    }
    return arena_take_buffer(words->arena, &line);
}
