/* Recursive descent by RFC 8259. Each scan function takes the start of a thing and returns its end,
 * or NULL to give up. The NUL after the window stops every loop, and the window has checked the
 * UTF-8. */
#include "read/fast/json_scanner.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "read/fast/word.h"
#include "read/stream/limits.h"

/* Keys inside arrays are remembered too, though they are no columns. */
enum { MOST_KEYS = 4 * MOST_COLUMNS };

/* A key at one place in the records, with what came after it last time, to be tried first. */
struct known_key {
    struct fixed_text fixed; /* with its closing quote */
    const char *name;        /* dotted; NULL inside an array */
    struct field *field;     /* NULL inside an array */
    struct known_key *first; /* the first key inside its value */
    struct known_key *next;  /* the key after it */
    struct known_key *item;  /* stands for every item of its value, if that is an array */
    uint64_t last_object;    /* the number of the last object that had it, to catch a repeat */
    bool is_twin; /* an earlier key has the same dotted name, so the record is left to jansson */
};

struct json_scanner {
    struct table_builder *builder;
    json_fallback *fallback;
    struct known_key root;
    struct field *bare; /* for records that are no objects */
    uint64_t objects;
    size_t depth;
    struct dictionary paths; /* the parent's address, then the text */
    struct known_key **keys; /* by code in `paths` */
    size_t key_count;
    struct dictionary names; /* of the keys */
    struct buffer path;
    struct arena arena;
};

static const char *scan_value(struct json_scanner *scanner, const char *at, struct known_key *key);

static const char *skip_blanks(const char *at)
{
    while (byte_is_blank(*at))
        at++;
    return at;
}

static const char *scan_escape(const char *at)
{
    enum { HEX_DIGITS = 4 };
    if (at[1] != 'u')
        return at[1] && strchr("\"\\/bfnrt", at[1]) ? at + 2 : NULL;
    return strspn(at + 2, "0123456789abcdefABCDEF") >= HEX_DIGITS ? at + 2 + HEX_DIGITS : NULL;
}

static const char *scan_string(const struct json_scanner *scanner, const char *start,
                               struct field *field)
{
    const char *at = word_skip_plain(start + 1);
    bool escaped = *at == '\\';
    while (*at == '\\') {
        if (!(at = scan_escape(at)))
            return NULL;
        at = word_skip_plain(at);
    }
    if (*at != '"')
        return NULL;
    if (field && escaped)
        return scanner->fallback(field, span_between(start, at + 1)) ? at + 1 : NULL;
    if (field)
        field_put(field, (struct cell){CELL_TEXT, 0, start + 1, (size_t)(at - start - 1)});
    return at + 1;
}

static const char *scan_digits(const char *at)
{
    if (!byte_is_digit(*at))
        return NULL;
    while (byte_is_digit(*at))
        at++;
    return at;
}

static const char *scan_number(const struct json_scanner *scanner, const char *start,
                               struct field *field)
{
    const char *first = start + (*start == '-');
    const char *whole = *first == '0' ? first + 1 : scan_digits(first), *at = whole;
    if (at && *at == '.')
        at = scan_digits(at + 1);
    if (at && (*at == 'e' || *at == 'E'))
        at = scan_digits(at + 1 + (at[1] == '-' || at[1] == '+'));
    if (!at || !field)
        return at;
    double number = 0;
    number_scan(start, (size_t)(at - start), &number);
    bool is_integer = at == whole;
    if (isinf(number) || (is_integer && *first == '0' && first != start))
        return scanner->fallback(field, span_between(start, at)) ? at : NULL;
    field_put(field, is_integer ? (struct cell){CELL_NUMBER, number, start, (size_t)(at - start)}
                                : (struct cell){.type = CELL_NUMBER, .number = number});
    return at;
}

static const char *scan_word(const char *at, const char *word, struct field *field)
{
    size_t length = strlen(word);
    if (strncmp(at, word, length) != 0)
        return NULL;
    if (field && (*word == 't' || *word == 'f'))
        field_put_boolean(field, *word == 't');
    else if (field)
        field_put_missing(field);
    return at + length;
}

static void add_key(struct json_scanner *scanner, const struct known_key *parent, struct span text)
{
    struct known_key *key = arena_array(&scanner->arena, 1, sizeof *key);
    char *padded = arena_array(&scanner->arena, text.length + WORD_SIZE, 1);
    key->fixed = fixed_text_of((struct span){memcpy(padded, text.text, text.length), text.length});
    if (parent->name) {
        key->name =
            arena_printf(&scanner->arena, "%s%s%.*s", parent->name,
                         parent == &scanner->root ? "" : ".", (int)text.length - 1, text.text);
        key->field = builder_field(scanner->builder, span_of(key->name));
        size_t known = scanner->names.count;
        key->is_twin = dictionary_add(&scanner->names, key->name, strlen(key->name)) < known;
    }
    *ARRAY_APPEND(scanner->keys, scanner->key_count) = key;
}

