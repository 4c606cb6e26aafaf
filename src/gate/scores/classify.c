/* Predictions that could never match a label would score 0 on both sides, and pass. So they are
 * read as probabilities where they can be, and refused where they cannot. */
#include "gate/scores/classify.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "stats/scores/scored.h"

/* More than this is a measurement or an id, and each class costs time in every resample. */
enum { MOST_CLASSES = 10000 };

struct sorting {
    struct scoring *scoring;
    const struct score *score;
    struct vocabulary predictions[SIDE_COUNT];
    bool thresholded[SIDE_COUNT]; /* the predictions are probabilities, to be cut off */
    size_t label_count;           /* the first classes are those that some label has */
    bool labels_have_text, labels_have_fraction;
    struct word positive; /* `name` is NULL if it is not known */
    struct error *error;
};

static size_t row_count(const struct sorting *sorting, enum side_index side)
{
    const struct scoring *scoring = sorting->scoring;
    return scoring->sides[side].lacking ? 0 : scoring->tables[side]->row_count;
}

static void read_labels(struct sorting *sorting, enum side_index side)
{
    struct scoring_side *own = &sorting->scoring->sides[side];
    struct vocabulary labels = vocabulary_read(own->label);
    own->labels = classes_add_rows(&sorting->scoring->classes, &labels, row_count(sorting, side));
    sorting->label_count = sorting->scoring->classes.count;
    sorting->labels_have_text |= labels.has_text;
    sorting->labels_have_fraction |= labels.has_fraction;
    free(labels.words);
}

/* Against two numeric classes, a fraction can only be meant as a probability, even where the column
 * has other things too. Against words, so can a column of just 0 and 1. */
static bool holds_probabilities(const struct sorting *sorting, const struct vocabulary *read)
{
    bool fractional = read->has_fraction && !sorting->labels_have_fraction;
    if (sorting->score->cutoff_source.file ||
        (fractional && sorting->label_count <= 2 && !sorting->labels_have_text))
        return true;
    return !read->has_text && read->within_unit &&
           (fractional || (sorting->labels_have_text && sorting->score->positive));
}

static void read_predictions(struct sorting *sorting, enum side_index side)
{
    struct scoring_side *own = &sorting->scoring->sides[side];
    const struct vocabulary *read = &sorting->predictions[side];
    sorting->predictions[side] = vocabulary_read(own->prediction);
    sorting->thresholded[side] = holds_probabilities(sorting, read);
    if (!sorting->thresholded[side])
        own->predictions =
            classes_add_rows(&sorting->scoring->classes, read, row_count(sorting, side));
}

static bool suggest_class(const struct sorting *sorting, const char *wrong)
{
    struct names names = {0};
    for (size_t i = 0; i < sorting->label_count; i++)
        names_add(&names, sorting->scoring->classes.items[i].name);
    error_suggest(sorting->error, wrong, "labels", names.items, names.count);
    names_release(&names);
    return false;
}

/* 0 and 1, false and true, or -1 and 1. */
static bool has_usual_labels(const struct sorting *sorting)
{
    size_t negatives = 0;
    for (size_t i = 0; i < sorting->label_count; i++) {
        double number = sorting->scoring->classes.items[i].number;
        if (number != 1 && (negatives++ || (number != 0 && number != -1)))
            return false;
    }
    return true;
}

static bool find_positive(struct sorting *sorting)
{
    const struct score *score = sorting->score;
    if (!score->positive) {
        sorting->positive = (struct word){has_usual_labels(sorting) ? "1" : NULL, 1};
        return true;
    }
    sorting->positive = (struct word){score->positive, word_read(score->positive).number};
    if (classes_find(&sorting->scoring->classes, sorting->positive) != NO_CODE ||
        (sorting->label_count < 2 && sorting->labels_have_text == isnan(sorting->positive.number)))
        return true;
    error_format(sorting->error, score->place, "'positive' is '%.60s', which no row has in '%s'",
                 score->positive, score->label);
    return suggest_class(sorting, score->positive);
}

static bool choose_average(struct sorting *sorting)
{
    const struct score *score = sorting->score;
    struct scoring *scoring = sorting->scoring;
    bool thresholded = sorting->thresholded[BASELINE] || sorting->thresholded[CANDIDATE];
    bool averaged = score->kind != SCORE_ACCURACY && !score_takes_numbers(score->kind);
    scoring->macro = averaged && (score->average == AVERAGE_MACRO ||
                                  (score->average == AVERAGE_DEFAULT && !sorting->positive.name));
    scoring->binary = thresholded || score_takes_numbers(score->kind) || score->positive ||
                      (averaged && !scoring->macro);
    if (!scoring->binary || sorting->positive.name)
        return true;
    if (thresholded)
        error_format(sorting->error, score->place,
                     "'%s' holds probabilities; say of which class with 'positive'",
                     score->prediction);
    else
        error_format(sorting->error, score->place,
                     "'score: %s' needs 'positive', the class of '%s' to look for",
                     score_name(score->kind), score->label);
    return suggest_class(sorting, "");
}

