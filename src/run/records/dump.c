#include "run/records/dump.h"

#include "base/text/number.h"
#include "base/text/text.h"

/* Whatever YAML would have to escape is escaped here, so that a tape shows a record as it is. */
static bool needs_escape(uint32_t code)
{
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           code == 0xfeff || code == 0xfffe || code == 0xffff;
}

static void add_escaped(struct buffer *out, struct span text)
{
    for (size_t size; text.length; text = span_after(text, size)) {
        uint32_t code;
        size = text_decode(text.text, text.length, &code);
        if (code == '"' || code == '\\' || code == '\n')
            buffer_printf(out, "\\%c", code == '\n' ? 'n' : (char)code);
        else if (code == TEXT_INVALID || needs_escape(code))
            buffer_printf(out, "\\u%04x", code == TEXT_INVALID ? 0xfffdU : (unsigned)code);
        else
            buffer_add(out, text.text, size);
    }
}

static void dump_text(struct buffer *out, struct span text, struct redactor *redactor,
                      bool wholly_secret)
{
    struct buffer clean = {0};
    if (redactor) {
        redactor_add_value(redactor, &clean, text, wholly_secret);
        text = (struct span){buffer_string(&clean), clean.length};
    }
    buffer_add_string(out, "\"");
    add_escaped(out, text);
    buffer_add_string(out, "\"");
    buffer_release(&clean);
}

/* Keys that redaction makes alike are numbered, as JSON cannot hold one twice. */
static void dump_key(struct buffer *out, struct span key, struct redactor *redactor,
                     struct dictionary *used)
{
    size_t start = out->length, known = used->count;
    dump_text(out, key, redactor, false);
    while (redactor && dictionary_add(used, out->bytes + start, out->length - start) < known) {
        buffer_truncate(out, out->length - 1);
        buffer_printf(out, " %zu\"", known + 1);
    }
    buffer_add_string(out, ":");
}

static void dump_object(struct buffer *out, const json_t *object, struct redactor *redactor)
{
    struct dictionary used = {0};
    const char *key, *separator = "";
    json_t *member;
    buffer_add_string(out, "{");
    json_object_foreach((json_t *)object, key, member)
    {
        buffer_add_string(out, separator);
        dump_key(out, span_of(key), redactor, &used);
        struct cell cell = json_cell(member);
        if (redactor && cell.type == CELL_TEXT && redactor_hides_key(redactor, span_of(key)))
            dump_text(out, (struct span){cell.text, cell.length}, redactor, true);
        else
            dump_value(out, member, redactor);
        separator = ",";
    }
    buffer_add_string(out, "}");
    dictionary_release(&used);
}

static void dump_array(struct buffer *out, const json_t *array, struct redactor *redactor)
{
    buffer_add_string(out, "[");
    for (size_t i = 0; i < json_array_size(array); i++) {
        buffer_add_string(out, i ? "," : "");
        dump_value(out, json_array_get(array, i), redactor);
    }
    buffer_add_string(out, "]");
}

void dump_value(struct buffer *out, const json_t *value, struct redactor *redactor)
{
    struct cell cell = json_cell(value);
    if (json_is_object(value))
        dump_object(out, value, redactor);
    else if (json_is_array(value))
        dump_array(out, value, redactor);
    else if (cell.type == CELL_TEXT)
        dump_text(out, (struct span){cell.text, cell.length}, redactor, false);
    else if (cell.text)
        buffer_add(out, cell.text, cell.length);
    else if (json_is_integer(value))
        buffer_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        buffer_add_string(out, cell.number == 0 ? "0" : number_exact(cell.number).text);
    else
        buffer_add_string(out, json_is_null(value) ? "null" : cell.number != 0 ? "true" : "false");
}
