/* The checks in a history file's lines, as series. */
#include "history/file/history_file.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/json/json.h"
#include "stats/numeric/sample.h"

/* As many as a policy may cross. */
enum { MOST_COLUMNS_OF_A_SLICE = 1000 };

struct record_loader {
    struct history *history;
    const struct record *record;
    size_t run;
    struct series form;
    struct error *error;
};

static bool refuse(const struct record_loader *loader, const char *what)
{
    struct place place = {.file = loader->history->path, .line = loader->record->line};
    return error_at(loader->error, place, "%s; mend or remove the line", what);
}

static bool take_strings(const char **strings, const struct json *array, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(strings[i] = json_text(json_item(array, i))))
            return false;
    return true;
}

static void accept_level(const struct record_loader *loader)
{
    struct history *history = loader->history;
    struct series *series = history_find(history, &loader->form);
    const char *note = loader->record->note;
    if (series)
        *ARRAY_APPEND(series->accepted, series->accepted_count) =
            (struct acceptance){loader->run, note ? arena_string(&history->arena, note) : NULL};
}

static bool load_row(struct record_loader *loader, const struct json *row)
{
    const struct slice *slice = &loader->form.slice;
    const struct json *number = json_item(row, slice->count);
    if (json_item_count(row) != slice->count + 1 || !json_is_number(number) ||
        fabs(json_number(number)) > SAMPLE_LARGEST_VALUE ||
        !take_strings(slice->values, row, slice->count))
        return refuse(loader, "each item of 'values' must be its labels and then a number");
    if (loader->record->kind == RECORD_RUN)
        return history_put(loader->history, &loader->form, loader->run, json_number(number),
                           loader->error);
    accept_level(loader);
    return true;
}

static bool read_better(const char *name, enum better *better)
{
    for (*better = BETTER_HIGHER; *better != BETTER_SAME; --*better)
        if (strcmp(name, better_name(*better)) == 0)
            return true;
    return strcmp(name, better_name(BETTER_SAME)) == 0;
}

static bool load_group(struct record_loader *loader, const struct json *group)
{
    struct series *form = &loader->form;
    const struct json *unit = json_member(group, "unit"), *better = json_member(group, "better"),
                      *exact = json_member(group, "exact"), *columns = json_member(group, "by"),
                      *rows = json_member(group, "values");
    form->metric = json_text(json_member(group, "metric"));
    form->stat = json_text(json_member(group, "stat"));
    form->unit = json_text(unit);
    if (!form->metric || !form->stat || (unit && !form->unit) ||
        (exact && !json_is_boolean(exact)) ||
        !read_better(better ? json_span(better).text : better_name(BETTER_SAME), &form->better) ||
        !json_is_array(rows) || !json_is_array(columns) ||
        json_item_count(columns) > MOST_COLUMNS_OF_A_SLICE ||
        !take_strings(form->slice.columns, columns, json_item_count(columns)))
        return refuse(loader, "an item of 'checks' lacks a key, or has one of the wrong type");
    form->exact = json_is_true(exact);
    form->slice.count = json_item_count(columns);
    for (size_t i = 0; i < json_item_count(rows); i++)
        if (!load_row(loader, json_item(rows, i)))
            return false;
    return true;
}

static bool load_record(struct history *history, const struct record *record, size_t run,
                        struct error *error)
{
    const char *columns[MOST_COLUMNS_OF_A_SLICE], *labels[MOST_COLUMNS_OF_A_SLICE];
    struct record_loader loader = {history, record, run, {.slice = {columns, labels, 0}}, error};
    struct json *whole =
        json_read(record->text, (struct place){.file = history->path, .line = record->line}, error);
    const struct json *groups = json_member(whole, "checks");
    bool sound = whole && (json_is_array(groups) || refuse(&loader, "it has no list of 'checks'"));
    for (size_t i = 0; sound && i < json_item_count(groups); i++)
        sound = load_group(&loader, json_item(groups, i));
    free(whole);
    return sound;
}

bool record_load(const struct record *run, struct history *history, struct error *error)
{
    history_add_run(history, run->name, run->time);
    return load_record(history, run, 0, error);
}

/* Adds the newest runs, and gives each name's run by its code, or SIZE_MAX. The caller frees it. */
static size_t *choose_runs(const struct records *records, size_t most, struct history *history)
{
    size_t count = records->names.count, first = count;
    for (size_t kept = 0; first && (!most || kept < most);)
        kept += records->alive[--first] != NULL;
    size_t *runs = memory_array(count, sizeof *runs);
    for (size_t code = 0; code < count; code++) {
        const struct record *record = code >= first ? records->alive[code] : NULL;
        runs[code] = record ? history->run_count : SIZE_MAX;
        if (record)
            history_add_run(history, record->name, record->time);
    }
    return runs;
}

bool records_load(const struct records *records, size_t most, struct history *history,
                  struct error *error)
{
    history->path = arena_string(&history->arena, records->path);
    history->format = "history";
    size_t *runs = choose_runs(records, most, history);
    bool sound = true;
    for (size_t code = 0; sound && code < records->names.count; code++)
        if (runs[code] != SIZE_MAX)
            sound = load_record(history, records->alive[code], runs[code], error);
    for (size_t i = 0; sound && i < records->count; i++) {
        const struct record *record = &records->items[i];
        uint32_t code = dictionary_find(&records->names, record->name, strlen(record->name));
        if (record->kind == RECORD_ACCEPT && code != NO_CODE && runs[code] != SIZE_MAX)
            sound = load_record(history, record, runs[code], error);
    }
    free(runs);
    return sound;
}
