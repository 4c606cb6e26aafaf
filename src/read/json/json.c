/* Recursive descent by RFC 8259. Each read function takes the start of a thing, appends it as
 * layout.h describes, and returns its end, or NULL for a fault. */
#include "read/json/json.h"

#include <float.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/json/writer.h"
#include "base/memory/dictionary.h"
#include "base/memory/memory.h"
#include "base/text/number.h"
#include "read/fast/word.h"
#include "read/json/layout.h"
#include "read/json/library.h"
#include "read/stream/limits.h"

enum {
    ESCAPE_SIZE = sizeof "\\ud800" - 1,
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    SURROGATE_COUNT = 0x400, /* of each kind */
    FIRST_PAIRED = 0x10000,
    REPLACEMENT_CHARACTER = 0xfffd,
};

/* How far the innermost array or object got. */
struct progress {
    const char *end; /* of its last whole item or member; its start if it has none */
    bool has_some;
    struct span key; /* with its quotes: its first, or the one that came twice */
};

struct parser {
    const char *end;
    struct buffer out, text;
    size_t depth;
    bool beyond_standard; /* it has read something that only some tools write */
    /* A repeated key is otherwise seen only at the end of its object, which is quicker. */
    bool seeks_first_fault;
    struct progress fault;
};

static const char *read_value(struct parser *parser, const char *at);

/* NUL at the end. */
static inline char byte_at(const struct parser *parser, const char *at)
{
    return (char)(at < parser->end ? *at : '\0');
}

static inline const char *skip_blanks(const struct parser *parser, const char *at)
{
    while (at < parser->end && byte_is_blank(*at))
        at++;
    return at;
}

/* The first quote, backslash, control character or byte that is not UTF-8, or the end. */
static inline const char *skip_plain(const struct parser *parser, const char *at)
{
    for (;;) {
        for (; parser->end - at >= WORD_SIZE; at += WORD_SIZE) {
            uint64_t word = word_load(at);
            uint64_t marks = word_equal(word, '"') | word_equal(word, '\\') |
                             word_below(word, ' ') | (word & WORD_HIGHS);
            if (marks) {
                at += __builtin_ctzll(marks) / CHAR_BIT;
                break;
            }
        }
        unsigned char byte = (unsigned char)byte_at(parser, at);
        if (byte == '"' || byte == '\\' || byte < ' ')
            return at;
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)at, parser->end - at, &code);
        if (size < 0)
            return at;
        at += size;
    }
}

/* The number in an escape such as \u00e9, or -1 if there is none. */
static int32_t escaped_code(const struct parser *parser, const char *at)
{
    if (parser->end - at < ESCAPE_SIZE || at[0] != '\\' || at[1] != 'u')
        return -1;
    char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    bool is_hex = strspn(digits, "0123456789abcdefABCDEF") == sizeof digits - 1;
    return is_hex ? (int32_t)strtol(digits, NULL, 16) : -1;
}

static bool is_among(int32_t code, int32_t surrogates)
{
    return code >= surrogates && code < surrogates + SURROGATE_COUNT;
}

/* Appends the character to `parser->text`. */
static const char *read_escape(struct parser *parser, const char *at)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, byte_at(parser, at + 1), sizeof letters - 1);
    int32_t code = letter ? meanings[letter - letters] : escaped_code(parser, at);
    if (code < 0)
        return NULL;
    at += letter ? 2 : ESCAPE_SIZE;
    if (is_among(code, HIGH_SURROGATES) && is_among(escaped_code(parser, at), LOW_SURROGATES)) {
        code = FIRST_PAIRED + (code - HIGH_SURROGATES) * SURROGATE_COUNT +
               escaped_code(parser, at) - LOW_SURROGATES;
        at += ESCAPE_SIZE;
    } else if (is_among(code, HIGH_SURROGATES) || is_among(code, LOW_SURROGATES)) {
        code = REPLACEMENT_CHARACTER;
        parser->beyond_standard = true;
    }
    uint8_t bytes[LONGEST_CHARACTER];
    buffer_add(&parser->text, bytes, (size_t)utf8proc_encode_char(code, bytes));
    return at;
}

static const char *read_string(struct parser *parser, const char *start, bool is_key)
{
    const char *at = skip_plain(parser, ++start);
    struct span text = span_between(start, at);
    if (byte_at(parser, at) == '\\') {
        buffer_truncate(&parser->text, 0);
        buffer_add(&parser->text, text.text, text.length);
        while (byte_at(parser, at) == '\\') {
            if (!(start = read_escape(parser, at)))
                return NULL;
            at = skip_plain(parser, start);
            buffer_add(&parser->text, start, (size_t)(at - start));
        }
        text = span_of_buffer(&parser->text);
        if (is_key && strlen(text.text) < text.length)
            return NULL;
    }
    layout_add_text(&parser->out, JSON_STRING, text);
    return byte_at(parser, at) == '"' ? at + 1 : NULL;
}