/* `at` is just inside the key's opening quote. */
static struct known_key *find_key(struct json_scanner *scanner, const char *at,
                                  const struct known_key *parent)
{
    const char *quote = word_skip_plain(at);
    struct span text = span_between(at, quote + 1);
    if (*quote != '"' || text.length + (parent->name ? strlen(parent->name) : 0) > LONGEST_NAME)
        return NULL;
    struct buffer *path = &scanner->path;
    uintptr_t address = (uintptr_t)parent;
    buffer_truncate(path, 0);
    buffer_add(path, &address, sizeof address);
    buffer_add(path, text.text, text.length);
    uint32_t code = dictionary_find(&scanner->paths, path->bytes, path->length);
    if (code == NO_CODE) {
        if (scanner->key_count == MOST_KEYS)
            return NULL;
        code = dictionary_add(&scanner->paths, path->bytes, path->length);
        add_key(scanner, parent, text);
    }
    return scanner->keys[code]->is_twin ? NULL : scanner->keys[code];
}

static const char *scan_object(struct json_scanner *scanner, const char *at,
                               struct known_key *parent)
{
    uint64_t object = ++scanner->objects;
    at = skip_blanks(at + 1);
    if (*at == '}')
        return at + 1;
    for (struct known_key **expected = &parent->first; *at++ == '"'; at = skip_blanks(at + 1)) {
        if (!*expected || !fixed_text_skip(&(*expected)->fixed, at))
            *expected = find_key(scanner, at, parent);
        struct known_key *key = *expected;
        if (!key || key->last_object == object)
            return NULL;
        key->last_object = object;
        expected = &key->next;
        at = skip_blanks(at + key->fixed.text.length);
        if (*at != ':' || !(at = scan_value(scanner, skip_blanks(at + 1), key)))
            return NULL;
        at = skip_blanks(at);
        if (*at != ',')
            return *at == '}' ? at + 1 : NULL;
    }
    return NULL;
}

static const char *scan_array(struct json_scanner *scanner, const char *at,
                              struct known_key *parent)
{
    at = skip_blanks(at + 1);
    if (*at == ']')
        return at + 1;
    if (!parent->item)
        parent->item = arena_array(&scanner->arena, 1, sizeof *parent->item);
    for (; (at = scan_value(scanner, at, parent->item)); at = skip_blanks(at + 1)) {
        at = skip_blanks(at);
        if (*at != ',')
            return *at == ']' ? at + 1 : NULL;
    }
    return NULL;
}

static const char *scan_nested(struct json_scanner *scanner, const char *start,
                               struct known_key *key, struct field *field)
{
    if (++scanner->depth > DEEPEST_NESTING)
        return NULL;
    const char *end = (*start == '{' ? scan_object : scan_array)(scanner, start, key);
    scanner->depth--;
    if (end && field && field_needs_text(field))
        return scanner->fallback(field, span_between(start, end)) ? end : NULL;
    if (field)
        field_put(field, (struct cell){.type = CELL_NESTED});
    return end;
}

static const char *scan_value(struct json_scanner *scanner, const char *at, struct known_key *key)
{
    struct field *field = key->field && key->field->wanted ? key->field : NULL;
    switch (*at) {
    case '"':
        return scan_string(scanner, at, field);
    case '{':
    case '[':
        return scan_nested(scanner, at, key, field);
    case 't':
        return scan_word(at, "true", field);
    case 'f':
        return scan_word(at, "false", field);
    case 'n':
        return scan_word(at, "null", field);
    case 'N':
        return scan_word(at, "NaN", field);
    default:
        return scan_number(scanner, at, field);
    }
}

size_t json_scanner_read(struct json_scanner *scanner, struct span text)
{
    if (!text.length)
        return 0;
    if (*text.text != '{' && !scanner->bare)
        scanner->bare = builder_field(scanner->builder, span_of(VALUE_COLUMN));
    scanner->root.field = *text.text == '{' ? NULL : scanner->bare;
    scanner->depth = 0;
    const char *end = scan_value(scanner, text.text, &scanner->root);
    return end && end <= text.text + text.length ? (size_t)(end - text.text) : 0;
}

struct json_scanner *json_scanner_create(struct table_builder *builder, json_fallback *fallback)
{
    struct json_scanner *scanner = memory_array(1, sizeof *scanner);
    *scanner = (struct json_scanner){.builder = builder, .fallback = fallback, .root.name = ""};
    return scanner;
}

void json_scanner_free(struct json_scanner *scanner)
{
    dictionary_release(&scanner->paths);
    dictionary_release(&scanner->names);
    free(scanner->keys);
    buffer_release(&scanner->path);
    arena_release(&scanner->arena);
    free(scanner);
}