static bool require_common_class(const struct sorting *sorting)
{
    const struct scoring *scoring = sorting->scoring;
    const char *example = NULL;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        const uint32_t *predictions = scoring->sides[side].predictions;
        if (sorting->thresholded[side])
            return true;
        for (size_t row = 0; predictions && row < row_count(sorting, side); row++) {
            if (predictions[row] < sorting->label_count)
                return true;
            if (!example && predictions[row] != NO_CODE)
                example = scoring->classes.items[predictions[row]].name;
        }
    }
    if (!example || sorting->label_count < 2)
        return true;
    error_format(sorting->error, sorting->score->place,
                 "no value of '%s', such as '%.60s', is ever a value of '%s'; write both alike",
                 sorting->score->prediction, example, sorting->score->label);
    return suggest_class(sorting, example);
}

static bool refuse_probability(const struct sorting *sorting, enum side_index side, size_t row,
                               const char *found)
{
    const struct score *score = sorting->score;
    return error_at(sorting->error, table_place(sorting->scoring->tables[side], row),
                    "'%.60s' in '%s' is no probability, which 'score: %s' needs here; give numbers "
                    "from 0 to 1%s",
                    found, score->prediction, score_name(score->kind),
                    score_takes_numbers(score->kind) ? "" : ", or classes and no 'cutoff'");
}

static bool cut_off(const struct sorting *sorting, enum side_index side)
{
    struct scoring_side *own = &sorting->scoring->sides[side];
    own->predictions = memory_array(row_count(sorting, side), sizeof *own->predictions);
    for (size_t row = 0; row < row_count(sorting, side); row++) {
        const struct word *word = vocabulary_word(&sorting->predictions[side], row);
        if (word && !(word->number >= 0 && word->number <= 1))
            return refuse_probability(sorting, side, row, word->name);
        own->predictions[row] = word ? word->number >= sorting->score->cutoff : NO_CODE;
    }
    return true;
}

static void renumber(uint32_t *codes, size_t count, const uint32_t *places)
{
    for (size_t row = 0; codes && row < count; row++)
        if (codes[row] != NO_CODE)
            codes[row] = places[codes[row]];
}

static bool number_classes(struct sorting *sorting)
{
    struct scoring *scoring = sorting->scoring;
    if (!scoring->binary && sorting->score->kind == SCORE_ACCURACY)
        return true;
    if (!scoring->binary && scoring->classes.count > MOST_CLASSES)
        return error_at(sorting->error, sorting->score->place,
                        "%s has %zu classes, and the limit is %d; check that its columns hold "
                        "classes, and not ids or measurements",
                        scoring->metric->name, scoring->classes.count, MOST_CLASSES);
    uint32_t positive =
        scoring->binary ? classes_add(&scoring->classes, sorting->positive) : NO_CODE;
    uint32_t *places = scoring->binary ? memory_zeroed(scoring->classes.count, sizeof *places)
                                       : classes_sort(&scoring->classes);
    if (scoring->binary)
        places[positive] = POSITIVE;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        renumber(scoring->sides[side].labels, row_count(sorting, side), places);
        renumber(scoring->sides[side].predictions, row_count(sorting, side), places);
    }
    free(places);
    return true;
}

static bool derive_from_numbers(const struct sorting *sorting, enum side_index side)
{
    struct scoring_side *own = &sorting->scoring->sides[side];
    enum score_kind kind = sorting->score->kind;
    for (size_t row = 0; row < row_count(sorting, side); row++) {
        double prediction = own->prediction->numbers[row], miss = prediction - own->labels[row];
        if (kind != SCORE_AUC && (prediction < 0 || prediction > 1))
            return refuse_probability(sorting, side, row, number_exact(prediction).text);
        own->derived.numbers[row] = own->labels[row] == NO_CODE || isnan(prediction) ? NAN
                                    : kind == SCORE_BRIER                            ? miss * miss
                                                                                     : prediction;
    }
    return true;
}

static bool derive(const struct sorting *sorting, enum side_index side)
{
    struct scoring_side *own = &sorting->scoring->sides[side];
    if (score_takes_numbers(sorting->score->kind))
        return derive_from_numbers(sorting, side);
    if (sorting->thresholded[side] && !cut_off(sorting, side))
        return false;
    const uint32_t *predictions = own->predictions ? own->predictions : own->labels;
    for (size_t row = 0; row < row_count(sorting, side); row++)
        own->derived.numbers[row] = own->labels[row] == NO_CODE || predictions[row] == NO_CODE
                                        ? NAN
                                        : (double)(own->labels[row] == predictions[row]);
    return true;
}

bool classify_rows(struct scoring *scoring, struct error *error)
{
    const struct score *score = &scoring->metric->score;
    struct sorting sorting = {.scoring = scoring, .score = score, .error = error};
    bool predicts = score->kind != SCORE_CATEGORIES;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (!scoring->sides[side].lacking)
            read_labels(&sorting, side);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (!scoring->sides[side].lacking && predicts && !score_takes_numbers(score->kind))
            read_predictions(&sorting, side);
    bool fits =
        (!predicts ||
         (find_positive(&sorting) && choose_average(&sorting) && require_common_class(&sorting))) &&
        number_classes(&sorting) && derive(&sorting, BASELINE) && derive(&sorting, CANDIDATE);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free(sorting.predictions[side].words);
    return fits;
}
