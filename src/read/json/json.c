#include "read/json/json.h"

#include <stdlib.h>

#include "base/json/writer.h"
#include "base/memory/memory.h"
#include "base/text/number.h"
#include "read/builder/cell_text.h"
#include "read/stream/limits.h"

enum { PARSE_FLAGS = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL };
enum { ESCAPE_SIZE = sizeof "\\ud800" - 1, SAFE_INTEGER_DIGITS = 18 };

/* The size of the string that starts `text`, with its quotes; 0 if it is not closed. */
static size_t string_extent(struct span text)
{
    for (size_t at = 1; at < text.length; at += text.text[at] == '\\' ? 2 : 1)
        if (text.text[at] == '"')
            return at + 1;
    return 0;
}

static size_t word_extent(struct span text)
{
    size_t size = 1;
    while (size < text.length && !byte_is_blank(text.text[size]) &&
           !strchr(",:[]{}\"", text.text[size]))
        size++;
    return size;
}

static bool opens(char byte)
{
    return byte == '{' || byte == '[';
}

/* The size of the string, array or object that starts `text`; 0 if it is not closed. It stops
 * early, and sets `*too_deep`, just past a bracket that nests deeper than the limit. */
static size_t nested_extent(struct span text, bool *too_deep)
{
    size_t depth = 0;
    for (size_t at = 0; at < text.length;) {
        char byte = text.text[at];
        size_t size = byte == '"' ? string_extent(span_after(text, at)) : 1;
        if (!size)
            return 0;
        at += size;
        depth += opens(byte);
        depth -= byte == '}' || byte == ']';
        *too_deep = depth > DEEPEST_NESTING;
        if (!depth || *too_deep)
            return at;
    }
    return 0;
}

size_t json_extent(struct span text)
{
    bool too_deep;
    if (!text.length)
        return 0;
    if (*text.text == '"' || opens(*text.text))
        return nested_extent(text, &too_deep);
    size_t size = word_extent(text);
    return size < text.length ? size : 0;
}

/* Whether `text` starts with the escape of a surrogate whose second hex digit is among `digits`. */
static bool is_surrogate(struct span text, const char *digits)
{
    return text.length >= ESCAPE_SIZE && (span_starts(text, "\\ud") || span_starts(text, "\\uD")) &&
           strchr(digits, text.text[3]) && strspn(text.text + 4, "0123456789abcdefABCDEF") >= 2;
}

static void mend_string(struct span string, struct buffer *out)
{
    static const char high[] = "89abAB", low[] = "cdefCDEF";
    size_t start = out->length;
    buffer_add(out, string.text, string.length);
    for (char *at = out->bytes + start; (at = strchr(at, '\\')); at += 2) {
        struct span rest = span_between(at, out->bytes + out->length);
        if (is_surrogate(rest, high) && is_surrogate(span_after(rest, ESCAPE_SIZE), low))
            at += ESCAPE_SIZE;
        else if (is_surrogate(rest, high) || is_surrogate(rest, low))
            memcpy(at, "\\ufffd", ESCAPE_SIZE); /* NOLINT(bugprone-not-null-terminated-result) */
    }
}

static bool is_oversized(struct span word)
{
    if (span_is(word, "Infinity") || span_is(word, "-Infinity"))
        return true;
    if (word.length <= SAFE_INTEGER_DIGITS && !span_count(word, 'e') && !span_count(word, 'E'))
        return false;
    json_error_t fault;
    json_t *value = json_loadb(word.text, word.length, PARSE_FLAGS, &fault);
    bool overflows = !value && json_error_code(&fault) == json_error_numeric_overflow;
    double number;
    json_decref(value);
    return overflows && number_scan(word.text, word.length, &number) == word.length;
}

static void mend_word(struct span word, struct buffer *out)
{
    if (span_is(word, "NaN") || span_is(word, "-NaN"))
        buffer_add_string(out, "null");
    else if (is_oversized(word))
        buffer_printf(out, "\"" JSON_OVERSIZED_PREFIX_ESCAPED "%.*s\"", (int)word.length,
                      word.text);
    else
        buffer_add(out, word.text, word.length);
}

/* Rewrites what jansson would refuse, until `out` holds `enough` bytes. Returns how many bytes of
 * `text` that took, which maps the position of an error back to the original. */
static size_t mend(struct span text, size_t enough, struct buffer *out)
{
    size_t at = 0;
    for (size_t size; at < text.length && out->length < enough; at += size) {
        struct span rest = span_after(text, at);
        char byte = *rest.text;
        if (byte == '"' && (size = string_extent(rest))) {
            mend_string((struct span){rest.text, size}, out);
        } else if (byte_is_digit(byte) || byte == '-' || byte == 'N' || byte == 'I') {
            size = word_extent(rest);
            mend_word((struct span){rest.text, size}, out);
        } else {
            size = byte == '"' ? rest.length : 1;
            buffer_add(out, rest.text, size);
        }
    }
    return at;
}

/* The place of the last character of `text`, which starts at `place`. */
static struct place place_of_end(struct place place, struct span text)
{
    place.line += !place.line;
    place.column -= place.column > 0;
    for (size_t i = 0; i < text.length; i++) {
        bool breaks = text.text[i] == '\n' && i + 1 < text.length;
        place.line += breaks;
        place.column = breaks ? 0 : place.column + ((text.text[i] & 0xc0) != 0x80);
    }
    return place;
}

