#include "history/sources/labels.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/checks/renames.h"

struct relabeller {
    const char *(*change)(struct relabeller *relabeller, struct keyed_text name);
    struct redactor *redactor;
    const struct names *renamings;
    struct dictionary candidate_labels;
    const char *benchmark_column; /* what the candidate calls it; NULL if that is no other name */
    bool changed;
    struct arena arena;
};

static const char *relabel(struct relabeller *relabeller, const char *name, const char *column)
{
    const char *changed =
        relabeller->change(relabeller, (struct keyed_text){span_of(name), column});
    relabeller->changed |= strcmp(changed, name) != 0;
    return changed;
}

static struct series relabel_series(struct relabeller *relabeller, struct series series)
{
    struct slice old = series.slice;
    series.metric = relabel(relabeller, series.metric, NULL);
    series.unit = series.unit ? relabel(relabeller, series.unit, NULL) : NULL;
    series.slice.columns = arena_array(&relabeller->arena, old.count, sizeof *old.columns);
    series.slice.values = arena_array(&relabeller->arena, old.count, sizeof *old.values);
    for (size_t i = 0; i < old.count; i++) {
        series.slice.columns[i] = relabel(relabeller, old.columns[i], NULL);
        series.slice.values[i] = relabel(relabeller, old.values[i], old.columns[i]);
    }
    return series;
}

static bool put_renamed(struct history *history, const struct series *form, size_t run,
                        struct error *error)
{
    const struct series *known = history_find(history, form);
    if (known && !isnan(known->values[run]))
        return error_at(
            error, (struct place){.file = history->path},
            "two series of the run %s would both be '%s'; correct the policy's 'rename' "
            "or 'redact'",
            history->runs[run].name, series_name(form, &history->arena));
    return history_put(history, form, run, form->values[run], error);
}

/* Series that now have one name become one. The old values last as long as the history's arena. */
static bool refill(struct history *history, const struct series *forms, size_t count,
                   struct error *error)
{
    free(history->series);
    history->series = NULL;
    history->series_count = 0;
    dictionary_release(&history->keys);
    history->keys = (struct dictionary){0};
    bool sound = true;
    for (size_t run = 0; run < history->run_count; run++)
        for (size_t i = 0; sound && i < count; i++)
            sound = isnan(forms[i].values[run]) || put_renamed(history, &forms[i], run, error);
    for (size_t i = 0; i < count; i++) {
        struct series *series = history_find(history, &forms[i]);
        for (size_t j = 0; series && j < forms[i].accepted_count; j++)
            *ARRAY_APPEND(series->accepted, series->accepted_count) = forms[i].accepted[j];
        free(forms[i].accepted);
    }
    return sound;
}

static bool relabel_history(struct relabeller *relabeller, struct history *history,
                            struct error *error)
{
    struct series *forms = arena_array(&relabeller->arena, history->series_count, sizeof *forms);
    for (size_t i = 0; i < history->series_count; i++)
        forms[i] = relabel_series(relabeller, history->series[i]);
    bool sound = !relabeller->changed || refill(history, forms, history->series_count, error);
    dictionary_release(&relabeller->candidate_labels);
    arena_release(&relabeller->arena);
    return sound;
}

static const char *learn(struct relabeller *relabeller, struct keyed_text name)
{
    redactor_learn(relabeller->redactor, name);
    if (name.key)
        dictionary_add(&relabeller->candidate_labels, name.text.text, name.text.length);
    return name.text.text;
}

static struct relabeller learn_from(const struct history *history, struct redactor *redactor)
{
    struct relabeller relabeller = {.change = learn, .redactor = redactor};
    for (size_t i = 0; i < history->series_count; i++)
        relabel_series(&relabeller, history->series[i]);
    return relabeller;
}

static const char *stand_in(struct relabeller *relabeller, struct keyed_text name)
{
    struct buffer text = {0};
    redactor_add(relabeller->redactor, &text, name, REDACT_STAND_IN);
    return arena_take_buffer(&relabeller->arena, &text);
}

bool labels_hide(struct history *history, struct redactor *redactor, struct error *error)
{
    struct relabeller relabeller = learn_from(history, redactor);
    relabeller.change = stand_in;
    for (size_t run = 0; run < history->run_count; run++)
        history->runs[run].name =
            redactor_hide(redactor, history->runs[run].name, REDACT_STAND_IN, &history->arena);
    return relabel_history(&relabeller, history, error);
}

static const char *as_candidate_has_it(struct relabeller *relabeller, struct keyed_text name)
{
    if (!name.key && relabeller->benchmark_column && span_is(name.text, "benchmark"))
        return relabeller->benchmark_column;
    struct buffer text = {0};
    redactor_restore(relabeller->redactor, &text, name.text);
    const char *real = arena_take_buffer(&relabeller->arena, &text);
    return name.key ? renames_find(relabeller->renamings, real, &relabeller->candidate_labels)
                    : real;
}

/* The files that feed a data.js, read as plain JSON, have their benchmarks in the column `name`. */
static const char *find_benchmark_column(const struct history *candidate)
{
    const char *column = NULL;
    for (size_t i = 0; i < candidate->series_count; i++) {
        if (series_label(&candidate->series[i], "benchmark"))
            return NULL;
        column = series_label(&candidate->series[i], "name") ? "name" : column;
    }
    return column;
}

bool labels_match(struct history *past, const struct history *candidate,
                  const struct policy *policy, struct redactor *redactor, struct error *error)
{
    struct relabeller relabeller = learn_from(candidate, redactor);
    relabeller.change = as_candidate_has_it;
    relabeller.benchmark_column = find_benchmark_column(candidate);
    relabeller.renamings = &policy->rename;
    return relabel_history(&relabeller, past, error);
}
