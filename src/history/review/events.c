/* One commit often moves many series, and noise places each step a run or two from the others. */
#include "history/review/course_private.h"

#include <stdlib.h>

#include "base/memory/memory.h"

static void align_step(const struct course *course, struct segment *after, const size_t *votes)
{
    for (size_t run = after->earliest; run <= after->latest; run++)
        if (!isnan(course->measured[run]) && votes[run] > votes[after->first])
            after->first = run;
    struct segment *before = after - 1;
    for (before->last = after->first - 1; isnan(course->measured[before->last]);)
        before->last--;
}

void courses_align_steps(const struct courses *courses)
{
    size_t *votes = memory_zeroed(courses->runs, sizeof *votes);
    for (size_t i = 0; i < courses->count; i++)
        for (size_t k = 1; k < courses->items[i].levels.count; k++)
            votes[courses->items[i].levels.segments[k].first]++;
    for (size_t i = 0; i < courses->count; i++)
        for (size_t k = 1; k < courses->items[i].levels.count; k++)
            align_step(&courses->items[i], &courses->items[i].levels.segments[k], votes);
    free(votes);
}

static size_t run_of(const struct event_step *member)
{
    return member->series->plateaus[member->index + 1].first;
}

static int urgency_of(const struct event_step *member)
{
    const struct step *step = &member->series->steps[member->index];
    return step->stands ? 3 : step->small ? 0 : step->worse ? 2 : 1;
}

static double size_of(const struct event_step *member)
{
    const struct plateau *before = &member->series->plateaus[member->index];
    return fabs((before[1].value - before->value) / before->value);
}

static int compare_members(const void *left_item, const void *right_item)
{
    const struct event_step *left = left_item, *right = right_item;
    if (run_of(left) != run_of(right))
        return run_of(left) < run_of(right) ? -1 : 1;
    if (urgency_of(left) != urgency_of(right))
        return urgency_of(right) - urgency_of(left);
    if (size_of(left) != size_of(right))
        return size_of(left) > size_of(right) ? -1 : 1;
    return (left->series > right->series) - (left->series < right->series);
}

void review_group_steps(struct review *review)
{
    size_t count = 0;
    for (size_t i = 0; i < review->series_count; i++)
        count += review->series[i].step_count;
    struct event_step *members = arena_array(&review->arena, count, sizeof *members);
    for (size_t i = 0, filled = 0; i < review->series_count; i++)
        for (size_t k = 0; k < review->series[i].step_count; k++)
            members[filled++] = (struct event_step){&review->series[i], k};
    qsort(members, count, sizeof *members, compare_members);
    review->events = arena_array(&review->arena, review->run_count, sizeof *review->events);
    for (size_t i = 0; i < count; i++) {
        if (!i || run_of(&members[i]) != run_of(&members[i - 1]))
            review->events[review->event_count++] =
                (struct event){run_of(&members[i]), &members[i], 0};
        review->events[review->event_count - 1].count++;
    }
}
