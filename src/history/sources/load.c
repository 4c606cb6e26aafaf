#include "history/sources/load.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/system/folder.h"
#include "history/file/history_file.h"
#include "history/sources/data_js.h"
#include "history/sources/reduce.h"
#include "read/stream/limits.h"
#include "read/stream/text_window.h"

static const char DIGITS[] = "0123456789";

/* Compares the whole numbers that start both texts, and moves past them. */
static int compare_numbers(const char **left, const char **right)
{
    *left += strspn(*left, "0");
    *right += strspn(*right, "0");
    size_t left_length = strspn(*left, DIGITS), right_length = strspn(*right, DIGITS);
    int order = left_length == right_length  ? strncmp(*left, *right, left_length)
                : left_length < right_length ? -1
                                             : 1;
    *left += left_length;
    *right += right_length;
    return order;
}

/* run9 comes before run10. */
static int compare_naturally(const void *left_item, const void *right_item)
{
    const char *left_name = *(const char *const *)left_item, *left = left_name;
    const char *right_name = *(const char *const *)right_item, *right = right_name;
    int order = 0;
    while (!order && (*left || *right))
        order = byte_is_digit(*left) && byte_is_digit(*right)
                    ? compare_numbers(&left, &right)
                    : (unsigned char)*left++ - (unsigned char)*right++;
    return order ? order : strcmp(left_name, right_name);
}

static bool read_samples(struct history *history, const struct history_source *source,
                         const char *path, struct table *table, struct error *error)
{
    if (!source->reader.read(source->reader.context, (struct names){&path, 1}, table, error))
        return false;
    history->format = arena_string(&history->arena, table->files[0].format);
    return true;
}

static bool load_directory(struct history *history, const struct history_source *source,
                           struct error *error)
{
    struct names paths = {0};
    bool sound = folder_list(source->path, &paths, &history->arena, error);
    if (paths.count)
        qsort(paths.items, paths.count, sizeof *paths.items, compare_naturally);
    size_t most = source->most_runs, first = most && paths.count > most ? paths.count - most : 0;
    for (size_t i = first; i < paths.count; i++)
        history_add_run(history, folder_leaf(paths.items[i]), NULL);
    for (size_t run = 0; sound && run < history->run_count; run++) {
        struct table table = {0};
        sound = read_samples(history, source, paths.items[first + run], &table, error) &&
                reduce_table(&table, source->policy, true, (struct row_runs){.only = run}, history,
                             error);
        table_release(&table);
    }
    names_release(&paths);
    return sound;
}

static bool load_table(struct history *history, const struct history_source *source,
                       struct error *error)
{
    if (!source->run_by)
        return error_at(error, (struct place){.file = source->path},
                        "this is no history file or data.js; if it is a table of several runs, "
                        "name their column with --run-by");
    struct table table = {0};
    struct row_runs runs = {0};
    bool sound = read_samples(history, source, source->path, &table, error) &&
                 runs_by_column(&runs, &table, source->run_by, source->most_runs, history, error) &&
                 reduce_table(&table, source->policy, true, runs, history, error);
    free(runs.of_row);
    table_release(&table);
    return sound;
}

static bool load_text(struct history *history, const struct history_source *source,
                      struct span text, struct error *error)
{
    struct data_js_choice choice = {source->suite, source->most_runs, source->ignore_procs};
    if (data_js_detect(text))
        return data_js_load(text, &choice, history, error);
    struct records records = {0};
    bool sound = records_parse(&records, text, source->path, error) &&
                 records_load(&records, source->most_runs, history, error);
    records_release(&records);
    return sound;
}

static bool load_file(struct history *history, const struct history_source *source,
                      struct error *error)
{
    struct text_window window = {0};
    if (!window_open(&window, source->path, error))
        return false;
    struct span head = window_peek(&window, STREAM_BLOCK);
    bool is_series = data_js_detect(head) || records_detect(head);
    while (is_series && window_widen(&window, LARGEST_DOCUMENT, "history"))
        continue;
    if (window.failed)
        *error = window.error;
    bool sound = !window.failed && (is_series ? load_text(history, source, window.unread, error)
                                              : load_table(history, source, error));
    window_close(&window);
    return sound;
}

enum source_kind history_source_kind(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        return SOURCE_STREAM;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? SOURCE_ABSENT : SOURCE_SAMPLES;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? SOURCE_DIRECTORY : SOURCE_STREAM;
    struct text_window window = {0};
    struct error ignored;
    if (!window_open(&window, path, &ignored))
        return SOURCE_SAMPLES;
    struct span head = span_trim(window_peek(&window, STREAM_BLOCK));
    enum source_kind kind = data_js_detect(head)                  ? SOURCE_DATA_JS
                            : head.length && records_detect(head) ? SOURCE_HISTORY_FILE
                                                                  : SOURCE_SAMPLES;
    window_close(&window);
    return kind;
}

/* A pipe can be read only once, so --run-by must say beforehand that it holds a table. */
bool history_load(struct history *history, const struct history_source *source, struct error *error)
{
    enum source_kind kind = history_source_kind(source->path);
    history->path = arena_string(&history->arena, source->path);
    history->format = "history";
    history->absent = kind == SOURCE_ABSENT;
    if (kind == SOURCE_DIRECTORY)
        return load_directory(history, source, error);
    if (kind == SOURCE_STREAM && source->run_by)
        return load_table(history, source, error);
    return history->absent || load_file(history, source, error);
}