static const char *skip_digits(const struct parser *parser, const char *start)
{
    const char *at = start;
    while (byte_is_digit(byte_at(parser, at)))
        at++;
    return at > start ? at : NULL;
}

static bool ends_word(const struct parser *parser, const char *at)
{
    return at == parser->end || *at == ',' || *at == '}' || *at == ']' || byte_is_blank(*at);
}

static void add_oversized(struct parser *parser, struct span number)
{
    buffer_truncate(&parser->text, 0);
    buffer_add(&parser->text, JSON_OVERSIZED_PREFIX, sizeof JSON_OVERSIZED_PREFIX - 1);
    buffer_add(&parser->text, number.text, number.length);
    layout_add_text(&parser->out, JSON_STRING, span_of_buffer(&parser->text));
}

static bool integer_overflows(struct span text)
{
    struct span limit = span_of(*text.text == '-' ? "-9223372036854775808" : "9223372036854775807");
    return text.length > limit.length ||
           (text.length == limit.length && memcmp(text.text, limit.text, limit.length) > 0);
}

static bool real_overflows(struct span text, bool has_exponent)
{
    double number = 0;
    if (has_exponent || text.length > DBL_MAX_10_EXP)
        number_scan(text.text, text.length, &number);
    return isinf(number);
}

static const char *read_word(struct parser *parser, const char *at)
{
    static const struct {
        const char *text;
        json_type type;
        bool is_standard;
    } words[] = {{"null", JSON_NULL, true},        {"true", JSON_TRUE, true},
                 {"false", JSON_FALSE, true},      {"NaN", JSON_NULL, false},
                 {"-NaN", JSON_NULL, false},       {"Infinity", JSON_STRING, false},
                 {"-Infinity", JSON_STRING, false}};
    const char *end = at;
    while (!ends_word(parser, end))
        end++;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!span_is(span_between(at, end), words[i].text))
            continue;
        parser->beyond_standard |= !words[i].is_standard;
        if (words[i].type == JSON_STRING)
            add_oversized(parser, span_between(at, end));
        else
            buffer_add(&parser->out, &(struct json){words[i].type}, 1);
        return end;
    }
    return NULL;
}

static const char *read_number_or_word(struct parser *parser, const char *start)
{
    const char *first = start + (byte_at(parser, start) == '-');
    const char *whole = byte_at(parser, first) == '0' ? first + 1 : skip_digits(parser, first);
    if (!whole)
        return read_word(parser, start);
    const char *at = byte_at(parser, whole) == '.' ? skip_digits(parser, whole + 1) : whole;
    bool has_exponent = at && (byte_at(parser, at) == 'e' || byte_at(parser, at) == 'E');
    if (has_exponent) {
        char sign = byte_at(parser, at + 1);
        at = skip_digits(parser, at + 1 + (sign == '-' || sign == '+'));
    }
    if (!at || !ends_word(parser, at))
        return NULL;
    bool is_integer = at == whole;
    /* The integer -0 is 0. */
    struct span text = span_between(is_integer && *first == '0' ? first : start, at);
    bool is_infinite = real_overflows(text, has_exponent);
    parser->beyond_standard |= is_infinite;
    if (is_infinite || (is_integer && integer_overflows(text)))
        add_oversized(parser, text);
    else
        layout_add_text(&parser->out, is_integer ? JSON_INTEGER : JSON_REAL, text);
    return at;
}

/* Whether the key that was appended at `offset` is in `keys`, to which it is added. */
static bool is_repeated(const struct parser *parser, size_t offset, struct dictionary *keys)
{
    struct span key = layout_text((const struct json *)(parser->out.bytes + offset));
    size_t count = keys->count;
    return dictionary_add(keys, key.text, key.length) < count;
}

static const char *read_member(struct parser *parser, const char *start, struct dictionary *keys,
                               struct progress *progress)
{
    size_t offset = parser->out.length;
    const char *at = byte_at(parser, start) == '"' ? read_string(parser, start, true) : NULL;
    if (!at)
        return NULL;
    progress->key = progress->key.length ? progress->key : span_between(start, at);
    if (parser->seeks_first_fault && is_repeated(parser, offset, keys)) {
        progress->key = span_between(start, at);
        return NULL;
    }
    at = skip_blanks(parser, at);
    return byte_at(parser, at) == ':' ? read_value(parser, skip_blanks(parser, at + 1)) : NULL;
}

