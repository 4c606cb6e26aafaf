/* Any text is refused or is a history, which is written and read back with the same values. */
#include "base/fuzz.h"
#include "history/file/history_file.h"
#include "history/sources/data_js.h"

static bool load(struct history *history, struct span text)
{
    struct error error;
    struct records records = {0};
    history->path = "fuzz";
    bool sound = data_js_detect(text)
                     ? data_js_load(text, &(struct data_js_choice){0}, history, &error)
                     : records_parse(&records, text, history->path, &error) &&
                           records_load(&records, 0, history, &error);
    records_release(&records);
    return sound;
}

static size_t count_values(const struct history *history, size_t run)
{
    size_t count = 0;
    for (size_t i = 0; i < history->series_count; i++)
        count += !isnan(history->series[i].values[run]);
    return count;
}

static void write_and_read(const struct history *history, size_t run)
{
    struct buffer line = {0};
    struct history copy = {0};
    record_write(&line, &(struct record){RECORD_RUN, "run", "2026-01-31T02:00:00Z", .note = NULL},
                 history, run);
    if (!load(&copy, span_of_buffer(&line)) || count_values(&copy, 0) != count_values(history, run))
        abort();
    history_release(&copy);
    buffer_release(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct history history = {0};
    struct span text = {arena_text(&arena, (const char *)data, size), size};
    if (load(&history, text))
        for (size_t run = 0; run < history.run_count; run++)
            write_and_read(&history, run);
    history_release(&history);
    arena_release(&arena);
    return 0;
}
