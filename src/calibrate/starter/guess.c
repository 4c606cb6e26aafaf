/* What a column's name and values suggest. Only a starter policy may guess, and it says so. */
#include "calibrate/starter/starter.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/span.h"
#include "read/builder/cell_text.h"

enum {
    MOST_SLICINGS = 2, /* each one more takes power from all the others */
    MOST_SLICES = 12,
    FEWEST_IN_A_SLICE = 10,
    LONGEST_LABEL = 24, /* longer is prose, a digest or a key */
    MOST_SPACES = 2,
    FEWEST_CASES = 5,
};

/* Each list starts and ends with a space. */
static const char throughputs[] = " throughput qps rps tps fps ops bandwidth speedup ";
static const char costs[] =
    " latency time duration elapsed ns us ms sec secs seconds error errors err loss cost memory "
    "mem rss bytes kb mb gb alloc allocs cpu failed failure failures timeout timeouts mae mse rmse "
    "perplexity wer toxicity retries delay ttft tokens ";
static const char merits[] = " accuracy acc precision recall f1 auc score pass passed success ok "
                             "correct reward bleu rouge quality coverage similarity valid ";
static const char clock_words[] = " s sec second minute ";

static const char case_names[] = " id case case_id doc_id test_id task_id question_id example_id "
                                 "sample_id prompt_id item_id query_id problem_id ";
static const char benchmark_names[] = " name benchmark benchmark_name bench ";

static const char label_names[] = " label labels y_true y y_test truth ground_truth true_label "
                                  "actual target gold golden expected label_value true_class "
                                  "actual_class actual_label gold_label ";
static const char prediction_names[] =
    " prediction predictions predicted pred preds y_pred y_hat "
    "yhat predicted_label pred_label predicted_class pred_class guess ";
static const char probability_names[] =
    " probability prob proba y_prob y_proba y_score predicted_probability pred_prob ";

/* Never proposed as slices: private columns, since reports print a slice's label; and outcomes,
 * since a change in one would only move rows between slices. */
static const char unfit_to_slice[] =
    " key apikey token secret password passwd auth authorization credential credentials cookie "
    "session email phone ssn ip address user username id uuid answer output response completion "
    "text prompt question message comment note error status result outcome verdict prediction "
    "predicted pred date time timestamp commit sha version branch build ";

/* "p99LatencyMs" gives " p99 latency ms ", if the gap is a space. */
static void split_words(struct buffer *words, const char *name, char gap)
{
    buffer_add(words, &gap, 1);
    for (const char *at = name; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        char letter = (char)(byte < 0x80 && isalnum(byte) ? tolower(byte) : gap);
        if (at > name && isupper(byte) && islower((unsigned char)at[-1]))
            buffer_add(words, &gap, 1);
        buffer_add(words, &letter, 1);
    }
    buffer_add(words, &gap, 1);
}

static bool lists(const char *list, const char *word, size_t length)
{
    for (const char *at = list + 1; *at; at += strcspn(at, " ") + 1)
        if (length == strcspn(at, " ") && strncmp(at, word, length) == 0)
            return true;
    return false;
}

static bool has_word(const char *name, const char *list)
{
    struct buffer words = {0};
    split_words(&words, name, ' ');
    bool found = false;
    for (const char *at = words.bytes + 1; *at && !found; at += strcspn(at, " ") + 1)
        found = lists(list, at, strcspn(at, " "));
    buffer_release(&words);
    return found;
}

static bool is_named(const char *name, const char *list)
{
    struct buffer words = {0};
    split_words(&words, name, '_');
    bool found = lists(list, words.bytes + 1, words.length - 2);
    buffer_release(&words);
    return found;
}

static bool is_per_time(const char *name)
{
    const char *per = strstr(name, "per"), *slash = strchr(name, '/');
    return (slash && has_word(slash, clock_words)) ||
           (per && has_word(name, " per ") && has_word(per, clock_words));
}

