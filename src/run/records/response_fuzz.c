/* Whatever a command prints makes rows, and comes back from a tape unchanged. */
#include "base/fuzz.h"
#include "read/json/json.h"
#include "run/records/stored.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct arena arena = {0};
    struct buffer rows = {0};
    struct redactor *redactor = redactor_open(&(struct names){0});
    struct span text = {arena_text(&arena, (const char *)data, size), size};
    struct response live = response_of_process(
        &(struct response_reader){.request = &(struct request){0}, .redactor = redactor},
        &(struct process_end){.output = text, .diagnostics = text}, NULL, &arena);
    struct response replayed = response_of_stored(&live, redactor, &arena);
    if ((!response_has_form(&live) && strcmp(live.records, replayed.records) != 0) ||
        !*live.error != !*replayed.error)
        abort();
    live.records = records_hide(live.records, redactor, &arena);
    rows_add(&rows, &(struct run){.seed = 1}, &live, (struct row_context){0});
    for (struct span rest = {rows.bytes, rows.length}; rest.length;) {
        json_t *row = json_parse(span_take_line(&rest), (struct place){0}, &error);
        if (!row)
            abort();
        json_decref(row);
    }
    buffer_release(&rows);
    redactor_close(redactor);
    arena_release(&arena);
    return 0;
}
