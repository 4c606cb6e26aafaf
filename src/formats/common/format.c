#include "formats/common/format.h"

#include "formats/registry.h"
#include "formats/run/run_file.h"
#include "read/builder/table_builder_private.h"
#include "read/stream/limits.h"

/* The last takes whatever is left. */
static const struct format *const plain_formats[] = {
    &run_format, &json_lines_format, &json_format, &numbers_format, &tsv_format, &csv_format};

const struct format *format_at(size_t index)
{
    for (const struct format *const *tool = tool_formats; *tool; tool++, index--)
        if (!index)
            return *tool;
    return index < COUNT_OF(plain_formats) ? plain_formats[index] : NULL;
}

const char *input_format_name(size_t index)
{
    return format_at(index) ? format_at(index)->name : NULL;
}

json_t *reading_document(struct reading *reading)
{
    if (!reading->document)
        reading->document = json_parse_window(reading->window, reading->error);
    return reading->document;
}

/* The offset of the first byte from `offset` on that is not blank, or the end of the file. */
static size_t peek_past_blanks(struct text_window *window, size_t offset)
{
    do
        offset += strspn(window->unread.text + offset, " \t\r\n");
    while (offset == window->unread.length &&
           window_widen(window, LARGEST_DOCUMENT, "JSON document"));
    return offset;
}

/* JSON that does not parse is left for a format to explain, or to read as something else. */
static void peek_json(struct reading *reading)
{
    struct text_window *window = reading->window;
    size_t start = peek_past_blanks(window, 0), size;
    reading->is_array = window->unread.text[start] == '[';
    if (reading->is_array)
        start = peek_past_blanks(window, start + 1);
    else if (window->unread.text[start] != '{')
        return;
    while (!(size = json_extent(span_after(window->unread, start))))
        if (!window_widen(window, LARGEST_DOCUMENT, "JSON document"))
            return;
    struct error ignored;
    reading->first =
        json_parse((struct span){window->unread.text + start, size}, (struct place){0}, &ignored);
    if (reading->is_array)
        return;
    size_t next = peek_past_blanks(window, start + size);
    if (next == window->unread.length)
        reading->document = json_incref(reading->first);
}

/* Without this, JSON under a comment or in a code fence would be refused as bad CSV. */
static bool check_nothing_above_json(struct reading *reading)
{
    struct span rest = reading->head, line = {0};
    size_t first = 0;
    for (size_t number = 1; rest.length && !line.length; number++) {
        line = span_trim(span_take_line(&rest));
        if (span_starts(line, "#") || span_starts(line, "//") || span_starts(line, "/*") ||
            span_starts(line, "```")) {
            first = first ? first : number;
            line.length = 0;
        }
    }
    if (first && (span_starts(line, "{") || span_starts(line, "[{") || span_is(line, "[") ||
                  (span_starts(line, "[") && byte_is_digit(line.text[1]))))
        return reading_fail(reading, first,
                            "JSON cannot have a comment or a code fence; delete it");
    return true;
}

static bool peek(struct reading *reading)
{
    window_peek(reading->window, STREAM_BLOCK);
    peek_json(reading);
    reading->head = reading->window->unread;
    struct span rest = span_trim(reading->head);
    reading->first_line = span_trim(span_take_line(&rest));
    if (!reading->first_line.length)
        return reading_fail(reading, 0, "it is empty; check the step that should have written it");
    return !reading->window->failed && check_nothing_above_json(reading);
}

static const struct format *detect(const struct reading *reading)
{
    if (reading->rows)
        return &json_format;
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++)
        if (format->detect && format->detect(reading))
            return format;
    return &csv_format;
}

static bool read_rows(const struct format *format, struct reading *reading, const char *label)
{
    reading->forced = format != NULL;
    if (!format && !reading->rows && !tools_check_usable(reading))
        return false;
    if (!format)
        format = detect(reading);
    if (reading->rows && format != &json_format)
        return reading_fail(reading, 0, "--rows is for the format json, not %s", format->name);
    builder_add_file(reading->builder, reading->path, format->name, label);
    if (!(reading->window ? format->read : format->read_directory)(reading) ||
        reading->builder->failed)
        return false;
    if (!builder_file_rows(reading->builder))
        return reading_fail(reading, 0,
                            "read as %s, it has no rows of data; check the step that wrote it",
                            format->name);
    return true;
}

bool format_read(const struct format *format, struct reading *reading, const char *label)
{
    struct text_window *window = reading->window;
    bool sound = (!window || peek(reading)) && read_rows(format, reading, label);
    json_decref(reading->first);
    json_decref(reading->document);
    if (window && window->failed) {
        *reading->error = window->error;
        return false;
    }
    return sound;
}
