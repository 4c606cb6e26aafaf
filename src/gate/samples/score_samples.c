#include "gate/samples/score_samples.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/plan/amounts.h"

enum { NAME_CHARACTERS = 60 };

struct collector {
    const struct work *work;
    bool matched_only;
    struct scored scored;
    struct dictionary units;
};

/* A slice of one true class has no average over classes, but it has that class's own recall. */
static bool is_recall_of_one_class(const struct task *task)
{
    const struct score *score = &task->bound->metric->score;
    struct names columns = {task->slice->columns, task->slice->count};
    return score->kind == SCORE_RECALL && !score->positive && names_contain(&columns, score->label);
}

static bool is_macro(const struct task *task)
{
    return task->bound->scoring->macro && !is_recall_of_one_class(task);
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
        const struct group *own = match_find(collector->work->samples, side, id);
        const struct group *other =
            collector->matched_only ? match_find(collector->work->samples, !side, id) : own;
        if (!own || !other)
            return false;
        out->weight =
            grouping->crossed
                ? 1
                : 1.0 / (double)groups_size(collector->work->samples->sides[side].cases, own);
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
    bool has_value = !own->labels || score_takes_numbers(work->task->bound->metric->score.kind);
    bool one_class = is_recall_of_one_class(work->task);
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
        if (scored->kind == FORMULA_R2)
            out.target = own->label->numbers[row];
        if (one_class) {
            out.prediction = out.prediction == out.label ? POSITIVE : NEGATIVE;
            out.label = POSITIVE;
        }
        if (place_row(collector, &out, row))
            scored->rows[scored->row_count++] = out;
        count++;
    }
    return count;
}

static struct scored describe_score(const struct task *task)
{
    const struct scoring *scoring = task->bound->scoring;
    bool binary = scoring->binary || is_recall_of_one_class(task);
    static const enum formula_kind formulas[] = {
        [SCORE_PRECISION] = FORMULA_PRECISION,
        [SCORE_RECALL] = FORMULA_RECALL,
        [SCORE_F1] = FORMULA_F1,
        [SCORE_AUC] = FORMULA_AUC,
        [SCORE_ECE] = FORMULA_ECE,
        [SCORE_RMSE] = FORMULA_RMSE,
        [SCORE_CATEGORIES] = FORMULA_MIX,
        [SCORE_AVERAGE_PRECISION] = FORMULA_AVERAGE_PRECISION,
        [SCORE_MCC] = FORMULA_MCC,
        [SCORE_R2] = FORMULA_R2,
        [SCORE_FALSE_POSITIVE_RATE] = FORMULA_FALSE_POSITIVES,
    };
    return (struct scored){.kind = formulas[scoring->metric->score.kind],
                           .macro = is_macro(task),
                           .class_count = binary ? 2 : scoring->classes.count};
}

