#include "gate/scores/scoring.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/scores/similarity.h"

/* The bootstrap cubes a score's deviations, which must not overflow. */
static const double LARGEST_ERROR = 1e100;

static bool is_regression(enum score_kind kind)
{
    return kind == SCORE_MAE || kind == SCORE_RMSE || kind == SCORE_R2;
}

bool score_is_resampled(enum score_kind kind)
{
    return kind != SCORE_NONE && kind != SCORE_ACCURACY && kind != SCORE_BRIER &&
           kind != SCORE_LOG_LOSS && kind != SCORE_MAE && kind != SCORE_SIMILARITY;
}

static unsigned label_storage(enum score_kind kind)
{
    return is_regression(kind) ? KEEP_NUMBERS : KEEP_LABELS;
}

static unsigned prediction_storage(enum score_kind kind)
{
    return score_takes_numbers(kind) ? KEEP_NUMBERS : label_storage(kind);
}

void scoring_request(struct request *request, const struct metric *metric)
{
    const struct score *score = &metric->score;
    if (score->label) {
        request_add(request, score->label, label_storage(score->kind));
        request_add(request, score->prediction, prediction_storage(score->kind));
    } else {
        request_add(request, metric->column, score->kind ? KEEP_LABELS : KEEP_NUMBERS);
    }
    if (metric->gap.by)
        request_add(request, metric->gap.by, KEEP_LABELS);
}

static void bind_columns(struct scoring *scoring, enum side_index side)
{
    const struct score *score = &scoring->metric->score;
    const struct table *table = scoring->tables[side];
    const char *label = score->label ? score->label : scoring->metric->column;
    const char *prediction = score->label ? score->prediction : label;
    struct scoring_side *own = &scoring->sides[side];
    own->label = columns_find(table, label, label_storage(score->kind));
    own->prediction = columns_find(table, prediction, prediction_storage(score->kind));
    own->lacking = !own->label ? label : !own->prediction ? prediction : NULL;
    if (own->lacking)
        return;
    own->derived.name = scoring->metric->name;
    own->derived.numbers = memory_array(table->row_count, sizeof(double));
}

static bool derive_errors(struct scoring *scoring, enum side_index side, struct error *error)
{
    const struct table *table = scoring->tables[side];
    struct scoring_side *own = &scoring->sides[side];
    const char *from = own->prediction->unit, *to = own->label->unit;
    double factor = 1;
    bool is_r2 = scoring->metric->score.kind == SCORE_R2;
    own->derived.unit = is_r2 ? NULL : to ? to : from;
    if (from && to && !unit_factor(from, to, &factor))
        return error_at(error, (struct place){.file = side_path(table)},
                        "'%s' is in %s but '%s' is in %s; score like against like",
                        own->prediction->name, from, own->label->name, to);
    for (size_t row = 0; row < table->row_count; row++) {
        double label = own->label->numbers[row], prediction = own->prediction->numbers[row];
        double size = fabs(prediction * factor - label);
        own->derived.numbers[row] = isnan(label) ? label : isnan(size) ? NAN : size;
        if (is_r2 && fabs(label) > LARGEST_ERROR)
            return error_at(error, table_place(table, row),
                            "'%s' is %g, and the limit is %g; if that stands for a missing value, "
                            "leave the cell empty",
                            own->label->name, label, LARGEST_ERROR);
        if (size > LARGEST_ERROR)
            return error_at(error, table_place(table, row),
                            "'%s' is off by %g, and the limit is %g; if a number here stands for "
                            "a missing value, leave the cell empty",
                            own->prediction->name, size, LARGEST_ERROR);
    }
    return true;
}

