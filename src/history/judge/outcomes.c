/* A flaky test's past runs each passed or failed, which is no noise that a band could be fitted to:
 * one failure would excuse any number more. So its failures are counted, and its band is the
 * largest move that Fisher's exact test does not find. The level is its rate over the past runs. */
#include "history/judge/trial_private.h"

#include "stats/numeric/distributions.h"

/* The series of noise have the rest. */
static const double SHARE_OF_ALPHA = 0.5;

/* Keeps a move of all that is possible inside a band of that size. */
static const double ROUNDING = 1e-9;

static double mean_of_present(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += isnan(values[i]) ? 0 : values[i];
    return sum / (double)count_present(values, count);
}

/* The runs that count start at an accepted one, or at the last step of a series that only steps. */
static size_t first_run(const struct trial *trial)
{
    const struct track *track = &trial->track;
    size_t first = track->past;
    while (first && !count_present(track->values + first, track->past - first))
        first--;
    if (!track_only_steps(track->values, track->past))
        return track->accepted < first ? track->accepted : first;
    while (first && (isnan(track->values[first - 1]) || track->values[first - 1] == track->newest))
        first--;
    return first;
}

/* How far the share of hits may rise by chance, from `past_share` of the past runs. */
static double widest_rise(struct counts counts, double past_share, double alpha)
{
    counts.other_hits = (size_t)round(past_share * (double)counts.other_count);
    size_t low = 0, high = counts.count + 1;
    while (high - low > 1) {
        counts.hits = (low + high) / 2;
        *(hypergeometric_tail(counts) > alpha ? &low : &high) = counts.hits;
    }
    return fmax((double)low / (double)counts.count - past_share, 0) + ROUNDING;
}

static void set_band(struct trial *trial, double alpha)
{
    struct track *track = &trial->track;
    size_t first = first_run(trial);
    double before = mean_of_present(track->values + first, track->past - first);
    double after = mean_of_present(track->values + track->past, track->count - track->past);
    for (size_t run = track->past; run < track->count; run++)
        track->adjusted[run] = isnan(track->values[run]) ? NAN : after;
    track->level = (struct level){before, before, before};
    struct counts counts = {.count = trial->task->sides[CANDIDATE].values,
                            .other_count =
                                count_present(track->values + first, track->past - first)};
    double bad_share = trial->sign > 0 ? before : 1 + before;
    track->reach = widest_rise(counts, bad_share, alpha);
    track->band = after >= before ? track->reach
                                  : fmax(track->reach, widest_rise(counts, 1 - bad_share, alpha));
}

void outcomes_set_bands(struct trials *trials, double alpha)
{
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++)
        count += trials->items[i].is_counted;
    for (size_t i = 0; i < trials->count; i++)
        if (trials->items[i].is_counted)
            set_band(&trials->items[i], alpha * SHARE_OF_ALPHA / (double)count);
}
