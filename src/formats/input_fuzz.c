/* Any bytes, through gzip, decoding, detection and whichever format takes them, the tools' too.
 * What comes out must be a message or a sound table. FUZZ_FORMAT, in the environment, names a
 * format that is given the bytes whatever they look like. */
#include "base/fuzz.h"
#include "baseline/read/format.h"
#include "formats/input.h"
#include "formats/registry.h"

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

static bool detect_anything(const struct reading *reading)
{
    (void)reading;
    return true;
}

static bool detect_any_bytes(struct span head)
{
    (void)head;
    return true;
}

/* The format that FUZZ_FORMAT names, or else each in its turn. */
static const struct format *format_to_force(size_t turn)
{
    const char *name = getenv("FUZZ_FORMAT");
    const struct format *format;
    size_t count = 0;
    for (; (format = format_at(baseline_formats, count)); count++)
        if (name && strcmp(format->name, name) == 0)
            return format;
    if (name || !count)
        abort();
    return format_at(baseline_formats, turn % count);
}

static void read_bytes(struct span bytes, const struct request *request,
                       const struct format *format, bool split)
{
    struct table baseline = {0}, candidate = {0};
    struct error error = {""};
    struct input_options options = {.held = {.name = "fuzz", .bytes = bytes},
                                    .split = split,
                                    .split_by = bytes.length % 2 ? "a" : NULL,
                                    .extra_formats = baseline_formats,
                                    .threads = 1};
    /* Bytes in memory are always detected, so a format is forced on them by detecting anything. */
    struct format forced = format ? *format : (struct format){0};
    forced.detect = forced.read ? detect_anything : NULL;
    if (forced.read_bytes && !forced.read)
        forced.detect_bytes = detect_any_bytes;
    const struct format *const only[] = {&forced, NULL};
    if (format)
        options.extra_formats = only;
    if (input_read(&options, request, &baseline, &candidate, &error)) {
        check_table(&baseline);
        check_table(&candidate);
    } else if (!*error.message) {
        abort();
    }

    table_release(&baseline);
    table_release(&candidate);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span bytes = {(const char *)data, size};
    struct request request = {.discover = true};
    read_bytes(bytes, &request, NULL, false);
    read_bytes(bytes, &request, format_to_force(size), false);
    request_add(&request, "b", KEEP_LABELS);
    request_add(&request, "c", KEEP_NUMBERS);
    request_add(&request, "file", KEEP_LABELS);
    request.survey = true;
    read_bytes(bytes, &request, NULL, true);
    request_release(&request);
    return 0;
}
