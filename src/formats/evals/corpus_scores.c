/* With T a task's score and T(i) its score without document i of n, that document's value is
 *
 *     T + (n - 1) (mean of all T(j) - T(i))
 *
 * These are the jackknife's pseudo-values, moved so that their mean is exactly T. The variance of
 * their mean is the jackknife's estimate of T's, which holds for a smooth function of sums. */
#include "formats/evals/corpus_scores.h"

enum { MOST_CLASSES = 32 };

struct sums {
    double count, first, second, hits;
    double right[MOST_CLASSES], predicted[MOST_CLASSES];
};

static double ratio(const struct sums *sums)
{
    return sums->first / sums->second;
}

static double perplexity(const struct sums *sums)
{
    return exp(-ratio(sums));
}

static double bits(const struct sums *sums)
{
    return -ratio(sums) / M_LN2;
}

/* Of class 1. This and the next are 0 where they are undefined, as in scikit-learn. */
static double f1(const struct sums *sums)
{
    double positives = sums->right[1] + sums->predicted[1];
    return positives > 0 ? (positives - (sums->count - sums->hits)) / positives : 0;
}

static double matthews(const struct sums *sums)
{
    double both = sums->hits * sums->count, right = sums->count * sums->count, predicted = right;
    for (size_t i = 0; i < MOST_CLASSES; i++) {
        both -= sums->right[i] * sums->predicted[i];
        right -= sums->right[i] * sums->right[i];
        predicted -= sums->predicted[i] * sums->predicted[i];
    }
    return right > 0 && predicted > 0 ? both / sqrt(right * predicted) : 0;
}

static const struct corpus_score {
    const char *name;
    double (*compute)(const struct sums *sums);
    unsigned classes; /* how many the terms may name; 0 if they are amounts */
    /* What a baseline holds for each document, if it was recorded without its models' settings. */
    enum { HOLDS_NOTHING, HOLDS_OWN_SCORE, HOLDS_FIRST_TERM } early;
} scores[] = {
    {"perplexity", perplexity, 0, HOLDS_FIRST_TERM},
    {"word_perplexity", perplexity, 0, HOLDS_OWN_SCORE},
    {"byte_perplexity", perplexity, 0, HOLDS_OWN_SCORE},
    {"bits_per_byte", bits, 0, HOLDS_OWN_SCORE},
    {"inst_level_strict_acc", ratio, 0, HOLDS_OWN_SCORE},
    {"inst_level_loose_acc", ratio, 0, HOLDS_OWN_SCORE},
    {"perplexity_per_token", perplexity, 0, HOLDS_NOTHING},
    {"perplexity_per_seq", perplexity, 0, HOLDS_NOTHING},
    {"f1", f1, 2, HOLDS_NOTHING},
    {"mcc", matthews, MOST_CLASSES, HOLDS_NOTHING},
};

static void add_terms(struct sums *sums, const struct corpus_score *score,
                      struct corpus_terms terms, double times)
{
    sums->count += times;
    sums->first += times * terms.first;
    sums->second += times * terms.second;
    if (!score->classes)
        return;
    sums->hits += times * (terms.first == terms.second);
    sums->right[(size_t)terms.first] += times;
    sums->predicted[(size_t)terms.second] += times;
}

static bool is_class(const struct corpus_score *score, double term)
{
    return term >= 0 && term < score->classes && term == floor(term);
}

/* Until corpus_resolve(), the cell holds the score of its document alone, which rules see. */
bool corpus_put(const struct reading *reading, struct metric_form form, struct corpus_terms terms)
{
    const struct corpus_score *score = scores;
    while (score < scores + COUNT_OF(scores) && strcmp(score->name, form.name) != 0)
        score++;
    if (score == scores + COUNT_OF(scores) ||
        (score->classes && !(is_class(score, terms.first) && is_class(score, terms.second))))
        return false;
    struct sums own = {0};
    add_terms(&own, score, terms, 1);
    double value = score->classes ? own.hits : score->compute(&own);
    struct field *field = runs_declare(reading, form);
    field_put_number(field, isfinite(value) ? value : NAN);
    runs_put_aside(reading->builder, field, "first", terms.first);
    runs_put_aside(reading->builder, field, "second", terms.second);
    return true;
}

