/* Groups are compared as independent, even where they share clusters or ids. What they share moves
 * them together, so this overstates the noise in a gap. */
#include "gate/samples/gap_groups.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/choose.h"
#include "stats/numeric/random.h"

/* A group's rough sd is shrunk towards the pooled sd, which counts as this many values. */
static const double BORROWED_VALUES = 2;

/* Clusters already hold a pinned statistic, so what is asked of them is its average. */
static struct question question_of(const struct work *work)
{
    struct question question = work->settings.stat;
    if (question.kind == STAT_AUTO || work->plan->grouping.clustered)
        question.kind = STAT_MEAN;
    return question;
}

static void measure_group(struct gap_group *group, const struct work *whole, bool resample,
                          size_t place)
{
    struct task task = {.bound = whole->task->bound, .slice = whole->task->slice};
    task.sides[CANDIDATE].values = (uint32_t)group->rows.count;
    struct work work = *whole;
    work.task = &task;
    work.rows[BASELINE] = (struct rows){0};
    work.rows[CANDIDATE] = group->rows;
    work.precision.seed = random_stream(work.precision.seed, place).state;
    samples_build(&group->samples, &work, true);
    work.samples = &group->samples;
    if (!work_is_resampled(&work)) {
        group->count = group->samples.sides[CANDIDATE].units.count;
        group->value = sample_stat(&group->samples.sides[CANDIDATE].units, question_of(&work));
        return;
    }
    group->drawing = score_samples_build(&work, SCOPE_CANDIDATE, resample).drawing;
    const struct draws *draws = &group->drawing.sides[CANDIDATE];
    group->count = draws->unit_count;
    group->value = draws->value;
    group->error = draws->leaning[UP] ? draws_error(draws) : NAN;
}

static void estimate_errors(struct gap_groups *groups)
{
    double pooled = 0, total = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const struct sample *own = &groups->items[i].samples.sides[CANDIDATE].units;
        pooled = own->count > 1 ? hypot(pooled, own->sd * sqrt((double)own->count)) : pooled;
        total += (double)own->count;
    }
    for (size_t i = 0; i < groups->count; i++) {
        const struct sample *own = &groups->items[i].samples.sides[CANDIDATE].units;
        double n = (double)own->count;
        groups->items[i].error = hypot(own->sd * sqrt(n), pooled * sqrt(BORROWED_VALUES / total)) /
                                 sqrt((n + BORROWED_VALUES) * n);
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct gap_group *)left)->name, ((const struct gap_group *)right)->name);
}

struct gap_groups gap_groups_make(const struct work *work, bool resample)
{
    const struct group_index *keys = &work->task->bound->groups;
    struct rows rows = work->rows[CANDIDATE];
    struct gap_groups groups = {.order = group_index_order_rows(keys, CANDIDATE, rows)};
    for (struct rows left = {groups.order, rows.count}; left.count;) {
        struct rows own = group_index_take_group(keys, CANDIDATE, &left);
        uint32_t key = group_index_of_row(keys, CANDIDATE, own.list[0]);
        *ARRAY_APPEND(groups.items, groups.count) =
            (struct gap_group){.name = group_index_label(keys, key, 0), .rows = own};
    }
    if (groups.items)
        qsort(groups.items, groups.count, sizeof *groups.items, compare_names);
    for (size_t i = 0; i < groups.count; i++)
        measure_group(&groups.items[i], work, resample, i);
    if (!work_is_resampled(work))
        estimate_errors(&groups);
    return groups;
}

struct outcome gap_groups_compare(const struct work *work, const struct gap_group *higher,
                                  const struct gap_group *lower, struct comparison comparison)
{
    comparison.better = BETTER_HIGHER;
    if (work_is_resampled(work))
        return draws_compare((struct draws_pair){&higher->drawing.sides[CANDIDATE],
                                                 &lower->drawing.sides[CANDIDATE], false},
                             &comparison);
    comparison.baseline = higher->samples.sides[CANDIDATE].units;
    comparison.candidate = lower->samples.sides[CANDIDATE].units;
    comparison.question = question_of(work);
    comparison.rate = work->task->bound->rate && !is_pinned_beyond_mean(work->settings.stat);
    comparison.method = work->settings.test == METHOD_KS ? METHOD_AUTO : work->settings.test;
    return choose_and_compare(&comparison);
}

void gap_groups_release(struct gap_groups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        samples_release(&groups->items[i].samples);
        drawing_release(&groups->items[i].drawing);
    }
    free(groups->items);
    free(groups->order);
}
