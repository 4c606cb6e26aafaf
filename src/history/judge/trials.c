/* The rule's steps in order: take out what each run shares, fit each series, set the bands, and
 * decide the whole run before its series. */
#include "history/judge/trial_private.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"

/* The trials of one metric in one slicing that might follow the whole run. */
struct group {
    struct trial **members;
    size_t count;
    struct tracks tracks;
};

static bool is_same_group(const struct trial *left, const struct trial *right)
{
    return left->task->bound == right->task->bound &&
           left->task->slice->columns == right->task->slice->columns;
}

/* Slicings overlap, so of a metric's, only the one with the most series is taken. */
static struct group find_group(const struct trials *trials, const struct bound_metric *bound)
{
    struct group best = {0};
    for (size_t start = 0, end; start < trials->count; start = end) {
        struct group group = {0};
        for (end = start;
             end < trials->count && is_same_group(&trials->items[start], &trials->items[end]);
             end++) {
            struct trial *trial = &trials->items[end];
            if (trial->task->bound != bound || trial->basis != TRIAL_BY_NOISE ||
                !trial->track.logarithmic)
                continue;
            *ARRAY_APPEND(group.members, group.count) = trial;
            *ARRAY_APPEND(group.tracks.items, group.tracks.count) = &trial->track;
        }
        struct group lesser = group.count > best.count ? best : group;
        best = group.count > best.count ? group : best;
        free(lesser.members);
        free(lesser.tracks.items);
    }
    return best;
}

static double share_of_newest(const struct trial *trial, struct tolerance tolerance)
{
    double newest = trial_value(trial, trial->track.newest);
    return tolerance_at(tolerance, newest) / newest;
}

/* The follower with the median tolerance, whose settings the whole run takes. */
static const struct trial *typical_follower(struct group group)
{
    double *shares = memory_array(group.count, sizeof *shares);
    for (size_t i = 0; i < group.count; i++) {
        const struct trial *member = group.members[i];
        shares[i] = member->track.loading > 0 ? share_of_newest(member, member->fail) : NAN;
    }
    struct sorted sorted = sorted_present(shares, group.count);
    size_t typical = 0;
    while (shares[typical] != sorted.values[(sorted.count - 1) / 2])
        typical++;
    free(sorted.values);
    free(shares);
    return group.members[typical];
}

/* The newest run at which most of the followers had been accepted. */
static size_t mostly_accepted(struct group group)
{
    double *runs = memory_array(group.count, sizeof *runs);
    for (size_t i = 0; i < group.count; i++) {
        const struct track *track = &group.members[i]->track;
        runs[i] = track->loading > 0 ? (double)track->accepted : NAN;
    }
    struct sorted sorted = sorted_present(runs, group.count);
    size_t run = (size_t)sorted.values[(sorted.count - 1) / 2];
    free(sorted.values);
    free(runs);
    return run;
}

static struct trial make_whole(struct group group, double *shifts, struct arena *arena)
{
    const struct trial *typical = typical_follower(group);
    struct trial whole = *typical;
    whole.form.slice = (struct slice){0};
    whole.measured = NULL;
    whole.form.stat = "geomean";
    whole.fail = (struct tolerance){share_of_newest(typical, typical->fail), NAN};
    whole.warn = (struct tolerance){share_of_newest(typical, typical->warn), NAN};
    if (!isnan(typical->fail.absolute) && !whole.settings.fail.off)
        whole.settings.fail.text =
            arena_string(arena, quantity_size(whole.fail.relative, true, NULL).text);
    whole.track.values = whole.track.adjusted = shifts;
    whole.track.errors = arena_array(arena, whole.track.past, sizeof(double));
    whole.track.accepted = mostly_accepted(group);
    track_fit(&whole.track);
    return whole;
}

/* So far the shifts count from the window's middle. Moves the followers to where the whole run now
 * stands, and the whole run to their geometric mean, so that each reads as it was measured. */
static void anchor(struct trial *whole, const struct trials *trials)
{
    struct track *shared = &whole->track;
    double usual = whole->excuse == EXCUSE_EARLIER ? shared->newest : whole->level, sum = 0;
    for (struct trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        struct track *track = &trial->track;
        if (trial->whole != whole)
            continue;
        for (size_t run = 0; run < track->count; run++)
            track->adjusted[run] += isnan(shared->values[run]) ? 0 : track->loading * usual;
        track_fit(track);
        sum += trial->sign * track->level.median;
    }
    double offset = whole->sign * sum / (double)whole->followers - usual;
    for (size_t run = 0; run < shared->count; run++)
        shared->adjusted[run] += offset;
    whole->level += offset;
    track_fit(shared);
}

static void add_whole(struct trials *trials, const struct bound_metric *bound, struct arena *arena)
{
    struct group group = find_group(trials, bound);
    double *shifts = arena_array(arena, trials->items->track.count, sizeof *shifts);
    size_t followers = group.members ? shared_take_out(group.tracks, shifts) : 0;
    if (followers) {
        struct trial *whole = &trials->wholes[trials->whole_count++];
        *whole = make_whole(group, shifts, arena);
        whole->followers = followers;
        for (size_t i = 0; i < group.count; i++)
            group.members[i]->whole = group.members[i]->track.loading > 0 ? whole : NULL;
    }
    free(group.members);
    free(group.tracks.items);
}

static void set_bands(struct trial *trials, size_t count, double alpha,
                      void (*set)(struct tracks tracks, double alpha))
{
    struct tracks tracks = {0};
    for (size_t i = 0; i < count; i++)
        if (trials[i].basis == TRIAL_BY_NOISE && !trials[i].is_counted)
            *ARRAY_APPEND(tracks.items, tracks.count) = &trials[i].track;
    set(tracks, alpha);
    free(tracks.items);
}

/* A shift beyond what runners differ by is the change itself, so it stays in. The series is then
 * judged as measured, against both kinds of noise. */
static void put_shift_back(struct trial *trial)
{
    struct track *track = &trial->track;
    const struct track *shared = &trial->whole->track;
    for (size_t run = track->past; run < track->count; run++)
        track->adjusted[run] = track->values[run];
    track->band = hypot(track->band, track->loading * shared->band);
    track->reach = hypot(track->reach, track->loading * shared->reach);
    trial->whole = NULL;
}

void trials_decide(struct trials *trials, const struct plan *plan, struct arena *arena)
{
    for (size_t i = 0; i < trials->count; i++)
        if (trial_past_runs(&trials->items[i]))
            track_fit(&trials->items[i].track);
    trials->wholes = arena_array(arena, plan->metrics.count, sizeof *trials->wholes);
    for (size_t i = 0; trials->count && i < plan->metrics.count; i++)
        add_whole(trials, &plan->metrics.items[i], arena);
    set_bands(trials->wholes, trials->whole_count, plan->policy->alpha, band_set_shared);
    for (size_t i = 0; i < trials->whole_count; i++) {
        trial_decide(&trials->wholes[i]);
        anchor(&trials->wholes[i], trials);
    }
    set_bands(trials->items, trials->count, plan->policy->alpha, band_set_own);
    outcomes_set_bands(trials, plan->policy->alpha);
    for (size_t i = 0; i < trials->count; i++) {
        struct trial *trial = &trials->items[i];
        if (trial->whole && trial->whole->beyond_noise)
            put_shift_back(trial);
        if (trial_past_runs(trial))
            trial_decide(trial);
    }
}
