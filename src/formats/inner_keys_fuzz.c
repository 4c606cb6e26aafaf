/* Any text as a model's reply. Where jansson finds a number under "status" in it, the dotted name
 * answer.status finds the same. */
#include <jansson.h>

#include "base/fuzz.h"
#include "formats/input.h"

static bool keep_cell(void *context, const struct cell *cells, struct place place,
                      struct error *error)
{
    (void)place;
    (void)error;
    *(struct cell *)context = cells[0];
    return true;
}

/* The text of the cell does not outlive the call. */
static struct cell read_status(const char *line)
{
    struct cell status = {0};
    struct table baseline = {0}, candidate = {0};
    struct error error = {""};
    struct request request = {.observer = {.see = keep_cell, .context = &status}};
    request_add(&request, "answer.status", 0);
    struct input_options options = {.held = {.name = "fuzz", .bytes = span_of(line)}, .threads = 1};
    if (!input_read(&options, &request, &baseline, &candidate, &error) && !*error.message)
        abort();
    table_release(&candidate);
    request_release(&request);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_t *row = json_pack("{s:i,s:s%}", "id", 1, "answer", (const char *)data, size);
    if (!row)
        return 0;
    char *line = json_dumps(row, 0);
    struct cell status = read_status(line);
    json_t *reply = json_loadb((const char *)data, size, JSON_REJECT_DUPLICATES, NULL);
    const json_t *expected = json_object_get(reply, "status");
    if (json_is_number(expected) &&
        (status.type != CELL_NUMBER || status.number != json_number_value(expected)))
        abort();
    json_decref(reply);
    free(line);
    json_decref(row);
    return 0;
}
