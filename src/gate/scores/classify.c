/* Turns a classifier's labels and predictions into numbered classes. Predictions that could never
 * match a label would score 0 on both sides, and pass. So they are read as probabilities where they
 * can be, and refused where they cannot. */
#include "gate/scores/scoring.h"

#include <float.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "read/builder/cell_text.h"
#include "stats/scores/formula.h"

/* More than this is a measurement or an id, and each class costs time in every resample. */
enum { MOST_CLASSES = 10000 };

/* These mean a missing number, but among words they are a class, as in none, mild, severe. */
static const char *const ALSO_CLASSES[] = {"none", "nil", "-"};

/* From here on, different ids can be the same double. */
static const double LARGEST_EXACT = 0x1p53;

static struct column_text column_text_read(const char *text)
{
    struct meaning meaning = cell_interpret(span_of(text), MARK_UNKNOWN);
    bool numeric = (meaning.type == CELL_NUMBER || meaning.type == CELL_BOOLEAN) && !meaning.unit &&
                   fabs(meaning.number) < LARGEST_EXACT;
    return (struct column_text){meaning.type == CELL_MISSING ? NULL : text,
                                numeric ? meaning.number + 0.0 : NAN};
}

struct vocabulary vocabulary_read(const struct column *column)
{
    const struct dictionary *texts = &column->texts;
    struct vocabulary read = {.column = column,
                              .values = memory_array(texts->count, sizeof *read.values),
                              .within_0_to_1 = true};
    bool has_number = false;
    for (size_t code = 0; code < texts->count; code++) {
        struct column_text value = read.values[code] = column_text_read(texts->entries[code].text);
        read.has_text |= value.name && isnan(value.number);
        has_number |= !isnan(value.number);
        read.has_fraction |= value.number > floor(value.number);
        read.within_0_to_1 &= !(value.number < 0 || value.number > 1);
    }
    for (size_t code = 0; (read.has_text || !has_number) && code < texts->count; code++)
        if (span_among(span_of(texts->entries[code].text), ALSO_CLASSES, COUNT_OF(ALSO_CLASSES)))
            read.values[code].name = texts->entries[code].text;
    return read;
}

const struct column_text *vocabulary_text(const struct vocabulary *vocabulary, size_t row)
{
    uint32_t code = vocabulary->column->labels[row];
    return code == NO_CODE || !vocabulary->values[code].name ? NULL : &vocabulary->values[code];
}

/* A number's key starts with a NUL, which no text has. */
static struct span key_of(struct column_text value, char room[1 + sizeof(double)])
{
    if (isnan(value.number))
        return span_trim(span_of(value.name));
    room[0] = '\0';
    memcpy(room + 1, &value.number, sizeof value.number);
    return (struct span){room, 1 + sizeof value.number};
}

/* A class that is spelt in several ways is named by the first of them in byte order. */
static uint32_t classes_add(struct classes *classes, struct column_text value)
{
    char room[1 + sizeof(double)];
    struct span key = key_of(value, room);
    uint32_t code = dictionary_add(&classes->keys, key.text, key.length);
    if (code == classes->count)
        *ARRAY_APPEND(classes->items, classes->count) = value;
    else if (strcmp(value.name, classes->items[code].name) < 0)
        classes->items[code] = value;
    return code;
}

/* NO_CODE if it is not among them. */
static uint32_t classes_find(const struct classes *classes, struct column_text value)
{
    char room[1 + sizeof(double)];
    struct span key = key_of(value, room);
    return dictionary_find(&classes->keys, key.text, key.length);
}

/* Each row's class, or NO_CODE. The caller frees the list. */
static uint32_t *classes_add_rows(struct classes *classes, const struct vocabulary *vocabulary,
                                  size_t row_count)
{
    const struct column *column = vocabulary->column;
    uint32_t *by_code = memory_array(column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++)
        by_code[code] = vocabulary->values[code].name
                            ? classes_add(classes, vocabulary->values[code])
                            : NO_CODE;
    uint32_t *by_row = memory_array(row_count, sizeof *by_row);
    for (size_t row = 0; row < row_count; row++)
        by_row[row] = column->labels[row] == NO_CODE ? NO_CODE : by_code[column->labels[row]];
    free(by_code);
    return by_row;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct column_text *)left)->name,
                  ((const struct column_text *)right)->name);
}

