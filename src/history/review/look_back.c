#include "history/review/look_back.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "base/text/quantity.h"
#include "gate/plan/amounts.h"
#include "history/judge/track.h"
#include "history/review/course_private.h"

static bool amount_fits(const struct course *course, enum setting key, const struct amount *amount,
                        struct error *error)
{
    const struct series *series = course->series;
    double factor;
    if (!amount->unit || (series->unit && unit_factor(amount->unit->name, series->unit, &factor)))
        return true;
    return error_at(error, course->settings.source[key],
                    "'%s: %s' does not fit %s, whose unit is %s; write a share or a bare number",
                    setting_name(key), amount->text, series->metric,
                    series->unit ? series->unit : "not known");
}

static bool set_tolerances(struct course *course, struct error *error)
{
    const struct bound_metric bound = {.unit = course->series->unit};
    course->fail = amounts_fail(&course->settings, &bound);
    course->warn = amounts_warn(&course->settings, &bound);
    return amount_fits(course, SETTING_FAIL, &course->settings.fail, error) &&
           amount_fits(course, SETTING_WARN, &course->settings.warn, error);
}

/* A rate near 1 has no use for logarithms, and an exact count must not be rounded by them. */
static void set_scale(struct course *course, size_t runs, struct arena *arena)
{
    const struct series *series = course->series;
    double least = INFINITY, largest = 0;
    for (size_t run = 0; run < runs; run++) {
        least = fmin(least, series->values[run]);
        largest = fmax(largest, fabs(series->values[run]));
    }
    bool is_rate = series->unit && strcmp(series->unit, UNIT_RATE) == 0;
    course->logarithmic = least > 0 && !is_rate && !series->exact;
    course->factor = course->logarithmic || largest == 0 ? 1 : ldexp(1, ilogb(largest));
    course->factor *= course->settings.better == BETTER_HIGHER ? -1 : 1;
    course->adjusted = course->measured = arena_array(arena, runs, sizeof *course->measured);
    for (size_t run = 0; run < runs; run++)
        course->measured[run] =
            (course->logarithmic ? log(series->values[run]) : series->values[run]) / course->factor;
}

static bool choose_courses(struct courses *courses, const struct history *history,
                           const struct review_terms *terms, struct error *error)
{
    for (size_t i = 0; i < history->series_count; i++) {
        struct course course = {.series = &history->series[i]};
        if (!series_fits(course.series, &terms->where, true) ||
            !series_settings(course.series, terms->policy, &course.settings) ||
            !count_present(course.series->values, history->run_count))
            continue;
        if (!set_tolerances(&course, error))
            return false;
        *ARRAY_APPEND(courses->items, courses->count) = course;
    }
    struct place place = {.file = history->path};
    if (history->absent)
        return error_at(error, place, "there is no such history; 'history add' starts one");
    if (!history->series_count)
        return error_at(error, place, "it has no runs yet; 'history add' adds one");
    return courses->count ||
           error_at(error, place, "--where and the policy choose none of its %zu series",
                    history->series_count);
}

static void fit_course(void *context, size_t index)
{
    const struct courses *courses = context;
    struct course *course = &courses->items[index];
    course->levels = course->series->exact
                         ? levels_fit_exact(course->measured, courses->runs)
                         : levels_fit(course->measured, courses->runs, courses->alpha);
}

static void describe_history(struct review *review, const struct history *history,
                             const struct policy *policy)
{
    review->alpha = policy->alpha;
    review->path = history->path;
    review->policy_path = policy->path;
    review->run_count = history->run_count;
    review->run_names = arena_array(&review->arena, history->run_count, sizeof(const char *));
    review->run_times = arena_array(&review->arena, history->run_count, sizeof(const char *));
    for (size_t run = 0; run < history->run_count; run++) {
        review->run_names[run] = history->runs[run].name;
        review->run_times[run] = history->runs[run].time;
    }
    for (size_t i = 0; i < history->notes.count; i++)
        names_add(&review->notes, history->notes.items[i]);
}

/* What is not judged comes after what has improved, as an old history has much that is gone. */
static int rank_of(const struct series_review *series)
{
    return series->status == STATUS_SKIPPED ? -1 : (int)series->status;
}

static double size_of(const struct series_review *series)
{
    double size = fabs(series->change.estimate), from = series->plateaus[series->reference].value;
    return series->change.relative || size == 0 ? size : size / fabs(from);
}

/* Ties keep the history's order. */
static int compare_series(const void *left_item, const void *right_item)
{
    const struct series_review *const *left = left_item, *const *right = right_item;
    if (rank_of(*left) != rank_of(*right))
        return rank_of(*right) - rank_of(*left);
    if (size_of(*left) != size_of(*right))
        return size_of(*left) > size_of(*right) ? -1 : 1;
    return (*left > *right) - (*left < *right);
}

static void review_courses(struct review *review, const struct courses *courses)
{
    struct series_review *unsorted = memory_array(courses->count, sizeof *unsorted);
    const struct series_review **order = memory_array(courses->count, sizeof(void *));
    for (size_t i = 0; i < courses->count; i++) {
        course_review(&courses->items[i], review, &unsorted[i], &review->arena);
        order[i] = &unsorted[i];
    }
    qsort(order, courses->count, sizeof(void *), compare_series);
    review->series = arena_array(&review->arena, courses->count, sizeof *review->series);
    review->series_count = courses->count;
    for (size_t i = 0; i < courses->count; i++) {
        review->series[i] = *order[i];
        review->status_counts[order[i]->status]++;
    }
    free(order);
    free(unsorted);
}

/* A new benchmark raises no alarm, but a history in which nothing can be judged is no pass. */
static void conclude(struct review *review, const struct courses *courses)
{
    enum status worst = review->series->status;
    if (worst == STATUS_SKIPPED)
        worst = action_status(courses->items->settings.too_few);
    review->verdict = worst >= STATUS_WARN ? worst : STATUS_PASS;
}

bool history_review(struct review *review, const struct history *history,
                    const struct review_terms *terms, struct error *error)
{
    struct courses courses = {.runs = history->run_count, .threads = terms->threads};
    struct arena scratch = {0};
    bool sound = choose_courses(&courses, history, terms, error);
    if (sound) {
        courses.alpha = terms->policy->alpha / (double)courses.count;
        for (size_t i = 0; i < courses.count; i++)
            set_scale(&courses.items[i], courses.runs, &scratch);
        parallel_for(courses.count, courses.threads, fit_course, &courses);
        courses_allow_for_runners(&courses, &scratch);
        courses_align_steps(&courses);
        describe_history(review, history, terms->policy);
        review_courses(review, &courses);
        review_group_steps(review);
        conclude(review, &courses);
    }
    for (size_t i = 0; i < courses.count; i++)
        free(courses.items[i].levels.segments);
    free(courses.items);
    arena_release(&scratch);
    return sound;
}

void review_release(struct review *review)
{
    names_release(&review->notes);
    arena_release(&review->arena);
    *review = (struct review){0};
}
