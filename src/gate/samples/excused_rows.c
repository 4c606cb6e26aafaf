/* A check with no terms of its own yields to any slice that has wider ones. A check that has some
 * yields only to the parts of itself. So each row that is not ignored stays in some check. */
#include "gate/samples/excused_rows.h"

#include <stdlib.h>

#include "base/memory/memory.h"

struct excusing {
    const struct work *work;
    enum row_excuse excuse;
    struct slice_terms terms; /* the work's own */

    const struct slicing **slicings; /* those whose slices may excuse a row */
    size_t slicing_count;

    /* Among the slices that have excused a row; NULL if none has. */
    const struct slice *widest_slice;
    const struct slice_terms *widest;
};

static bool cuts_up(const struct slicing *slicing, const struct slice *slice)
{
    for (size_t i = 0; i < slice->count; i++)
        if (!names_contain(&slicing->columns, slice->columns[i]))
            return false;
    return slicing->columns.count > slice->count;
}

static void find_slicings(struct excusing *excusing)
{
    const struct work *work = excusing->work;
    const struct grouping *grouping = &work->plan->grouping;
    for (size_t i = 1; i < grouping->slicing_count; i++) {
        const struct slicing *slicing = &grouping->slicings[i];
        if (!plan_terms(work->plan, work->task->bound, slicing) ||
            slicing->slices[0].columns == work->task->slice->columns)
            continue;
        excusing->terms = terms_of_slice(work->task->bound, work->plan->policy, work->task->slice);
        if (!excusing->terms.is_own[excusing->excuse] || cuts_up(slicing, work->task->slice))
            *ARRAY_APPEND(excusing->slicings, excusing->slicing_count) = slicing;
    }
}

static bool is_excused(struct excusing *excusing, enum side_index side, size_t row)
{
    const struct work *work = excusing->work;
    for (size_t i = 0; i < excusing->slicing_count; i++) {
        const struct slicing *slicing = excusing->slicings[i];
        uint32_t key = slicing_key(slicing, side, row);
        const struct slice_terms *own = &plan_terms(work->plan, work->task->bound, slicing)[key];
        if (!terms_excuse(own, &excusing->terms, excusing->excuse))
            continue;
        if (!excusing->widest || terms_excuse(own, excusing->widest, excusing->excuse)) {
            excusing->widest = own;
            excusing->widest_slice = &slicing->slices[key];
        }
        return true;
    }
    return false;
}

static struct row_counts keep_rows(uint32_t *list, struct excusing *excusing, enum side_index side)
{
    const struct column *column = excusing->work->task->bound->sides[side].column;
    struct rows rows = excusing->work->rows[side];
    struct row_counts counts = {0};
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t row = (uint32_t)rows_at(rows, i);
        if (is_excused(excusing, side, row))
            continue;
        list[counts.rows++] = row;
        if (column && !isnan(column->numbers[row]))
            counts.values++;
        else if (column && table_applies(column->numbers[row]) && !counts.missing++)
            counts.first_missing = row;
    }
    return counts;
}

static void take_tolerance(struct work *work, const struct slice *slice)
{
    struct settings own = bound_metric_settings(work->task->bound, work->plan->policy, slice);
    work->settings.fail = own.fail;
    work->settings.warn = own.warn;
    work->settings.source[SETTING_FAIL] = own.source[SETTING_FAIL];
    work->settings.source[SETTING_WARN] = own.source[SETTING_WARN];
}

bool work_excuse_rows(struct work *work, enum row_excuse excuse, struct kept_rows *kept,
                      struct arena *arena)
{
    struct excusing excusing = {.work = work, .excuse = excuse};
    struct task task = *work->task;
    uint32_t **lists = kept->lists[excuse];
    if (excuse == EXCUSE_IGNORED || task_is_compared(&task))
        find_slicings(&excusing);
    for (enum side_index side = BASELINE; excusing.slicing_count && side < SIDE_COUNT; side++) {
        lists[side] = memory_array(work->rows[side].count, sizeof *lists[side]);
        task.sides[side] = keep_rows(lists[side], &excusing, side);
    }
    free(excusing.slicings);
    if (!excusing.widest)
        return false;
    if (excuse == EXCUSE_TOLERATED && !task_is_compared(&task)) {
        take_tolerance(work, excusing.widest_slice);
        return true;
    }
    task.lacks_tolerated_rows = excuse == EXCUSE_TOLERATED;
    struct task *copy = arena_array(arena, 1, sizeof *copy);
    *copy = task;
    work->task = copy;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        work->rows[side] = (struct rows){lists[side], task.sides[side].rows};
    return true;
}

void kept_rows_release(struct kept_rows *kept)
{
    for (enum row_excuse excuse = 0; excuse < EXCUSE_COUNT; excuse++)
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
            free(kept->lists[excuse][side]);
    *kept = (struct kept_rows){0};
}
