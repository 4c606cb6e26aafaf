/* One series on its way from values to a review. */
#ifndef STOCHGATE_HISTORY_REVIEW_COURSE_PRIVATE_H
#define STOCHGATE_HISTORY_REVIEW_COURSE_PRIVATE_H

#include "history/levels/levels.h"
#include "history/result/review.h"
#include "history/series/series.h"
#include "stats/comparison/comparison.h"

/* It is fitted on a scale of its own, on which higher is worse: logarithms if every value is above
 * zero, and otherwise shares of the largest. */
struct course {
    const struct series *series;
    struct settings settings;
    struct tolerance fail, warn;

    bool logarithmic;
    double factor; /* from its scale to values, or to their logarithms */
    double *measured, *adjusted;
    struct levels levels; /* of `adjusted` */

    const struct levels *runner; /* the levels of what whole runs share, if it follows that */
    double loading;              /* how closely */
};

struct courses {
    struct course *items;
    size_t count, runs, threads;
    double alpha; /* for each series */
};

static inline double course_value(const struct course *course, double on_scale)
{
    return course->logarithmic ? exp(course->factor * on_scale) : course->factor * on_scale + 0.0;
}

/* In runners.c. Where it makes a fitted course quieter, takes each run's luck with its runner out
 * of `adjusted`, and fits that again. The runners' levels go in the arena. */
void courses_allow_for_runners(const struct courses *courses, struct arena *arena);

/* In standing.c. Fills a zeroed review of one series. */
void course_review(const struct course *course, const struct review *review,
                   struct series_review *series, struct arena *arena);

/* In events.c. Moves each step, within its range, to the run at which most others are. */
void courses_align_steps(const struct courses *courses);

/* In events.c. Groups the steps of the review's series, which must not move afterwards. */
void review_group_steps(struct review *review);

#endif