/* Puts the items in an order that the rows' order cannot change, and gives each old number's new
 * one, which the caller frees. Nothing can be added or found afterwards. */
static uint32_t *classes_sort(struct classes *classes)
{
    if (classes->count)
        qsort(classes->items, classes->count, sizeof *classes->items, compare_names);
    uint32_t *places = memory_array(classes->count, sizeof *places);
    for (uint32_t place = 0; place < classes->count; place++)
        places[classes_find(classes, classes->items[place])] = place;
    dictionary_release(&classes->keys);
    return places;
}

struct classification {
    struct scoring *scoring;
    const struct score *score;
    struct vocabulary predictions[SIDE_COUNT];
    bool thresholded[SIDE_COUNT]; /* the predictions are probabilities, to be cut off */
    size_t label_count;           /* the first classes are those that some label has */
    bool labels_have_text, labels_have_fraction;
    struct column_text positive; /* `name` is NULL if it is not known */
    struct error *error;
};

bool score_is_of_ranks(enum score_kind kind)
{
    return kind == SCORE_AUC || kind == SCORE_AVERAGE_PRECISION;
}

bool score_takes_numbers(enum score_kind kind)
{
    return score_is_of_ranks(kind) || kind == SCORE_LOG_LOSS || kind == SCORE_BRIER ||
           kind == SCORE_ECE;
}

static size_t row_count(const struct classification *state, enum side_index side)
{
    const struct scoring *scoring = state->scoring;
    return scoring->sides[side].lacking ? 0 : scoring->tables[side]->row_count;
}

static void read_labels(struct classification *state, enum side_index side)
{
    struct scoring_side *own = &state->scoring->sides[side];
    struct vocabulary labels = vocabulary_read(own->label);
    own->labels = classes_add_rows(&state->scoring->classes, &labels, row_count(state, side));
    state->label_count = state->scoring->classes.count;
    state->labels_have_text |= labels.has_text;
    state->labels_have_fraction |= labels.has_fraction;
    free(labels.values);
}

/* If the labels are two numbers, a fractional prediction can only be a probability, whatever else
 * its column holds. If the labels are text and `positive` is set, predictions of just 0 and 1 are
 * probabilities too. */
static bool holds_probabilities(const struct classification *state,
                                const struct vocabulary *predictions)
{
    bool fractional = predictions->has_fraction && !state->labels_have_fraction;
    if (state->score->cutoff_source.file ||
        (fractional && state->label_count <= 2 && !state->labels_have_text))
        return true;
    return !predictions->has_text && predictions->within_0_to_1 &&
           (fractional || (state->labels_have_text && state->score->positive));
}

static void read_predictions(struct classification *state, enum side_index side)
{
    struct scoring_side *own = &state->scoring->sides[side];
    const struct vocabulary *predictions = &state->predictions[side];
    state->predictions[side] = vocabulary_read(own->prediction);
    state->thresholded[side] = holds_probabilities(state, predictions);
    if (!state->thresholded[side])
        own->predictions =
            classes_add_rows(&state->scoring->classes, predictions, row_count(state, side));
}

static bool suggest_class(const struct classification *state, const char *wrong)
{
    struct names names = {0};
    for (size_t i = 0; i < state->label_count; i++)
        names_add(&names, state->scoring->classes.items[i].name);
    error_suggest(state->error, wrong, "labels", names.items, names.count);
    names_release(&names);
    return false;
}

/* 0 and 1, false and true, or -1 and 1. */
static bool has_usual_labels(const struct classification *state)
{
    size_t negatives = 0;
    for (size_t i = 0; i < state->label_count; i++) {
        double number = state->scoring->classes.items[i].number;
        if (number != 1 && (negatives++ || (number != 0 && number != -1)))
            return false;
    }
    return true;
}