enum better guess_direction(const char *name)
{
    if (is_per_time(name) || has_word(name, throughputs))
        return BETTER_HIGHER;
    bool cost = has_word(name, costs), merit = has_word(name, merits);
    return cost == merit ? BETTER_SAME : cost ? BETTER_LOWER : BETTER_HIGHER;
}

static bool has_own_grouping(const struct table *table)
{
    const struct table_defaults *defaults = &table->defaults;
    return defaults->identity || defaults->slice_by.count || defaults->pair_by.count ||
           defaults->cluster_by.count;
}

static const struct column *find_named(const struct table *table, const char *list)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (is_named(table->columns[i]->name, list) &&
            !(table->columns[i]->types >> CELL_NESTED & 1))
            return table->columns[i];
    return NULL;
}

static bool holds_zeros_and_ones(const struct column *column, size_t row_count)
{
    for (size_t row = 0; column->numbers && row < row_count; row++)
        if (column->numbers[row] != 0 && column->numbers[row] != 1 && !isnan(column->numbers[row]))
            return false;
    return column->numbers != NULL;
}

/* NULL unless just one column other than the model's answers holds only 0 and 1. */
static const struct column *find_only_outcome(const struct table *table, struct model_columns model)
{
    const struct column *found = NULL;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        if (column == model.prediction || column == model.probability ||
            !holds_zeros_and_ones(column, table->row_count))
            continue;
        if (found)
            return NULL;
        found = column;
    }
    return found;
}

/* A bare `score` is a classifier's only beside labels of 0 and 1 that have no other answer. Labels
 * are often named for what they mean, such as `urgent`, so a lone outcome beside a probability is
 * one, unless its name says which way is better, as `correct` does. */
struct model_columns guess_model_columns(const struct table *table)
{
    struct model_columns found = {find_named(table, label_names),
                                  find_named(table, prediction_names),
                                  find_named(table, probability_names)};
    if (found.label && !found.prediction && !found.probability &&
        holds_zeros_and_ones(found.label, table->row_count))
        found.probability = find_named(table, " score ");
    if (!found.label && found.probability) {
        const struct column *outcome = find_only_outcome(table, found);
        found.label = outcome && guess_direction(outcome->name) == BETTER_SAME ? outcome : NULL;
    }
    bool whole =
        found.label && (found.prediction || found.probability) && !table->defaults.identity;
    return whole ? found : (struct model_columns){0};
}

/* Returns whether the table has a model's columns. */
static bool request_model_columns(struct request *request, const struct table *surveyed)
{
    struct model_columns model = guess_model_columns(surveyed);
    const struct column *columns[] = {model.label, model.prediction, model.probability};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (columns[i])
            request_add(request, columns[i]->name,
                        KEEP_LABELS | (columns[i]->numbers ? KEEP_NUMBERS : 0));
    return model.label != NULL;
}

static bool might_slice(const struct column *column)
{
    return !column->numbers && column->types >> CELL_TEXT & 1 &&
           !(column->types >> CELL_NESTED & 1) && *column->name &&
           !has_word(column->name, unfit_to_slice);
}

bool starter_widen_request(struct request *request, const struct table *surveyed)
{
    bool has_model = request->discover && request_model_columns(request, surveyed);
    size_t before = request->column_count;
    if (has_own_grouping(surveyed))
        return has_model;
    for (size_t i = 0; i < surveyed->column_count; i++) {
        const struct column *column = surveyed->columns[i];
        if (might_slice(column) || is_named(column->name, case_names) || name_is_run(column->name))
            request_add(request, column->name, KEEP_LABELS);
    }
    if (surveyed->file_count > 1)
        request_add(request, "file", KEEP_LABELS);
    return has_model || request->column_count > before;
}

/* The rows of the rarest label; 0 if some row has none. */
static size_t rarest_label(const struct column *column, size_t row_count)
{
    size_t *counts = memory_zeroed(column->texts.count, sizeof *counts), rarest = row_count;
    for (size_t row = 0; row < row_count && rarest; row++) {
        if (column->labels[row] == NO_CODE)
            rarest = 0;
        else
            counts[column->labels[row]]++;
    }
    for (size_t code = 0; code < column->texts.count; code++)
        rarest = counts[code] < rarest ? counts[code] : rarest;
    free(counts);
    return rarest;
}

