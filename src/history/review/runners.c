/* What whole runs share has levels like any series. Its moves round those levels are luck with the
 * runner, and are taken out of the series that follow it. Its steps stay in, so that a slowdown of
 * everything shows in everything. */
#include "history/review/course_private.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "history/judge/shared.h"

/* The median of four others is the first that one series' own step cannot move far. */
enum { FEWEST_FOLLOWERS = 5 };

/* Among many series some seem to follow the rest by chance, and those get no quieter. */
static const double QUIETER = 0.9;

/* The series of one metric. */
struct suite {
    const struct courses *all;
    struct course **members;
    struct track *store;
    struct tracks tracks;
    double *shifts;       /* by run */
    double *lasting;      /* by run: the part of the shift that stays in */
    struct levels runner; /* of the shifts */
    struct levels *fits;  /* by member: of its values without the luck */
};

static bool may_follow(const struct course *course)
{
    return course->logarithmic && !course->series->exact && !isnan(course->levels.noise);
}

static size_t count_in_run(const struct suite *suite, size_t run)
{
    size_t count = 0;
    for (size_t i = 0; i < suite->tracks.count; i++)
        count += !isnan(suite->members[i]->measured[run]);
    return count;
}

static void make_tracks(struct suite *suite, struct arena *arena)
{
    size_t runs = suite->all->runs, count = suite->tracks.count;
    while (runs > 1 && count_in_run(suite, runs - 1) < FEWEST_FOLLOWERS)
        runs--;
    suite->store = arena_array(arena, count, sizeof *suite->store);
    suite->tracks.items = arena_array(arena, count, sizeof(struct track *));
    suite->fits = arena_array(arena, count, sizeof *suite->fits);
    suite->shifts = arena_array(arena, runs, sizeof *suite->shifts);
    suite->lasting = arena_array(arena, runs, sizeof *suite->lasting);
    for (size_t i = 0; i < count; i++) {
        suite->tracks.items[i] = &suite->store[i];
        suite->store[i] = (struct track){
            .adjusted = arena_array(arena, suite->all->runs, sizeof(double)),
            .past = runs - 1,
            .count = runs,
        };
    }
}

/* The shifts are found from what is left of each series without `fits`, so that its own steps do
 * not sway them. Afterwards each track's `adjusted` is its series without the whole shift. */
static bool find_shifts(const struct suite *suite)
{
    size_t runs = suite->all->runs;
    double *rests = memory_array(suite->tracks.count * runs, sizeof *rests);
    for (size_t i = 0; i < suite->tracks.count; i++) {
        double *rest = rests + i * runs;
        for (size_t run = 0; run < runs; run++)
            suite->store[i].adjusted[run] = rest[run] =
                suite->members[i]->measured[run] -
                (suite->fits[i].count ? levels_at(&suite->fits[i], run)->level : 0);
        suite->store[i].values = rest;
    }
    size_t followers = shared_take_out(suite->tracks, suite->shifts);
    for (size_t i = 0; i < suite->tracks.count; i++)
        for (size_t run = 0; run < runs; run++)
            suite->store[i].adjusted[run] +=
                suite->members[i]->measured[run] - rests[i * runs + run];
    free(rests);
    return followers >= FEWEST_FOLLOWERS;
}

static void fit_member(void *context, size_t index)
{
    const struct suite *suite = context;
    free(suite->fits[index].segments);
    suite->fits[index] =
        levels_fit(suite->store[index].adjusted, suite->all->runs, suite->all->alpha);
}

/* Newest runs that are far off the level may be the start of a step, so their shift stays in. */
static void put_back_what_lasts(struct suite *suite)
{
    size_t runs = suite->store->count;
    suite->runner = levels_fit(suite->shifts, runs, suite->all->alpha);
    bool is_news = true;
    for (size_t run = runs; run--;) {
        const struct segment *segment = levels_at(&suite->runner, run);
        double shift = suite->shifts[run];
        is_news = is_news && fabs(shift - segment->level) > suite->runner.bar * segment->noise;
        suite->lasting[run] = isnan(shift) ? 0 : is_news ? shift : segment->level;
    }
    for (size_t i = 0; i < suite->tracks.count; i++)
        for (size_t run = 0; run < runs; run++)
            suite->store[i].adjusted[run] += suite->store[i].loading * suite->lasting[run];
}

static void keep_if_quieter(const struct suite *suite, struct arena *arena)
{
    struct levels *runner = arena_array(arena, 1, sizeof *runner);
    *runner = suite->runner;
    runner->segments = arena_array(arena, runner->count, sizeof *runner->segments);
    memcpy(runner->segments, suite->runner.segments, runner->count * sizeof *runner->segments);
    for (size_t i = 0; i < suite->tracks.count; i++) {
        struct course *course = suite->members[i];
        struct levels replaced = course->levels;
        if (!(suite->fits[i].noise < QUIETER * replaced.noise))
            continue;
        course->levels = suite->fits[i];
        suite->fits[i] = replaced;
        course->adjusted = suite->store[i].adjusted;
        course->loading = suite->store[i].loading;
        course->runner = runner;
    }
}

static void adjust_suite(struct suite *suite, struct arena *arena)
{
    size_t count = suite->tracks.count;
    make_tracks(suite, arena);
    if (suite->store->count < LEVELS_FEWEST_VALUES || !find_shifts(suite))
        return;
    parallel_for(count, suite->all->threads, fit_member, suite);
    if (find_shifts(suite)) {
        put_back_what_lasts(suite);
        parallel_for(count, suite->all->threads, fit_member, suite);
        keep_if_quieter(suite, arena);
    }
    for (size_t i = 0; i < count; i++)
        free(suite->fits[i].segments);
    free(suite->runner.segments);
}

void courses_allow_for_runners(const struct courses *courses, struct arena *arena)
{
    bool *taken = memory_zeroed(courses->count, sizeof *taken);
    for (size_t first = 0; first < courses->count; first++) {
        struct suite suite = {.all = courses};
        for (size_t i = taken[first] ? courses->count : first; i < courses->count; i++) {
            struct course *course = &courses->items[i];
            if (!name_same(course->series->metric, courses->items[first].series->metric))
                continue;
            taken[i] = true;
            if (may_follow(course))
                *ARRAY_APPEND(suite.members, suite.tracks.count) = course;
        }
        if (suite.tracks.count >= FEWEST_FOLLOWERS)
            adjust_suite(&suite, arena);
        free(suite.members);
    }
    free(taken);
}
