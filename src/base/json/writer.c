#include "base/json/writer.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "base/text/text.h"

enum { INDENT = 2 };

static void add_valid(struct buffer *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code;
        size_t size = text_decode(text, (size_t)(end - text), &code);
        if (code == TEXT_INVALID)
            buffer_printf(out, "\\x%02x", (unsigned char)*text);
        else
            buffer_add(out, text, size);
        text += size;
    }
}

/* A GitHub Actions runner obeys "##[command]" anywhere in a line of its log. */
static int add_encoded(const char *bytes, size_t length, void *context)
{
    struct buffer *out = context;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '[' && i > 1 && bytes[i - 1] == '#' && bytes[i - 2] == '#')
            buffer_add_string(out, "\\u005B");
        else
            buffer_add(out, &bytes[i], 1);
    }
    return 0;
}

static bool is_plain(const char *text)
{
    for (; *text; text++)
        if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\' || *text == '#')
            return false;
    return true;
}

/* Escaping all but ASCII keeps controls and direction overrides away from a terminal. */
static void add_string(struct buffer *out, const char *text)
{
    if (is_plain(text)) {
        buffer_add_string(out, "\"");
        buffer_add_string(out, text);
        buffer_add_string(out, "\"");
        return;
    }
    struct buffer valid = {0};
    add_valid(&valid, text);
    json_t *string = json_string(buffer_string(&valid));
    if (json_dump_callback(string, add_encoded, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0)
        memory_exhausted();
    json_decref(string);
    buffer_release(&valid);
}

static void break_line(const struct json_writer *writer)
{
    buffer_add_string(writer->out, "\n");
    buffer_add_repeated(writer->out, ' ', INDENT * writer->depth);
}

static void begin_value(struct json_writer *writer, const char *key)
{
    if (writer->has_items)
        buffer_add_string(writer->out, writer->line_depth ? ", " : ",");
    if (writer->depth && !writer->line_depth)
        break_line(writer);
    if (key) {
        add_string(writer->out, key);
        buffer_add_string(writer->out, ": ");
    }
    writer->has_items = true;
}

static void put_literal(struct json_writer *writer, const char *key, const char *literal)
{
    begin_value(writer, key);
    buffer_add_string(writer->out, literal);
}

static void descend(struct json_writer *writer, enum json_layout layout)
{
    writer->depth++;
    writer->has_items = false;
    if (layout == LAYOUT_ONE_LINE && !writer->line_depth)
        writer->line_depth = writer->depth;
}

static void ascend(struct json_writer *writer, const char *bracket)
{
    writer->depth--;
    if (writer->has_items && !writer->line_depth)
        break_line(writer);
    if (writer->line_depth > writer->depth)
        writer->line_depth = 0;
    buffer_add_string(writer->out, bracket);
    writer->has_items = true;
    if (!writer->depth)
        break_line(writer);
}

void json_open_object(struct json_writer *writer, const char *key, enum json_layout layout)
{
    put_literal(writer, key, "{");
    descend(writer, layout);
}

void json_close_object(struct json_writer *writer)
{
    ascend(writer, "}");
}

void json_open_array(struct json_writer *writer, const char *key, enum json_layout layout)
{
    put_literal(writer, key, "[");
    descend(writer, layout);
}

void json_close_array(struct json_writer *writer)
{
    ascend(writer, "]");
}

void json_put_string(struct json_writer *writer, const char *key, const char *text)
{
    if (!text) {
        json_put_null(writer, key);
        return;
    }
    begin_value(writer, key);
    add_string(writer->out, text);
}

void json_put_number(struct json_writer *writer, const char *key, double value)
{
    /* Adding zero turns -0 into 0. */
    put_literal(writer, key, isfinite(value) ? number_exact(value + 0.0).text : "null");
}

void json_put_count(struct json_writer *writer, const char *key, uint64_t count)
{
    begin_value(writer, key);
    buffer_printf(writer->out, "%" PRIu64, count);
}

void json_put_boolean(struct json_writer *writer, const char *key, bool value)
{
    put_literal(writer, key, value ? "true" : "false");
}

void json_put_null(struct json_writer *writer, const char *key)
{
    put_literal(writer, key, "null");
}