static bool find_positive(struct classification *state)
{
    const struct score *score = state->score;
    if (!score->positive) {
        state->positive = (struct column_text){has_usual_labels(state) ? "1" : NULL, 1};
        return true;
    }
    state->positive =
        (struct column_text){score->positive, column_text_read(score->positive).number};
    if (classes_find(&state->scoring->classes, state->positive) != NO_CODE ||
        (state->label_count < 2 && state->labels_have_text == isnan(state->positive.number)))
        return true;
    error_format(state->error, score->place, "'positive' is '%s', which no row has in '%s'",
                 cell_excerpt(span_of(score->positive)).text, score->label);
    return suggest_class(state, score->positive);
}

static bool choose_average(struct classification *state)
{
    const struct score *score = state->score;
    struct scoring *scoring = state->scoring;
    bool thresholded = state->thresholded[BASELINE] || state->thresholded[CANDIDATE];
    bool only_binary = score_takes_numbers(score->kind) || score->kind == SCORE_FALSE_POSITIVE_RATE;
    bool averaged = score->kind != SCORE_ACCURACY && !only_binary;
    bool of_all_classes = !state->positive.name || (score->kind == SCORE_MCC && !score->positive &&
                                                    !thresholded && scoring->classes.count > 2);
    scoring->two_labels = state->label_count <= 2;
    scoring->macro = averaged && (score->average == AVERAGE_MACRO ||
                                  (score->average == AVERAGE_DEFAULT && of_all_classes));
    scoring->binary =
        thresholded || only_binary || score->positive || (averaged && !scoring->macro);
    if (!scoring->binary || state->positive.name)
        return true;
    if (thresholded)
        error_format(state->error, score->place,
                     "'%s' holds probabilities; say of which class with 'positive'",
                     score->prediction);
    else
        error_format(state->error, score->place,
                     "'score: %s' needs 'positive', the class of '%s' to look for",
                     score_name(score->kind), score->label);
    return suggest_class(state, "");
}

static bool require_common_class(const struct classification *state)
{
    const struct scoring *scoring = state->scoring;
    const char *example = NULL;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        const uint32_t *predictions = scoring->sides[side].predictions;
        if (state->thresholded[side])
            return true;
        for (size_t row = 0; predictions && row < row_count(state, side); row++) {
            if (predictions[row] < state->label_count)
                return true;
            if (!example && predictions[row] != NO_CODE)
                example = scoring->classes.items[predictions[row]].name;
        }
    }
    /* An accuracy of 0 breaks a floor, so it cannot pass unseen: the model may be always wrong. */
    const struct limit *least = &scoring->metric->settings.min;
    bool fails = state->score->kind == SCORE_ACCURACY && least->text && least->value > 0;
    if (!example || state->label_count < 2 || fails)
        return true;
    error_format(state->error, state->score->place,
                 "no value of '%s', such as '%s', is ever a value of '%s'; write both alike",
                 state->score->prediction, cell_excerpt(span_of(example)).text,
                 state->score->label);
    return suggest_class(state, example);
}

static bool refuse_probability(const struct classification *state, enum side_index side, size_t row,
                               const char *found)
{
    const struct score *score = state->score;
    return error_at(state->error, table_place(state->scoring->tables[side], row),
                    "'%s' in '%s' is no probability, which 'score: %s' needs here; give numbers "
                    "from 0 to 1%s",
                    cell_excerpt(span_of(found)).text, score->prediction, score_name(score->kind),
                    score_takes_numbers(score->kind) ? "" : ", or classes and no 'cutoff'");
}

static bool apply_cutoff(const struct classification *state, enum side_index side)
{
    struct scoring_side *own = &state->scoring->sides[side];
    own->predictions = memory_array(row_count(state, side), sizeof *own->predictions);
    for (size_t row = 0; row < row_count(state, side); row++) {
        const struct column_text *value = vocabulary_text(&state->predictions[side], row);
        if (value && !(value->number >= 0 && value->number <= 1))
            return refuse_probability(state, side, row, value->name);
        own->predictions[row] = value ? value->number >= state->score->cutoff : NO_CODE;
    }
    return true;
}

static void renumber(uint32_t *codes, size_t count, const uint32_t *places)
{
    for (size_t row = 0; codes && row < count; row++)
        if (codes[row] != NO_CODE)
            codes[row] = places[codes[row]];
}