static const char *read_nested(struct parser *parser, const char *start)
{
    bool is_object = *start == '{';
    char closer = is_object ? '}' : ']';
    struct progress progress = {.end = start};
    struct dictionary keys = {0};
    size_t offset = layout_open(&parser->out, is_object ? JSON_OBJECT : JSON_ARRAY), count = 0;
    const char *at = ++parser->depth > DEEPEST_NESTING ? NULL : skip_blanks(parser, start + 1);
    while (at && byte_at(parser, at) != closer) {
        if (count++)
            at = byte_at(parser, at) == ',' ? skip_blanks(parser, at + 1) : NULL;
        if (at)
            at = is_object ? read_member(parser, at, &keys, &progress) : read_value(parser, at);
        if (at) {
            progress.end = at;
            progress.has_some = true;
            at = skip_blanks(parser, at);
        }
    }
    parser->depth--;
    if (keys.count)
        dictionary_release(&keys);
    if (at && layout_close(&parser->out, offset, count))
        return at + 1;
    if (!parser->fault.end)
        parser->fault = progress;
    return NULL;
}

static const char *read_value(struct parser *parser, const char *at)
{
    char byte = byte_at(parser, at);
    return byte == '"'                  ? read_string(parser, at, false)
           : byte == '{' || byte == '[' ? read_nested(parser, at)
                                        : read_number_or_word(parser, at);
}

/* The end of the value and of any blanks after it. */
static const char *read_text(struct parser *parser, struct span text)
{
    buffer_truncate(&parser->out, 0);
    parser->fault = (struct progress){0};
    const char *at = read_value(parser, skip_blanks(parser, text.text));
    return at ? skip_blanks(parser, at) : NULL;
}

/* jansson words the fault. It starts just before, in the state that the parser had there. */
static void explain_fault(struct parser *parser, struct span text, struct place place,
                          struct error *error)
{
    parser->seeks_first_fault = true;
    const char *rest = read_text(parser, text);
    struct progress fault = parser->fault;
    struct buffer opening = {0};
    buffer_release(&parser->out);
    if (rest)
        buffer_add_string(&opening, "[]");
    else if (fault.has_some && fault.key.length)
        buffer_printf(&opening, "{%.*s:[]", (int)fault.key.length, fault.key.text);
    else if (fault.has_some)
        buffer_add_string(&opening, "[[]");
    rest = rest ? rest : fault.end ? fault.end : text.text;
    struct json_excerpt excerpt = {span_of_buffer(&opening), (size_t)(rest - text.text)};
    error_format(error, place, "this is not valid JSON; correct it");
    json_decref(json_library_parse(text, excerpt, place, error));
    buffer_release(&opening);
}

static struct parser start_parser(struct span *text)
{
    *text = text->length ? *text : span_of("");
    struct parser parser = {.end = text->text + text->length};
    buffer_reserve(&parser.out, text->length + text->length / 2);
    return parser;
}

static struct json *finish_parser(struct parser *parser)
{
    if (parser->text.bytes)
        buffer_release(&parser->text);
    return (struct json *)parser->out.bytes;
}

struct json *json_read(struct span text, struct place place, struct error *error)
{
    struct parser parser = start_parser(&text);
    if (read_text(&parser, text) == parser.end)
        return finish_parser(&parser);
    if (error)
        explain_fault(&parser, text, place, error);
    buffer_release(&parser.out);
    return finish_parser(&parser);
}

struct json *json_read_standard(struct span text)
{
    struct parser parser = start_parser(&text);
    if (read_text(&parser, text) != parser.end || parser.beyond_standard)
        buffer_release(&parser.out);
    return finish_parser(&parser);
}

struct json *json_read_window(struct text_window *window, struct error *error)
{
    while (window_widen(window, LARGEST_DOCUMENT, "JSON document"))
        continue;
    if (window->failed) {
        *error = window->error;
        return NULL;
    }
    return json_read(window->unread, (struct place){window->path, window->line, 1}, error);
}

struct json *json_read_file(const char *path, struct error *error)
{
    struct text_window window;
    if (!window_open(&window, path, error))
        return NULL;
    struct json *document = json_read_window(&window, error);
    window_close(&window);
    return document;
}

json_t *json_parse(struct span text, struct place place, struct error *error)
{
    struct json *value = json_read(text, place, error);
    json_t *tree = json_tree(value);
    free(value);
    return tree;
}

struct json *json_of_tree(const json_t *tree)
{
    char *text = json_dumps(tree, JSON_COMPACT | JSON_ENCODE_ANY);
    if (!text)
        memory_exhausted();
    struct json *value = json_read(span_of(text), (struct place){0}, NULL);
    free(text);
    return value;
}
