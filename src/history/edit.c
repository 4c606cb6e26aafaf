#include "history/edit.h"

#include "base/text/escape.h"
#include "base/text/quantity.h"
#include "base/text/text.h"
#include "history/file/history_file.h"
#include "history/sources/labels.h"

/* An acceptance lists this many series, and counts the rest. */
enum { MOST_LISTED = 20 };

struct editor {
    const struct history_edit *edit;
    struct locked_file file;
    struct buffer lines; /* to append */
    const char *now, *note;
    struct dictionary added; /* names */
    struct arena arena;
    struct error *error;
};

/* Lines count in the order of their times, so a new one is never older than the newest, whatever
 * the clocks of two machines say. */
static bool editor_open(struct editor *editor, const struct history_edit *edit, bool create,
                        struct error *error)
{
    *editor = (struct editor){.edit = edit, .error = error};
    if (!locked_file_open(&editor->file, edit->path, create, error))
        return false;
    const struct records *records = &editor->file.records;
    editor->note = redactor_hide(edit->redactor, edit->note, REDACT_PLAIN, &editor->arena);
    editor->now = arena_string(&editor->arena, history_time(time(NULL)).text);
    if (records->count && strcmp(records->items[records->count - 1].time, editor->now) > 0)
        editor->now = records->items[records->count - 1].time;
    return true;
}

static bool editor_close(struct editor *editor, bool sound)
{
    if (sound && editor->lines.length)
        sound = locked_file_append(&editor->file, &editor->lines, editor->error);
    locked_file_close(&editor->file);
    buffer_release(&editor->lines);
    dictionary_release(&editor->added);
    arena_release(&editor->arena);
    return sound;
}

static void tell(struct editor *editor, const char *format, ...) PRINTF_LIKE(2, 3);
static void tell(struct editor *editor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_visible(editor->edit->news, arena_vprintf(&editor->arena, format, arguments));
    va_end(arguments);
    buffer_add_string(editor->edit->news, "\n");
}

static size_t count_values(const struct history *history, size_t run)
{
    size_t count = 0;
    for (size_t i = 0; i < history->series_count; i++)
        count += !isnan(history->series[i].values[run]);
    return count;
}

static bool has_same_values(const struct record *old, const struct history *history, size_t run)
{
    struct buffer line = {0};
    record_write(&line, old, history, run);
    bool same = span_equal(span_trim(span_of_buffer(&line)), old->text);
    buffer_release(&line);
    return same;
}

static const struct record *newest_run(const struct records *records)
{
    for (size_t code = records->names.count; code-- > 0;)
        if (records->alive[code])
            return records->alive[code];
    return NULL;
}

static void append_run(struct editor *editor, const struct history *history, size_t run,
                       bool replaces)
{
    const struct history_run *own = &history->runs[run];
    struct record record = {.kind = RECORD_RUN,
                            .name = own->name,
                            .time = own->time && !replaces ? own->time : editor->now,
                            .note = editor->note};
    dictionary_add(&editor->added, own->name, strlen(own->name));
    record_write(&editor->lines, &record, history, run);
}

static bool add_one(struct editor *editor, const struct history *history, bool update)
{
    const struct records *records = &editor->file.records;
    const char *name = history->runs[0].name, *path = editor->edit->path;
    const struct record *old = records_find(records, name), *newest = newest_run(records);
    size_t count = count_values(history, 0);
    if (old && has_same_values(old, history, 0)) {
        tell(editor, "%s has the run %s already, with the same values", path, name);
        return true;
    }
    if ((old && !update) || dictionary_find(&editor->added, name, strlen(name)) != NO_CODE)
        return error_at(editor->error, (struct place){.file = path},
                        "there is a run '%s' already; give this one its own --name%s", name,
                        old ? ", or replace that one with --update" : "");
    append_run(editor, history, 0, old != NULL);
    tell(editor, "%s the run %s %s %s: %zu check%s", old ? "replaced" : "added", name,
         old ? "in" : "to", path, count, text_plural(count));
    if (newest && has_same_values(newest, history, 0))
        tell(editor, "  every value is that of the run %s; if the results are stale, drop this run",
             newest->name);
    return true;
}

/* A run that was dropped stays dropped. */
static void import_runs(struct editor *editor, const struct history *history, bool update)
{
    const struct records *records = &editor->file.records;
    size_t added = 0;
    for (size_t run = 0; run < history->run_count; run++) {
        const char *name = history->runs[run].name;
        const struct record *old = records_find(records, name);
        bool known = dictionary_find(&records->names, name, strlen(name)) != NO_CODE ||
                     dictionary_find(&editor->added, name, strlen(name)) != NO_CODE;
        if (known && !(update && old && !has_same_values(old, history, run)))
            continue;
        append_run(editor, history, run, known);
        added++;
    }
    tell(editor, "added %zu run%s of %zu series from %s to %s", added, text_plural(added),
         history->series_count, history->path, editor->edit->path);
    if (added < history->run_count)
        tell(editor, "  it had the other %zu already", history->run_count - added);
    for (size_t i = 0; i < history->notes.count; i++)
        tell(editor, "  %s", history->notes.items[i]);
}

