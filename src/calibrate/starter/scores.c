/* The scores that a file of labels and predictions suggests. */
#include "calibrate/starter/starter.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/scores/scoring.h"

/* Labels with more different values than this are amounts if they are numbers, and free text if
 * most of them are also unique. */
enum { MOST_CLASSES = 20 };

static void add_score(struct starter *starter, const struct metric *metric)
{
    enum score_kind kind = metric->score.kind;
    struct column *column = arena_array(&starter->arena, 1, sizeof *column);
    column->name = metric->name;
    bool in_points =
        kind != SCORE_MAE && kind != SCORE_RMSE && kind != SCORE_LOG_LOSS && kind != SCORE_BRIER;
    starter->score_count++;
    *ARRAY_APPEND(starter->metrics, starter->metric_count) = (struct starter_metric){
        .column = column,
        .score = metric->score,
        .better = score_better(kind),
        .rate = in_points,
        .relative = !in_points,
        .tolerance = in_points ? STARTER_LEAST_POINTS : STARTER_LEAST_SHARE,
        .least_present = NAN,
        .least_rate = NAN,
    };
}

/* Adds the score if the gate can compute it from these columns, and no column has its name. */
static void try_score(struct starter *starter, const struct table *table, enum score_kind kind,
                      const struct column *prediction)
{
    struct metric metric = metric_plain(score_name(kind), (struct place){.file = "init"});
    metric.score.kind = kind;
    metric.score.place = metric.place;
    metric.score.label = guess_model_columns(table).label->name;
    metric.score.prediction = prediction->name;
    const struct table *const tables[SIDE_COUNT] = {table, table};
    struct scoring scoring;
    if (scoring_make(&scoring, &metric, tables, &starter->why_unscored) &&
        !table_find(table, metric.name)) {
        add_score(starter, &metric);
        size_t present = 0;
        for (size_t row = 0; row < table->row_count; row++)
            present += !isnan(scoring.sides[CANDIDATE].derived.numbers[row]);
        if (present < table->row_count)
            starter->metrics[starter->metric_count - 1].least_present = 0;
    }
    scoring_release(&scoring);
}

static void guess_scores(struct starter *starter, const struct table *table,
                         struct model_columns model)
{
    const struct column *answers = model.prediction ? model.prediction : model.probability;
    struct vocabulary labels = vocabulary_read(model.label), said = vocabulary_read(answers);
    size_t distinct = model.label->texts.count;
    if (!labels.has_text && distinct > 2 &&
        (labels.has_fraction || said.has_fraction || distinct > MOST_CLASSES)) {
        try_score(starter, table, SCORE_MAE, answers);
        try_score(starter, table, SCORE_RMSE, answers);
    } else if (distinct > MOST_CLASSES && 2 * distinct > table->row_count) {
        try_score(starter, table, SCORE_SIMILARITY, answers);
    } else {
        try_score(starter, table, SCORE_ACCURACY, answers);
        try_score(starter, table, SCORE_F1, answers);
        if (model.probability ? model.probability->texts.count > 2 : said.has_fraction)
            try_score(starter, table, SCORE_AUC, model.probability ? model.probability : answers);
    }
    starter->unscored = !starter->score_count && *starter->why_unscored.message;
    free(labels.values);
    free(said.values);
}

void starter_add_scores(struct starter *starter, const struct policy *given,
                        const struct table *table)
{
    for (size_t i = 0; i < given->metric_count; i++)
        if (given->metrics[i].score.label)
            add_score(starter, &given->metrics[i]);
    struct model_columns model = guess_model_columns(table);
    if (!given->metric_count && starter->sought && model.label)
        guess_scores(starter, table, model);
}

bool starter_scores_use(const struct starter *starter, const char *name)
{
    for (size_t i = 0; i < starter->score_count; i++) {
        const struct score *score = &starter->metrics[i].score;
        if (name_same(score->label, name) || name_same(score->prediction, name))
            return true;
    }
    return false;
}
