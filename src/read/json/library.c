#include "read/json/library.h"

#include <stdlib.h>

#include "base/json/writer.h"
#include "base/memory/memory.h"
#include "base/text/number.h"
#include "read/json/extent.h"
#include "read/stream/limits.h"

enum { PARSE_FLAGS = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL };
enum { ESCAPE_SIZE = sizeof "\\ud800" - 1, SAFE_INTEGER_DIGITS = 18 };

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
        if (byte == '"' && (size = json_extent(rest))) {
            mend_string((struct span){rest.text, size}, out);
        } else if (byte_is_digit(byte) || byte == '-' || byte == 'N' || byte == 'I') {
            size = json_word_extent(rest);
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

static bool check_depth(struct span text, struct place place, struct error *error)
{
    struct span trimmed = span_trim(text);
    size_t size = json_too_deep(trimmed);
    return !size ||
           error_at(error, place_of_end(place, span_between(text.text, trimmed.text + size)),
                    "the JSON nests deeper than the limit of %d levels; flatten it",
                    DEEPEST_NESTING);
}

json_t *json_library_parse(struct span text, struct json_excerpt excerpt, struct place place,
                           struct error *error)
{
    if (!check_depth(text, place, error))
        return NULL;
    struct span rest = span_after(text, excerpt.start);
    struct buffer mended = {0};
    json_error_t fault;
    mend(excerpt.opening, SIZE_MAX, &mended);
    size_t opening = mended.length;
    mend(rest, SIZE_MAX, &mended);
    json_t *value = json_loadb(buffer_string(&mended), mended.length, PARSE_FLAGS, &fault);
    if (!value) {
        buffer_truncate(&mended, opening);
        text.length = excerpt.start + mend(rest, (size_t)fault.position, &mended);
        explain_fault(&fault, place_of_end(place, text), error);
    }
    buffer_release(&mended);
    return value;
}