static void explain_fault(json_error_t *fault, struct place place, struct error *error)
{
    enum json_error_code code = json_error_code(fault);
    char *quotation = strstr(fault->text, " near ");
    if (quotation)
        *quotation = '\0';
    if (code == json_error_out_of_memory)
        memory_exhausted();
    if (code == json_error_duplicate_key)
        error_format(error, place, "this key comes twice in one object; remove or rename one");
    else if (code == json_error_premature_end_of_input)
        error_format(error, place,
                     "the JSON ends too soon; if the program that wrote it was stopped, run it "
                     "again");
    else
        error_format(error, place, "this is not valid JSON: %s; correct it", fault->text);
}

static json_t *parse_mended(struct span text, struct place place, struct error *error)
{
    struct buffer mended = {0};
    json_error_t fault;
    mend(text, SIZE_MAX, &mended);
    json_t *value = json_loadb(buffer_string(&mended), mended.length, PARSE_FLAGS, &fault);
    if (!value) {
        buffer_truncate(&mended, 0);
        text.length = mend(text, (size_t)fault.position, &mended);
        explain_fault(&fault, place_of_end(place, text), error);
    }
    buffer_release(&mended);
    return value;
}

json_t *json_parse(struct span text, struct place place, struct error *error)
{
    struct span trimmed = span_trim(text);
    bool too_deep = false;
    size_t size = trimmed.length && opens(*trimmed.text) ? nested_extent(trimmed, &too_deep) : 0;
    if (too_deep) {
        error_format(error, place_of_end(place, span_between(text.text, trimmed.text + size)),
                     "the JSON nests deeper than the limit of %d levels; flatten it",
                     DEEPEST_NESTING);
        return NULL;
    }
    json_t *value = json_loadb(text.text, text.length, PARSE_FLAGS, NULL);
    return value ? value : parse_mended(text, place, error);
}

json_t *json_parse_standard(struct span text)
{
    json_error_t fault;
    struct error ignored;
    json_t *value = json_loadb(text.text, text.length, PARSE_FLAGS, &fault);
    if (value || json_error_code(&fault) != json_error_numeric_overflow)
        return value;
    value = json_loadb(text.text, text.length, PARSE_FLAGS | JSON_DECODE_INT_AS_REAL, NULL);
    bool valid = value != NULL;
    json_decref(value);
    return valid ? parse_mended(text, (struct place){0}, &ignored) : NULL;
}

json_t *json_parse_window(struct text_window *window, struct error *error)
{
    while (window_widen(window, LARGEST_DOCUMENT, "JSON document"))
        continue;
    if (window->failed) {
        *error = window->error;
        return NULL;
    }
    return json_parse(window->unread, (struct place){window->path, window->line, 1}, error);
}

json_t *json_parse_file(const char *path, struct error *error)
{
    struct text_window window;
    if (!window_open(&window, path, error))
        return NULL;
    json_t *document = json_parse_window(&window, error);
    window_close(&window);
    return document;
}

static json_t *find_child(const json_t *value, struct span key)
{
    if (!json_is_array(value)) {
        struct buffer name = {0};
        buffer_add(&name, key.text, key.length);
        json_t *member = json_object_get(value, name.bytes);
        buffer_release(&name);
        return member;
    }
    char *end;
    size_t index = strtoul(key.text, &end, 10);
    return byte_is_digit(*key.text) && end == key.text + key.length ? json_array_get(value, index)
                                                                    : NULL;
}

json_t *json_at(const json_t *value, const char *path)
{
    for (const char *end = path; value; end++) {
        end += strcspn(end, ".");
        json_t *inner = find_child(value, span_between(path, end));
        if (!*end)
            return inner;
        json_t *found = json_at(inner, end + 1);
        if (found)
            return found;
    }
    return NULL;
}

static struct cell string_cell(const json_t *value)
{
    struct span text = json_oversized_text(value);
    if (!text.length)
        return (struct cell){.type = CELL_TEXT,
                             .text = json_string_value(value),
                             .length = json_string_length(value)};
    struct meaning meaning = cell_interpret(text, MARK_POINT);
    return (struct cell){meaning.type, meaning.number, text.text, text.length};
}

struct cell json_cell(const json_t *value)
{
    if (json_is_string(value))
        return string_cell(value);
    if (json_is_number(value))
        return (struct cell){.type = CELL_NUMBER, .number = json_number_value(value)};
    if (json_is_boolean(value))
        return (struct cell){.type = CELL_BOOLEAN, .number = json_is_true(value)};
    return (struct cell){.type = !value                ? CELL_ABSENT
                                 : json_is_null(value) ? CELL_MISSING
                                                       : CELL_NESTED};
}

double json_to_number(const json_t *value)
{
    struct cell cell = json_cell(value);
    if (cell.type == CELL_TEXT) {
        struct meaning meaning = cell_interpret(cell_span(&cell), MARK_UNKNOWN);
        cell = (struct cell){.type = meaning.type, .number = meaning.number};
    }
    return cell.type == CELL_NUMBER || cell.type == CELL_BOOLEAN ? cell.number : NAN;
}