static bool is_label(const char *text)
{
    size_t spaces = span_count(span_of(text), ' ');
    return strlen(text) <= LONGEST_LABEL && spaces <= MOST_SPACES && !strchr(text, '@');
}

static bool makes_slices(const struct column *column, size_t row_count)
{
    if (!might_slice(column) || column->texts.count < 2 || column->texts.count > MOST_SLICES)
        return false;
    for (size_t code = 0; code < column->texts.count; code++)
        if (!is_label(column->texts.entries[code].text))
            return false;
    return rarest_label(column, row_count) >= FEWEST_IN_A_SLICE;
}

/* Benchmarks are checked apart however many and small they are, and never all together. */
static bool names_benchmarks(const struct column *column, size_t row_count)
{
    return is_named(column->name, benchmark_names) && might_slice(column) &&
           column->texts.count > 1 && rarest_label(column, row_count);
}

static bool makes_pairs(const struct column *column, size_t row_count)
{
    return is_named(column->name, case_names) && column->texts.count >= FEWEST_CASES &&
           rarest_label(column, row_count);
}

static bool makes_clusters(const struct column *column, size_t row_count)
{
    return (name_is_run(column->name) || strcmp(column->name, "file") == 0) &&
           column->texts.count > 1 && column->texts.count < row_count &&
           rarest_label(column, row_count);
}

static struct key_columns guessed(struct starter *starter, const char *name)
{
    const char **items = arena_array(&starter->arena, 1, sizeof *items);
    *items = name;
    return (struct key_columns){.names = {items, 1}};
}

static bool is_taken(const struct policy *design, const char *name)
{
    for (size_t i = 0; i < design->slicing_count; i++)
        if (names_contain(&design->slicings[i].names, name))
            return true;
    return names_contain(&design->pair_by.names, name) ||
           names_contain(&design->cluster_by.names, name);
}

static void guess_benchmarks(struct starter *starter, const struct table *table)
{
    struct policy *design = &starter->design;
    for (size_t i = 0; i < table->column_count && !design->overall_source.file; i++) {
        const struct column *column = table->columns[i];
        if (!column->labels || !names_benchmarks(column, table->row_count))
            continue;
        design->slicings[0] = guessed(starter, column->name);
        design->slicing_count = 1;
        design->overall = false;
        design->overall_source = (struct place){.file = "init"};
    }
}

/* Clusters are sought from the last column back, so a column of runs is preferred to `file`. */
void guess_grouping(struct starter *starter, const struct policy *given, const struct table *table)
{
    size_t rows = table->row_count;
    struct policy *design = &starter->design;
    *design = *given;
    design->slicings = arena_array(&starter->arena, given->slicing_count + MOST_SLICINGS,
                                   sizeof *design->slicings);
    for (size_t i = 0; i < given->slicing_count; i++)
        design->slicings[i] = given->slicings[i];
    if (has_own_grouping(table))
        return;
    for (size_t i = table->column_count; i-- > 0 && !given->cluster_by.place.file;) {
        const struct column *column = table->columns[i];
        if (column->labels && !design->cluster_by.names.count && !is_taken(design, column->name) &&
            makes_clusters(column, rows))
            design->cluster_by = guessed(starter, column->name);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        if (!column->labels || is_taken(design, column->name) ||
            starter_scores_use(starter, column->name))
            continue;
        if (!given->pair_by.place.file && !design->pair_by.names.count && makes_pairs(column, rows))
            design->pair_by = guessed(starter, column->name);
        else if (!given->slice_by_source.file && design->slicing_count < MOST_SLICINGS &&
                 strcmp(column->name, "file") != 0 && makes_slices(column, rows))
            design->slicings[design->slicing_count++] = guessed(starter, column->name);
    }
    if (!given->slice_by_source.file && !design->pair_by.names.count)
        guess_benchmarks(starter, table);
}
