#include "base/json/writer.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "base/memory/dictionary.h"
#include "base/text/escape.h"
#include "base/text/number.h"

enum { INDENT = 2 };

/* Escaping all but ASCII keeps controls and direction overrides away from a terminal. */
static const struct escape_style ASCII_STRING = {
    .ascii = {['"'] = "\\\"",
              ['\\'] = "\\\\",
              ['\b'] = "\\b",
              ['\f'] = "\\f",
              ['\n'] = "\\n",
              ['\r'] = "\\r",
              ['\t'] = "\\t"},
    .ranges = {{0, 0x1f, ESCAPE_UTF16_UPPERCASE},
               {0x80, 0x10ffff, ESCAPE_UTF16_UPPERCASE},
               {TEXT_INVALID, TEXT_INVALID, ESCAPE_QUOTED_HEX}},
};

/* Whatever YAML would have to escape is escaped here, so that a tape shows a record as it is. */
static const struct escape_style COMPACT_STRING = {
    .ascii = {['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n"},
    .ranges = {{0, 0x1f, ESCAPE_UTF16},
               {0x7f, 0x9f, ESCAPE_UTF16},
               {0x2028, 0x202e, ESCAPE_UTF16},
               {0xfeff, 0xfeff, ESCAPE_UTF16},
               {0xfffe, 0xffff, ESCAPE_UTF16},
               {TEXT_INVALID, TEXT_INVALID, ESCAPE_QUOTED_HEX}},
};

/* A GitHub Actions runner obeys "##[command]" anywhere in a line of its log, so a report escapes
 * that bracket. */
static void add_string(const struct json_writer *writer, struct span text)
{
    buffer_add_string(writer->out, "\"");
    for (const char *command; !writer->compact && (command = strstr(text.text, "##["));) {
        escape_add(writer->out, span_between(text.text, command), &ASCII_STRING);
        buffer_add_string(writer->out, "##\\u005B");
        text = span_between(command + strlen("##["), text.text + text.length);
    }
    escape_add(writer->out, text, writer->compact ? &COMPACT_STRING : &ASCII_STRING);
    buffer_add_string(writer->out, "\"");
}

static void break_line(const struct json_writer *writer)
{
    if (writer->compact)
        return;
    buffer_add_string(writer->out, "\n");
    buffer_add_repeated(writer->out, ' ', INDENT * writer->depth);
}

static void begin_value(struct json_writer *writer, const char *key)
{
    if (writer->has_items)
        buffer_add_string(writer->out, writer->line_depth && !writer->compact ? ", " : ",");
    if (writer->depth && !writer->line_depth)
        break_line(writer);
    if (key) {
        add_string(writer, span_of(key));
        buffer_add_string(writer->out, writer->compact ? ":" : ": ");
    }
    writer->has_items = true;
}

void json_put_literal(struct json_writer *writer, const char *key, const char *literal)
{
    begin_value(writer, key);
    buffer_add_string(writer->out, literal);
}

static void descend(struct json_writer *writer, const char *key, const char *bracket,
                    enum json_layout layout)
{
    json_put_literal(writer, key, bracket);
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
    descend(writer, key, "{", layout);
}

void json_close_object(struct json_writer *writer)
{
    ascend(writer, "}");
}

void json_open_array(struct json_writer *writer, const char *key, enum json_layout layout)
{
    descend(writer, key, "[", layout);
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
    add_string(writer, span_of(text));
}

void json_put_if_set(struct json_writer *writer, const char *key, const char *text)
{
    if (text)
        json_put_string(writer, key, text);
}

void json_put_number(struct json_writer *writer, const char *key, double value)
{
    /* Adding zero turns -0 into 0. */
    json_put_literal(writer, key, isfinite(value) ? number_exact(value + 0.0).text : "null");
}

void json_put_count(struct json_writer *writer, const char *key, uint64_t count)
{
    begin_value(writer, key);
    buffer_printf(writer->out, "%" PRIu64, count);
}

void json_put_boolean(struct json_writer *writer, const char *key, bool value)
{
    json_put_literal(writer, key, value ? "true" : "false");
}

void json_put_null(struct json_writer *writer, const char *key)
{
    json_put_literal(writer, key, "null");
}

struct span json_oversized_text(const json_t *value)
{
    const size_t size = sizeof JSON_OVERSIZED_PREFIX - 1, length = json_string_length(value);
    if (length <= size || memcmp(json_string_value(value), JSON_OVERSIZED_PREFIX, size) != 0)
        return span_of("");
    return (struct span){json_string_value(value) + size, length - size};
}

static void filter_text(const struct json_writer *writer, struct buffer *out, struct span text,
                        const char *key)
{
    if (writer->filter.add)
        writer->filter.add(writer->filter.context, out, text, key);
    else
        buffer_add(out, text.text, text.length);
}

/* A user's string may start with the prefix too, so the rest is checked to be a number. */
static void put_parsed_string(struct json_writer *writer, const char *key, const json_t *value,
                              const char *unfiltered_key)
{
    struct span text = json_oversized_text(value);
    double number;
    if (!text.length) {
        text = (struct span){json_string_value(value), json_string_length(value)};
    } else if (span_is(text, "Infinity") || span_is(text, "-Infinity") ||
               number_scan(text.text, text.length, &number) == text.length) {
        json_put_literal(writer, key, text.text);
        return;
    }
    struct buffer filtered = {0};
    filter_text(writer, &filtered, text, unfiltered_key);
    begin_value(writer, key);
    add_string(writer, span_of_buffer(&filtered));
    buffer_release(&filtered);
}

/* Keys that the filter makes alike are numbered, as an object cannot hold one twice. */
static void put_parsed_object(struct json_writer *writer, const char *key, const json_t *object)
{
    struct dictionary used = {0};
    struct buffer name = {0};
    const char *member_key;
    json_t *member;
    json_open_object(writer, key, LAYOUT_INDENTED);
    json_object_foreach((json_t *)object, member_key, member) {
        size_t known = used.count;
        buffer_truncate(&name, 0);
        filter_text(writer, &name, span_of(member_key), NULL);
        while (dictionary_add(&used, name.bytes, name.length) < known)
            buffer_printf(&name, " %zu", known + 1);
        if (json_is_string(member))
            put_parsed_string(writer, buffer_string(&name), member, member_key);
        else
            json_put_value(writer, buffer_string(&name), member);
    }
    json_close_object(writer);
    buffer_release(&name);
    dictionary_release(&used);
}

void json_put_value(struct json_writer *writer, const char *key, const json_t *value)
{
    if (json_is_object(value)) {
        put_parsed_object(writer, key, value);
    } else if (json_is_array(value)) {
        json_open_array(writer, key, LAYOUT_INDENTED);
        for (size_t i = 0; i < json_array_size(value); i++)
            json_put_value(writer, NULL, json_array_get(value, i));
        json_close_array(writer);
    } else if (json_is_string(value)) {
        put_parsed_string(writer, key, value, NULL);
    } else if (json_is_integer(value)) {
        begin_value(writer, key);
        buffer_printf(writer->out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        json_put_number(writer, key, json_real_value(value));
    } else if (json_is_boolean(value)) {
        json_put_boolean(writer, key, json_is_true(value));
    } else {
        json_put_null(writer, key);
    }
}
