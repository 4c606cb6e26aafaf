#include "formats/evals/inspect_reducers.h"

const struct json *reducers_reductions(const struct json *log)
{
    const struct json *reductions = json_at(log, "reductions");
    return json_is_array(reductions) ? reductions : json_at(log, "results.sample_reductions");
}

/* `collect` keeps every epoch's score, which leaves them to be averaged. */
static void add_reducer(struct names *reducers, const char *name)
{
    name = name && strcmp(name, "collect") == 0 ? MEAN_REDUCER : name;
    if (!name || names_contain(reducers, name))
        return;
    names_add(reducers, name);
    if (strcmp(name, MEAN_REDUCER) == 0) {
        reducers->items[reducers->count - 1] = reducers->items[0];
        reducers->items[0] = name;
    }
}

struct names reducers_list(const struct json *log)
{
    struct names reducers = {0};
    const struct json *named = json_at(log, "eval.config.epochs_reducer");
    const struct json *reductions = reducers_reductions(log);
    for (size_t i = 0; i < json_item_count(named); i++)
        add_reducer(&reducers, json_text(json_item(named, i)));
    for (size_t i = 0; i < json_item_count(reductions); i++)
        add_reducer(&reducers, tool_text(json_item(reductions, i), "reducer"));
    if (!reducers.count)
        add_reducer(&reducers, MEAN_REDUCER);
    return reducers;
}

struct epoch_score {
    double value;
    size_t epoch;
};

static int compare_scores(const void *left_item, const void *right_item)
{
    const struct epoch_score *left = left_item, *right = right_item;
    if (left->value != right->value)
        return left->value > right->value ? 1 : -1;
    return (left->epoch > right->epoch) - (left->epoch < right->epoch);
}

/* Of equally common scores, the one that came first. */
static double mode_of(const struct epoch_score *sorted, size_t count)
{
    size_t best = 0, most = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].value == sorted[first].value)
            end++;
        if (end - first > most ||
            (end - first == most && sorted[first].epoch < sorted[best].epoch)) {
            best = first;
            most = end - first;
        }
    }
    return sorted[best].value;
}

/* The chance that k epochs, drawn from all, are among some of them. */
static double chance_all_among(size_t some, size_t all, size_t k)
{
    double chance = k > all ? NAN : k > some ? 0 : 1;
    for (size_t i = 0; k <= some && i < k; i++)
        chance *= (double)(some - i) / (double)(all - i);
    return chance;
}

/* The K of a name that is `prefix` + K; else 0. */
static size_t k_of(const char *name, const char *prefix)
{
    if (!span_starts(span_of(name), prefix))
        return 0;
    char *end;
    unsigned long k = strtoul(name + strlen(prefix), &end, 10);
    return *end ? 0 : k;
}

static double reduce_sorted(const char *name, const struct epoch_score *sorted, size_t count)
{
    size_t correct = 0;
    for (size_t i = 0; i < count; i++)
        correct += sorted[i].value >= 1;
    if (strcmp(name, "max") == 0)
        return sorted[count - 1].value;
    if (strcmp(name, "median") == 0)
        return (sorted[(count - 1) / 2].value + sorted[count / 2].value) / 2;
    if (strcmp(name, "mode") == 0)
        return mode_of(sorted, count);
    if (k_of(name, "at_least_"))
        return correct >= k_of(name, "at_least_");
    if (k_of(name, "pass_at_"))
        return 1 - chance_all_among(count - correct, count, k_of(name, "pass_at_"));
    if (k_of(name, "pass_k_"))
        return chance_all_among(correct, count, k_of(name, "pass_k_"));
    return NAN;
}

double reducers_apply(const char *name, const json_t *epochs)
{
    size_t count = json_array_size(epochs);
    if (!count)
        return NAN;
    struct epoch_score *scores = memory_array(count, sizeof *scores);
    for (size_t i = 0; i < count; i++)
        scores[i] = (struct epoch_score){json_number_value(json_array_get(epochs, i)), i};
    qsort(scores, count, sizeof *scores, compare_scores);
    double reduced = reduce_sorted(name, scores, count);
    free(scores);
    return reduced;
}

void reducers_put(struct table_builder *builder, const struct field *metric, double reduced)
{
    runs_put_aside(builder, metric, "reduced", reduced);
}

static const char *label_or(const struct column *column, size_t row, const char *otherwise)
{
    const char *label = column ? table_label(column, row) : NULL;
    return label ? label : otherwise;
}

/* Adds each task's reducer to the object, or null once it has had two. A side that names no reducer
 * holds each epoch's own score. */
static void add_reducers(json_t *by_task, const struct table *table, struct table *candidate)
{
    const struct column *tasks = labels_find(table, "task");
    const struct column *reducers = labels_find(table, REDUCER_COLUMN);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *task = label_or(tasks, row, ""), *own = label_or(reducers, row, MEAN_REDUCER);
        if (!json_object_get(by_task, task))
            json_object_set_new(by_task, task, json_string(own));
        const char *first = json_string_value(json_object_get(by_task, task));
        if (!first || strcmp(first, own) == 0)
            continue;
        table_omit(candidate, NULL,
                   "the epochs of '%s' are reduced both by %s and by %s, which cannot be compared; "
                   "use one reducer, and record any baseline again",
                   cell_excerpt(span_of(task)).text, cell_excerpt(span_of(first)).text,
                   cell_excerpt(span_of(own)).text);
        json_object_set_new(by_task, task, json_null());
    }
}

static void use_reduced(struct table *table, const json_t *by_task)
{
    const struct column *tasks = labels_find(table, "task");
    for (size_t i = 0; i < table->column_count; i++) {
        double *values = table->columns[i]->numbers;
        double *reduced =
            values ? runs_take_aside(table, table->columns[i]->name, "reduced") : NULL;
        for (size_t row = 0; reduced && row < table->row_count; row++)
            if (table_applies(reduced[row]) &&
                json_is_string(json_object_get(by_task, label_or(tasks, row, ""))))
                values[row] = reduced[row];
        free(reduced);
    }
}

void reducers_resolve(const struct sides *sides)
{
    json_t *by_task = json_object();
    for (size_t side = 0; side < SIDE_COUNT; side++)
        add_reducers(by_task, sides->tables[side], sides->tables[CANDIDATE]);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        use_reduced(sides->tables[side], by_task);
    json_decref(by_task);
}
