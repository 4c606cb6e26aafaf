/* Any bytes, through gzip, decoding, detection and whichever format takes them, the tools' too.
 * What comes out must be a message or a sound table. */
#include "base/fuzz.h"
#include "formats/common/format.h"
#include "read/builder/find_metrics.h"
#include "read/builder/table_builder_private.h"

static void check_table(const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        for (size_t row = 0; row < table->row_count; row++)
            if ((column->numbers && isinf(column->numbers[row])) ||
                (column->labels && column->labels[row] != NO_CODE &&
                 column->labels[row] >= column->texts.count))
                abort();
    }
}

static void read_bytes(struct span bytes, const struct request *request,
                       const struct format *format, bool split)
{
    struct table baseline = {0}, candidate = {0};
    struct error error = {""};
    struct table_builder builder;
    struct text_window window;
    builder_start(&builder, &(struct input_options){.split_by = bytes.length % 2 ? "a" : NULL},
                  request, (struct table *[]){split ? &baseline : NULL, &candidate}, &error);
    window_start(&window, stream_of(bytes, "fuzz"), "fuzz");
    struct reading reading = {
        .path = "fuzz", .window = &window, .builder = &builder, .error = &error};
    if (format_read(format, &reading, "fuzz") && find_metrics(&builder, NULL) &&
        builder_finish(&builder)) {
        check_table(&baseline);
        check_table(&candidate);
    } else if (!*error.message) {
        abort();
    }
    window_close(&window);
    builder_release(&builder);
    table_release(&baseline);
    table_release(&candidate);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span bytes = {(const char *)data, size};
    struct request request = {.discover = true};
    size_t formats = 1;
    while (format_at(formats))
        formats++;
    read_bytes(bytes, &request, NULL, false);
    read_bytes(bytes, &request, format_at(size % formats), false);
    request_add(&request, "b", KEEP_LABELS);
    request_add(&request, "c", KEEP_NUMBERS);
    request_add(&request, "file", KEEP_LABELS);
    request.survey = true;
    read_bytes(bytes, &request, NULL, true);
    request_release(&request);
    return 0;
}