/* A prediction of 0 is a plain no, even where the labels are -1 and 1. */
static void count_strays(const struct classification *state, enum side_index side,
                         uint32_t positive)
{
    struct scoring_side *own = &state->scoring->sides[side];
    for (size_t row = 0; own->predictions && row < row_count(state, side); row++) {
        uint32_t label = own->labels[row], said = own->predictions[row];
        if (label == positive || label == NO_CODE || said == NO_CODE)
            continue;
        own->negative_count++;
        if (said >= state->label_count && said != positive &&
            state->scoring->classes.items[said].number != 0 && !own->stray_count++)
            own->first_stray = row;
    }
}

static bool number_classes(struct classification *state)
{
    struct scoring *scoring = state->scoring;
    if (!scoring->binary && state->score->kind == SCORE_ACCURACY)
        return true;
    if (!scoring->binary && scoring->classes.count > MOST_CLASSES)
        return error_at(state->error, state->score->place,
                        "%s has %zu classes, and the limit is %d; check that its columns hold "
                        "classes, and not ids or measurements",
                        scoring->metric->name, scoring->classes.count, MOST_CLASSES);
    bool binary = scoring->binary && state->positive.name;
    uint32_t positive = binary ? classes_add(&scoring->classes, state->positive) : NO_CODE;
    uint32_t *places = binary ? memory_zeroed(scoring->classes.count, sizeof *places)
                              : classes_sort(&scoring->classes);
    if (binary)
        places[positive] = POSITIVE;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        if (binary)
            count_strays(state, side, positive);
        renumber(scoring->sides[side].labels, row_count(state, side), places);
        renumber(scoring->sides[side].predictions, row_count(state, side), places);
    }
    free(places);
    return true;
}

/* As in scikit-learn, a probability is kept DBL_EPSILON from 0 and 1, so a loss is at most 36.04.
 */
static double row_value(enum score_kind kind, uint32_t label, double prediction)
{
    if (kind == SCORE_LOG_LOSS)
        return -log(fmin(fmax(label ? prediction : 1 - prediction, DBL_EPSILON), 1 - DBL_EPSILON));
    return kind == SCORE_BRIER ? (prediction - label) * (prediction - label) : prediction;
}

static bool derive_from_numbers(const struct classification *state, enum side_index side)
{
    struct scoring_side *own = &state->scoring->sides[side];
    enum score_kind kind = state->score->kind;
    for (size_t row = 0; row < row_count(state, side); row++) {
        double prediction = own->prediction->numbers[row];
        if (!score_is_of_ranks(kind) && (prediction < 0 || prediction > 1))
            return refuse_probability(state, side, row, number_exact(prediction).text);
        own->derived.numbers[row] = own->labels[row] == NO_CODE || isnan(prediction)
                                        ? NAN
                                        : row_value(kind, own->labels[row], prediction);
    }
    return true;
}

static bool derive(const struct classification *state, enum side_index side)
{
    struct scoring_side *own = &state->scoring->sides[side];
    if (score_takes_numbers(state->score->kind))
        return derive_from_numbers(state, side);
    if (state->thresholded[side] && !apply_cutoff(state, side))
        return false;
    const uint32_t *predictions = own->predictions ? own->predictions : own->labels;
    for (size_t row = 0; row < row_count(state, side); row++)
        own->derived.numbers[row] = own->labels[row] == NO_CODE || predictions[row] == NO_CODE
                                        ? NAN
                                        : (double)(own->labels[row] == predictions[row]);
    return true;
}

bool classify_rows(struct scoring *scoring, struct error *error)
{
    const struct score *score = &scoring->metric->score;
    struct classification state = {.scoring = scoring, .score = score, .error = error};
    bool predicts = score->kind != SCORE_CATEGORIES;
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (!scoring->sides[side].lacking)
            read_labels(&state, side);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        if (!scoring->sides[side].lacking && predicts && !score_takes_numbers(score->kind))
            read_predictions(&state, side);
    bool fits = (!predicts || (find_positive(&state) && choose_average(&state) &&
                               require_common_class(&state))) &&
                number_classes(&state) && derive(&state, BASELINE) && derive(&state, CANDIDATE);
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
        free(state.predictions[side].values);
    return fits;
}
