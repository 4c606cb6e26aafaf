#include "gate/samples/score_samples.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/samples/match_pairs.h"

struct collector {
    const struct work *work;
    const struct samples *samples;
    bool matched_only;
    struct scored scored;
    struct dictionary units;
};

void collect_cases(struct samples *samples, const struct work *work)
{
    *samples = (struct samples){0};
    if (work->plan->grouping.paired)
        samples_build(samples, work);
}

static uint32_t number_unit(struct collector *collector, enum side_index side, uint32_t key)
{
    const uint32_t unit[] = {collector->scored.paired ? CANDIDATE : side, key};
    uint32_t code = dictionary_add(&collector->units, unit, sizeof unit);
    collector->scored.unit_count = collector->units.count;
    return code;
}

/* Sets the row's unit and weight. A pair lies in the candidate's cluster, and a case's repeats
 * share its weight. False if the row is to be left out. */
static bool place_row(struct collector *collector, struct scored_row *out, size_t row)
{
    const struct grouping *grouping = &collector->work->plan->grouping;
    enum side_index side = out->side;
    uint32_t id = grouping->paired ? group_index_of_row(&grouping->ids, side, row) : 0;
    if (grouping->paired) {
        const struct group *own = match_find(collector->samples, side, id);
        const struct group *other =
            collector->matched_only ? match_find(collector->samples, !side, id) : own;
        if (!own || !other)
            return false;
        out->weight = grouping->crossed ? 1 : 1.0 / own->size;
        if (collector->scored.paired && side == BASELINE) {
            side = CANDIDATE;
            row = other->row;
        }
    }
    if (grouping->clustered)
        out->unit =
            number_unit(collector, side, group_index_of_row(&grouping->clusters, side, row));
    else
        out->unit = grouping->paired ? number_unit(collector, side, id)
                                     : (uint32_t)collector->scored.unit_count++;
    return true;
}

static size_t collect_side(struct collector *collector, enum side_index side)
{
    const struct work *work = collector->work;
    const struct scoring_side *own = &work->task->bound->scoring->sides[side];
    struct scored *scored = &collector->scored;
    bool has_value =
        scored->kind == FORMULA_AUC || scored->kind == FORMULA_ECE || scored->kind == FORMULA_RMSE;
    size_t count = 0;
    for (size_t i = 0; i < work->rows[side].count; i++) {
        size_t row = rows_at(work->rows[side], i);
        double value = samples_row_value(work, side, row);
        if (isnan(value))
            continue;
        uint32_t label = own->labels ? own->labels[row] : 0;
        struct scored_row out = {.value = has_value ? value : 0,
                                 .weight = 1,
                                 .label = (uint16_t)label,
                                 .prediction =
                                     (uint16_t)(own->predictions ? own->predictions[row] : label),
                                 .side = (uint8_t)side};
        if (place_row(collector, &out, row))
            scored->rows[scored->row_count++] = out;
        count++;
    }
    return count;
}

static struct scored describe_score(const struct scoring *scoring)
{
    static const enum formula_kind formulas[] = {
        [SCORE_PRECISION] = FORMULA_PRECISION,
        [SCORE_RECALL] = FORMULA_RECALL,
        [SCORE_F1] = FORMULA_F1,
        [SCORE_AUC] = FORMULA_AUC,
        [SCORE_ECE] = FORMULA_ECE,
        [SCORE_RMSE] = FORMULA_RMSE,
        [SCORE_CATEGORIES] = FORMULA_MIX,
    };
    return (struct scored){.kind = formulas[scoring->metric->score.kind],
                           .macro = scoring->macro,
                           .class_count = scoring->binary ? 2 : scoring->classes.count};
}

struct collection collect_scores(const struct work *work, const struct samples *samples,
                                 enum scope scope, bool resample)
{
    const struct grouping *grouping = &work->plan->grouping;
    const struct row_counts *counts = work->task->sides;
    enum side_index first = scope == SCOPE_BOTH ? BASELINE : CANDIDATE;
    struct collector collector = {.work = work,
                                  .samples = samples,
                                  .matched_only = scope == SCOPE_BOTH && grouping->paired,
                                  .scored = describe_score(work->task->bound->scoring)};
    collector.scored.paired = collector.matched_only && !grouping->crossed;
    collector.scored.rows = memory_array((size_t)counts[BASELINE].values + counts[CANDIDATE].values,
                                         sizeof(struct scored_row));
    size_t rows[SIDE_COUNT] = {0, 0};
    for (enum side_index side = first; side < SIDE_COUNT; side++)
        rows[side] = collect_side(&collector, side);
    dictionary_release(&collector.units);
    struct collection out = {.drawing =
                                 drawing_make(&collector.scored, resample, work->precision.seed)};
    free(collector.scored.rows);
    for (enum side_index side = first; side < SIDE_COUNT; side++)
        out.sides[side] = (struct side){.present = true,
                                        .n = out.drawing.sides[side].unit_count,
                                        .rows = rows[side],
                                        .missing = counts[side].missing,
                                        .value = out.drawing.sides[side].value,
                                        .mean = NAN,
                                        .sd = NAN,
                                        .median = NAN};
    return out;
}

const char *collect_obstacle(const struct bound_metric *bound)
{
    enum score_kind kind = bound->metric->score.kind;
    if (kind == SCORE_AUC || bound->scoring->macro)
        return "the labels are all of one class";
    return kind == SCORE_PRECISION ? "no row is predicted positive" : "no label is positive";
}