bool history_add(const struct history_edit *edit, struct new_runs *sources, size_t count,
                 bool update, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!sources[i].history.series_count)
            return error_at(error, (struct place){.file = sources[i].history.path},
                            "nothing to add: no metric has a value");
        if (!labels_hide(&sources[i].history, edit->redactor, error))
            return false;
    }
    struct editor editor;
    bool sound = editor_open(&editor, edit, true, error);
    for (size_t i = 0; sound && i < count; i++) {
        if (sources[i].imported)
            import_runs(&editor, &sources[i].history, update);
        else
            sound = add_one(&editor, &sources[i].history, update);
    }
    return editor_close(&editor, sound);
}

/* The run of that name, or the only one that starts so, as a commit is known by its start. */
static const struct record *find_run(struct editor *editor, const char *name)
{
    const struct records *records = &editor->file.records;
    name = redactor_hide(editor->edit->redactor, name, REDACT_STAND_IN, &editor->arena);
    const struct record *found = records_find(records, name);
    if (found)
        return found;
    size_t count = 0;
    for (size_t code = 0; code < records->names.count; code++) {
        if (records->alive[code] && span_starts(span_of(records->alive[code]->name), name)) {
            found = records->alive[code];
            count++;
        }
    }
    if (count == 1)
        return found;
    struct place place = {.file = records->path};
    if (count)
        error_format(editor->error, place, "%zu runs start with '%s'; give more of the name", count,
                     name);
    else
        error_format(editor->error, place, "it has no run '%s'", name);
    if (!count && newest_run(records))
        error_append(editor->error, "; the newest is '%s'", newest_run(records)->name);
    return NULL;
}

bool history_drop(const struct history_edit *edit, const struct names *runs, struct error *error)
{
    struct editor editor;
    bool sound = editor_open(&editor, edit, false, error);
    for (size_t i = 0; sound && i < runs->count; i++) {
        const struct record *run = find_run(&editor, runs->items[i]);
        sound = run != NULL;
        if (!sound)
            break;
        struct record record = {RECORD_DROP, run->name, editor.now, .note = editor.note};
        record_write(&editor.lines, &record, NULL, 0);
        tell(&editor, "dropped the run %s from %s", run->name, edit->path);
    }
    return editor_close(&editor, sound);
}

/* Takes the values of the other series out of a history of one run. */
static void keep_chosen(struct history *levels, const struct policy *policy,
                        const struct names *where)
{
    for (size_t i = 0; i < levels->series_count; i++) {
        struct settings settings;
        struct series *series = &levels->series[i];
        if (!series_fits(series, where, false) || !series_settings(series, policy, &settings))
            series->values[0] = NAN;
    }
}

static bool accept_levels(struct editor *editor, const struct history *levels)
{
    const char *name = levels->runs[0].name;
    size_t count = count_values(levels, 0);
    if (!count)
        return error_at(editor->error, (struct place){.file = levels->path},
                        "nothing to accept: no series of the run %s fits; one of them is '%s'",
                        name,
                        levels->series_count ? series_name(levels->series, &editor->arena) : "");
    struct record record = {RECORD_ACCEPT, name, editor->now, .note = editor->note};
    record_write(&editor->lines, &record, levels, 0);
    tell(editor, "accepted the level of %zu series at the run %s", count, name);
    for (size_t i = 0, listed = 0; i < levels->series_count && listed < MOST_LISTED; i++) {
        const struct series *series = &levels->series[i];
        if (isnan(series->values[0]))
            continue;
        tell(editor, "  %s: %s", series_name(series, &editor->arena),
             quantity_value(series->values[0], series->unit).text);
        listed++;
    }
    if (count > MOST_LISTED)
        tell(editor, "  and %zu more", count - MOST_LISTED);
    return true;
}

bool history_accept(const struct history_edit *edit, const char *name, const struct names *where,
                    struct error *error)
{
    struct editor editor;
    if (!editor_open(&editor, edit, false, error))
        return editor_close(&editor, false);
    const struct record *run = name ? find_run(&editor, name) : newest_run(&editor.file.records);
    if (!run && !name)
        error_format(error, (struct place){.file = edit->path},
                     "it has no runs yet; add one first");
    struct history levels = {.path = edit->path};
    bool sound = run && record_load(run, &levels, error);
    keep_chosen(&levels, edit->policy, where);
    sound = sound && accept_levels(&editor, &levels);
    history_release(&levels);
    return editor_close(&editor, sound);
}
