#include "history/series/series.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "base/text/span.h"
#include "stats/numeric/sample.h"

struct number_text history_time(time_t time)
{
    struct number_text text = {""};
    struct tm parts;
    if (gmtime_r(&time, &parts))
        strftime(text.text, sizeof text.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return text;
}

void history_add_run(struct history *history, const char *name, const char *time)
{
    *ARRAY_APPEND(history->runs, history->run_count) = (struct history_run){
        arena_string(&history->arena, name), time ? arena_string(&history->arena, time) : NULL};
}

size_t history_find_run(const struct history *history, const char *name)
{
    size_t run = 0;
    while (run < history->run_count && strcmp(history->runs[run].name, name) != 0)
        run++;
    return run;
}

/* Names that are name_same() add the same bytes. */
static void add_name(struct buffer *key, const char *name)
{
    struct span trimmed = span_trim(span_of(name));
    size_t start = key->length;
    buffer_add(key, trimmed.text, trimmed.length);
    for (char *byte = key->bytes + start; byte < key->bytes + key->length; byte++)
        *byte = *byte == ' ' ? '_' : isascii(*byte) ? (char)tolower(*byte) : *byte;
    buffer_add(key, "", 1);
}

/* The column that comes next after `last` in the alphabet; `count` if there is none. */
static size_t next_column(const struct slice *slice, const char *last)
{
    size_t next = slice->count;
    for (size_t i = 0; i < slice->count; i++)
        if ((!last || strcasecmp(slice->columns[i], last) > 0) &&
            (next == slice->count || strcasecmp(slice->columns[i], slice->columns[next]) < 0))
            next = i;
    return next;
}

static void make_key(struct buffer *key, const struct series *form)
{
    const struct slice *slice = &form->slice;
    buffer_truncate(key, 0);
    buffer_add(key, form->stat, strlen(form->stat) + 1);
    add_name(key, form->metric);
    for (size_t i = next_column(slice, NULL); i < slice->count;
         i = next_column(slice, slice->columns[i])) {
        add_name(key, slice->columns[i]);
        buffer_add(key, slice->values[i], strlen(slice->values[i]) + 1);
    }
}

struct series *history_find(struct history *history, const struct series *form)
{
    make_key(&history->key, form);
    uint32_t code = dictionary_find(&history->keys, history->key.bytes, history->key.length);
    return code == NO_CODE ? NULL : &history->series[code];
}

static const char **copy_strings(struct arena *arena, const char **strings, size_t count)
{
    const char **copies = arena_array(arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = arena_string(arena, strings[i]);
    return copies;
}

static void clear_values(struct series *series, size_t count)
{
    for (size_t run = 0; run < count; run++)
        series->values[run] = NAN;
}

/* The key must be made already. */
static struct series *add_series(struct history *history, const struct series *form)
{
    struct arena *arena = &history->arena;
    const struct slice *slice = &form->slice;
    dictionary_add(&history->keys, history->key.bytes, history->key.length);
    struct series *series = ARRAY_APPEND(history->series, history->series_count);
    series->metric = arena_string(arena, form->metric);
    series->stat = arena_string(arena, form->stat);
    series->slice = (struct slice){copy_strings(arena, slice->columns, slice->count),
                                   copy_strings(arena, slice->values, slice->count), slice->count};
    series->unit = form->unit ? arena_string(arena, form->unit) : NULL;
    series->values = arena_array(arena, history->run_count, sizeof *series->values);
    clear_values(series, history->run_count);
    return series;
}

bool unit_is_bare(const char *unit)
{
    return !unit || strcmp(unit, UNIT_RATE) == 0;
}

bool series_unit_factor(const char *from, const char *to, double *factor)
{
    *factor = 1;
    return unit_is_bare(from) || unit_is_bare(to) || unit_factor(from, to, factor);
}

/* A column is a rate only while every run has nothing but 0 and 1 in it. */
static void change_unit(struct history *history, struct series *series, const char *unit,
                        size_t run)
{
    if (!unit && unit_is_bare(series->unit))
        series->unit = NULL;
    if (unit_is_bare(unit) || (series->unit && strcmp(series->unit, unit) == 0))
        return;
    double factor;
    if (!series_unit_factor(series->unit, unit, &factor)) {
        history_note(history, "%s went from %s to %s at the run %s, so its series starts there",
                     series_name(series, &history->arena), series->unit, unit,
                     history->runs[run].name);
        clear_values(series, run);
    }
    for (size_t i = 0; i < run; i++)
        series->values[i] = fabs(series->values[i]) <= SAMPLE_LARGEST_VALUE / factor
                                ? series->values[i] * factor
                                : NAN;
    series->unit = arena_string(&history->arena, unit);
}

bool history_put(struct history *history, const struct series *form, size_t run, double value,
                 struct error *error)
{
    struct series *series = history_find(history, form);
    if (!series && (history->series_count + 1) * history->run_count > HISTORY_MOST_CELLS)
        return error_at(error, (struct place){.file = history->path},
                        "its runs times its series pass the limit of %d; keep fewer of either",
                        HISTORY_MOST_CELLS);
    if (!series)
        series = add_series(history, form);
    change_unit(history, series, form->unit, run);
    if (form->better != BETTER_SAME)
        series->better = form->better;
    series->exact = form->exact;
    series->values[run] = value;
    return true;
}

void history_note(struct history *history, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    names_add(&history->notes, arena_vprintf(&history->arena, format, arguments));
    va_end(arguments);
}

void history_release(struct history *history)
{
    for (size_t i = 0; i < history->series_count; i++)
        free(history->series[i].accepted);
    free(history->series);
    free(history->runs);
    names_release(&history->notes);
    dictionary_release(&history->keys);
    buffer_release(&history->key);
    arena_release(&history->arena);
    *history = (struct history){0};
}

const char *series_label(const struct series *series, const char *column)
{
    for (size_t i = 0; i < series->slice.count; i++)
        if (name_same(series->slice.columns[i], column))
            return series->slice.values[i];
    return NULL;
}

/* One --where, tried on a series. */
struct tried_condition {
    const char *label; /* NULL if the slice lacks the column */
    bool negated, matches;
};

static struct tried_condition try_condition(const struct series *series, const char *condition)
{
    size_t length = strcspn(condition, "=");
    struct tried_condition tried = {.negated = length && condition[length - 1] == '!'};
    struct buffer column = {0};
    buffer_add(&column, condition, length - tried.negated);
    tried.label = series_label(series, buffer_string(&column));
    tried.matches =
        tried.label && condition[length] && name_matches(condition + length + 1, tried.label);
    buffer_release(&column);
    return tried;
}

/* Several values for one column mean any of them. */
static bool has_any_value(const struct series *series, const struct names *where, const char *label)
{
    for (size_t i = 0; i < where->count; i++) {
        struct tried_condition tried = try_condition(series, where->items[i]);
        if (tried.label == label && !tried.negated && tried.matches)
            return true;
    }
    return false;
}

bool series_fits(const struct series *series, const struct names *where, bool otherwise)
{
    for (size_t i = 0; i < where->count; i++) {
        struct tried_condition tried = try_condition(series, where->items[i]);
        bool met = tried.negated ? !tried.matches
                   : tried.label ? has_any_value(series, where, tried.label)
                                 : otherwise;
        if (!met)
            return false;
    }
    return true;
}

const char *series_name(const struct series *series, struct arena *arena)
{
    struct buffer name = {0};
    buffer_add_string(&name, series->metric);
    for (size_t i = 0; i < series->slice.count; i++)
        buffer_printf(&name, " %s=%s", series->slice.columns[i], series->slice.values[i]);
    return arena_take_buffer(arena, &name);
}

bool series_settings(const struct series *series, const struct policy *policy,
                     struct settings *settings)
{
    const struct metric plain = metric_plain(series->metric, (struct place){0});
    const struct metric *metric = policy_discovers(policy) ? &plain : NULL;
    for (size_t i = 0; !metric && i < policy->metric_count; i++)
        if (name_same(policy->metrics[i].name, series->metric))
            metric = &policy->metrics[i];
    *settings = policy_resolve(policy, metric ? metric : &plain, series->better, &series->slice);
    return metric && !settings->ignore;
}