static bool derive_similarities(struct scoring *scoring, enum side_index side, struct error *error)
{
    const struct table *table = scoring->tables[side];
    struct scoring_side *own = &scoring->sides[side];
    double (*overlap)(struct span, struct span) =
        scoring->metric->score.overlap == OVERLAP_F1 ? similarity_f1 : similarity_rouge_l;
    struct vocabulary labels = vocabulary_read(own->label),
                      predictions = vocabulary_read(own->prediction);
    bool fits = true;
    for (size_t row = 0; fits && row < table->row_count; row++) {
        const struct column_text *left = vocabulary_text(&labels, row);
        const struct column_text *right = vocabulary_text(&predictions, row);
        own->derived.numbers[row] =
            left && right ? overlap(span_of(left->name), span_of(right->name)) : NAN;
        if (left && right && isnan(own->derived.numbers[row]))
            fits = error_at(error, table_place(table, row),
                            "both texts have over %d tokens, the limit for ROUGE-L; use "
                            "'overlap: f1'",
                            SIMILARITY_MOST_TOKENS);
    }
    free(labels.values);
    free(predictions.values);
    return fits;
}

static bool refuse_columns(const struct scoring *scoring, struct error *error)
{
    const char *lacking = scoring->sides[CANDIDATE].lacking;
    const struct table *const candidate[SIDE_COUNT] = {NULL, scoring->tables[CANDIDATE]};
    error_format(error, scoring->metric->score.place,
                 "'score: %s' needs the column '%s', which %s lacks",
                 score_name(scoring->metric->score.kind), lacking, side_path(candidate[CANDIDATE]));
    return columns_suggest(candidate, lacking, error);
}

bool scoring_make(struct scoring *scoring, const struct metric *metric,
                  const struct table *const tables[SIDE_COUNT], struct error *error)
{
    enum score_kind kind = metric->score.kind;
    *scoring = (struct scoring){.metric = metric, .tables = tables};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        bind_columns(scoring, side);
    if (scoring->sides[BASELINE].lacking && scoring->sides[CANDIDATE].lacking)
        return refuse_columns(scoring, error);
    if (!is_regression(kind) && kind != SCORE_SIMILARITY)
        return classify_rows(scoring, error);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (!scoring->sides[side].lacking &&
            !(is_regression(kind) ? derive_errors : derive_similarities)(scoring, side, error))
            return false;
    return true;
}

void scoring_release(struct scoring *scoring)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        free(scoring->sides[side].derived.numbers);
        free(scoring->sides[side].labels);
        free(scoring->sides[side].predictions);
    }
    dictionary_release(&scoring->classes.keys);
    free(scoring->classes.items);
}

static bool refuse_setting(const struct metric *metric, const struct settings *settings,
                           enum setting setting, const char *remedy, struct error *error)
{
    return error_at(error, settings->source[setting],
                    "this '%s' cannot apply to %s, which is 'score: %s'; remove it, or give that "
                    "metric '%s: %s'",
                    setting_name(setting), metric->name, score_name(metric->score.kind),
                    setting_name(setting), remedy);
}

bool score_settings_fit(const struct metric *metric, const struct settings *settings,
                        struct error *error)
{
    if (!score_is_resampled(metric->score.kind))
        return true;
    if (settings->stat.kind != STAT_AUTO)
        return refuse_setting(metric, settings, SETTING_STAT, "auto", error);
    if (settings->test != METHOD_AUTO && settings->test != METHOD_BOOTSTRAP)
        return refuse_setting(metric, settings, SETTING_TEST, "auto", error);
    if (!isnan(settings->max_distance))
        return refuse_setting(metric, settings, SETTING_MAX_DISTANCE, "off", error);
    if (metric->score.kind != SCORE_CATEGORIES ||
        !(settings->min.text || settings->max.text || metric->gap.by))
        return true;
    enum setting limit = settings->min.text ? SETTING_MIN : SETTING_MAX;
    return error_at(error, metric->gap.by ? metric->gap.place : settings->source[limit],
                    "'score: categories' is a shift between the sides, and takes no '%s'; set "
                    "'fail' to the share of the rows that may move",
                    metric->gap.by ? "max_gap" : setting_name(limit));
}