struct score_samples score_samples_build(const struct work *work, enum scope scope, bool resample)
{
    const struct grouping *grouping = &work->plan->grouping;
    const struct row_counts *counts = work->task->sides;
    enum side_index first = scope == SCOPE_BOTH ? BASELINE : CANDIDATE;
    struct collector collector = {.work = work,
                                  .matched_only = scope == SCOPE_BOTH && grouping->paired,
                                  .scored = describe_score(work->task)};
    collector.scored.paired = collector.matched_only && !grouping->crossed;
    collector.scored.rows = memory_array((size_t)counts[BASELINE].values + counts[CANDIDATE].values,
                                         sizeof(struct scored_row));
    size_t rows[SIDE_COUNT] = {0, 0};
    for (enum side_index side = first; side < SIDE_COUNT; side++)
        rows[side] = collect_side(&collector, side);
    dictionary_release(&collector.units);
    struct score_samples out = {
        .drawing = drawing_make(&collector.scored, resample, work->precision.seed)};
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

static const char *why_undefined(const struct bound_metric *bound)
{
    enum score_kind kind = bound->metric->score.kind;
    if (kind == SCORE_R2)
        return "the labels are all equal";
    if (kind == SCORE_FALSE_POSITIVE_RATE)
        return "no label is negative";
    if (score_is_of_ranks(kind) || kind == SCORE_MCC || bound->scoring->macro)
        return "the labels are all of one class";
    return kind == SCORE_PRECISION ? "no row is predicted positive" : "no label is positive";
}

/* The candidate's positive rows, if it is undefined only because it predicts none; else 0. */
static size_t count_missed(const struct work *work)
{
    const struct bound_metric *bound = work->task->bound;
    if (bound->metric->score.kind != SCORE_PRECISION || bound->scoring->macro)
        return 0;
    size_t count = 0;
    for (size_t i = 0; i < work->rows[CANDIDATE].count; i++) {
        size_t row = rows_at(work->rows[CANDIDATE], i);
        count += !isnan(samples_row_value(work, CANDIDATE, row)) &&
                 bound->scoring->sides[CANDIDATE].labels[row] == POSITIVE;
    }
    return count;
}

/* More rows would not help a model that finds nothing, and it cannot be said to meet a floor. */
static void explain_dead_model(struct finding *finding, const struct work *work, size_t missed)
{
    struct check *check = &finding->check;
    bool fails = check->threshold.min &&
                 (work->settings.judge != JUDGE_PROVEN || missed >= work->settings.min_samples);
    if (fails) {
        finding->grounds.basis = BASIS_LITERAL;
        check->status = STATUS_FAIL;
        check->threshold.source = work->settings.source[SETTING_MIN];
    }
    check->message = arena_printf(
        &work->findings->arena,
        "precision is undefined, as the candidate predicts no positive, though %zu row%s one; %s",
        missed, missed == 1 ? " is" : "s are",
        fails ? arena_printf(&work->findings->arena, "the minimum of %s is not met",
                             check->threshold.min)
              : "mend the model, or gate its recall or F1");
}

bool explain_undefined_score(struct finding *finding, const struct work *work)
{
    struct check *check = &finding->check;
    bool before = check->baseline.n && isnan(check->baseline.value);
    bool after = check->candidate.n && isnan(check->candidate.value);
    if (!before && !after)
        return false;
    const char *where = !check->baseline.present ? ""
                        : !after                 ? " in the baseline"
                        : !before                ? " in the candidate"
                                                 : " on both sides";
    const struct bound_metric *bound = work->task->bound;
    finding->grounds.basis = BASIS_TOO_FEW;
    check->test.why = "undefined";
    size_t missed = after ? count_missed(work) : 0;
    if (missed) {
        explain_dead_model(finding, work, missed);
        return true;
    }
    check->message = arena_printf(
        &work->findings->arena,
        "%s is undefined%s, as %s, so it is not judged; add rows that define it, or %s",
        score_name(bound->metric->score.kind), where, why_undefined(bound),
        work->task->slice->count ? "set 'ignore: true' for this slice" : "gate another score");
    return true;
}

/* A mix has no baseline value to take a share of, so 5% is of the rows, the same as 5pp. */
static struct tolerance as_share_of_rows(struct tolerance tolerance)
{
    return (struct tolerance){NAN, fmax(tolerance.relative, tolerance.absolute)};
}

void explain_mix_shift(struct finding *finding, const struct work *work,
                       struct changed_class most_changed)
{
    struct check *check = &finding->check;
    check->baseline.value = check->candidate.value = NAN;
    if (isnan(check->change.estimate))
        return;
    finding->grounds.opening = "the mix of categories is the same on both sides";
    if (check->change.estimate == 0)
        return;
    const char *whole = work->task->bound->scoring->classes.items[most_changed.code].name;
    struct buffer name = {0};
    text_add_shortened(&name, whole, strlen(whole), NAME_CHARACTERS);
    finding->grounds.opening = arena_printf(
        &work->findings->arena, "the mix shifted by %s, and '%s' moved most, from %s to %s",
        quantity_size(check->change.estimate, false, UNIT_RATE).text, buffer_string(&name),
        quantity_value(most_changed.shares.baseline, UNIT_RATE).text,
        quantity_value(most_changed.shares.candidate, UNIT_RATE).text);
    buffer_release(&name);
}

struct outcome compare_scores(const struct work *work, const struct drawing *drawing)
{
    const struct bound_metric *bound = work->task->bound;
    const struct grouping *grouping = &work->plan->grouping;
    struct draws_pair sides = {&drawing->sides[BASELINE], &drawing->sides[CANDIDATE],
                               grouping->paired && !grouping->crossed};
    struct comparison comparison = {.better = work->settings.better,
                                    .fail = amounts_fail(&work->settings, bound),
                                    .warn = amounts_warn(&work->settings, bound),
                                    .precision = work->precision};
    if (bound->metric->score.kind == SCORE_CATEGORIES) {
        comparison.fail = as_share_of_rows(comparison.fail);
        comparison.warn = as_share_of_rows(comparison.warn);
    }
    if (work->settings.unsure != ACTION_PASS ||
        sides.baseline->unit_count < work->settings.min_samples ||
        sides.candidate->unit_count < work->settings.min_samples)
        comparison.precision.verdict_only = false;
    struct outcome outcome = draws_compare(sides, &comparison);
    if (outcome.method != METHOD_NONE)
        outcome_explain(
            &outcome, "%s%s over resampled %ss",
            is_macro(work->task) && bound->metric->score.kind != SCORE_MCC ? "macro " : "",
            score_name(bound->metric->score.kind),
            grouping->paired || grouping->clustered ? grouping_unit_name(grouping) : "row");
    else
        outcome_explain(&outcome, task_is_judged_as_observed(work->task, &work->settings)
                                      ? "judged as observed"
                                      : "too few to test");
    return outcome;
}