/* A task, as one model ran it and one filter read it. */
struct corpus {
    struct sums sums;
    double mean_without; /* the mean of all T(j) - T */
};

struct jackknife {
    const struct corpus_score *score;
    const struct table *table;
    double *first, *second; /* one a row; a NULL `second` is all ones */
    double *values;
};

static struct corpus_terms terms_of(const struct jackknife *jackknife, size_t row)
{
    return (struct corpus_terms){jackknife->first[row],
                                 jackknife->second ? jackknife->second[row] : 1};
}

/* Gives each row's index in the list, or NO_CODE if it has no terms. The caller frees both. */
static uint32_t *sum_corpora(const struct jackknife *jackknife, struct corpus **corpora)
{
    const struct table *table = jackknife->table;
    const struct column *columns[] = {labels_find(table, "task"), labels_find(table, "model"),
                                      labels_find(table, "filter")};
    uint32_t *indexes = memory_array(table->row_count, sizeof *indexes);
    struct dictionary keys = {0};
    for (size_t row = 0, count = 0; row < table->row_count; row++) {
        struct corpus_terms terms = terms_of(jackknife, row);
        uint32_t key[COUNT_OF(columns)];
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            key[i] = columns[i] ? columns[i]->labels[row] : NO_CODE;
        indexes[row] = NO_CODE;
        if (isnan(terms.first + terms.second))
            continue;
        indexes[row] = dictionary_add(&keys, key, sizeof key);
        if (indexes[row] >= count)
            (void)ARRAY_APPEND(*corpora, count);
        add_terms(&(*corpora)[indexes[row]].sums, jackknife->score, terms, 1);
    }
    dictionary_release(&keys);
    return indexes;
}

static void replace_values(const struct jackknife *jackknife)
{
    const struct corpus_score *score = jackknife->score;
    struct corpus *corpora = NULL;
    uint32_t *indexes = sum_corpora(jackknife, &corpora);
    double *values = jackknife->values;
    for (size_t row = 0; corpora && row < jackknife->table->row_count; row++) {
        if (indexes[row] == NO_CODE)
            continue;
        struct corpus *corpus = &corpora[indexes[row]];
        struct sums rest = corpus->sums;
        add_terms(&rest, score, terms_of(jackknife, row), rest.count > 1 ? -1 : 0);
        values[row] = score->compute(&rest) - score->compute(&corpus->sums);
        corpus->mean_without += values[row] / corpus->sums.count;
    }
    for (size_t row = 0; corpora && row < jackknife->table->row_count; row++) {
        if (indexes[row] == NO_CODE)
            continue;
        const struct corpus *corpus = &corpora[indexes[row]];
        double value = score->compute(&corpus->sums) +
                       (corpus->sums.count - 1) * (corpus->mean_without - values[row]);
        values[row] = isfinite(value) ? value : NAN;
    }
    free(indexes);
    free(corpora);
}

static bool is_early_recording(const struct table *table)
{
    return table->recording && setups_are_unknown(table, "model");
}

static void resolve(const struct corpus_score *score, struct table *table, struct table *other)
{
    struct jackknife own = {score, table, runs_take_aside(table, score->name, "first"),
                            runs_take_aside(table, score->name, "second"), NULL};
    if (!own.first)
        return;
    const struct column *early = is_early_recording(other) ? table_find(other, score->name) : NULL;
    struct column *column = table_find(table, score->name);
    own.values = column->numbers;
    if (early && score->early == HOLDS_OWN_SCORE) {
        table_note(table,
                   "the baseline holds each document's own %s, so the means are not the tool's "
                   "figures for the whole task; record it again to compare those",
                   score->name);
    } else {
        replace_values(&own);
        column->only_mean = true;
        table_note(table,
                   "%s is a score of the whole task, so the value shown for one document is only "
                   "its pull on that score",
                   score->name);
    }
    if (early && early->numbers && score->early == HOLDS_FIRST_TERM)
        replace_values(&(struct jackknife){score, other, early->numbers, NULL, early->numbers});
    free(own.first);
    free(own.second);
}

void corpus_resolve(const struct sides *sides)
{
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        for (size_t side = 0; side < SIDE_COUNT; side++)
            resolve(&scores[i], sides->tables[side], sides->tables[1 - side]);
}
