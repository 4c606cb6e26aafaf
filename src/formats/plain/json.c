/* Plain JSON: an array of numbers or records, an object of named arrays, or JSON Lines. Arrays and
 * lines are read an item at a time, so their size does not matter. */
#include "formats/plain/pandas.h"
#include "read/fast/flat_json.h"
#include "read/json/flatten.h"
#include "read/stream/limits.h"

/* Reads JSON values one after another. They may span lines, or share one. */
struct item_reader {
    struct reading *reading;
    struct json_scanner *scanner;
    size_t column;
    size_t width; /* of rows that are arrays; 0 before the first */
};

/* A row that is an array has its values by position, as in a table with no header. */
static bool put_positions(struct reading *reading, const struct json *row, size_t *width,
                          struct place place)
{
    if (!*width) {
        *width = json_item_count(row);
        builder_note(reading->builder,
                     "the rows of %s have no names, so its columns are column1 to column%zu; if "
                     "each array is a sample, pick one with a --rows that ends in its number",
                     reading->path, *width);
    }
    if (json_item_count(row) != *width)
        return error_at(reading->error, place,
                        "the arrays differ in length, so they are no rows of a table; pick one by "
                        "its number with --rows, or join them with jq add");
    struct buffer name = {0};
    for (size_t i = 0; i < *width; i++) {
        buffer_truncate(&name, 0);
        buffer_printf(&name, "column%zu", i + 1);
        json_flatten(reading->builder, name.bytes, json_item(row, i));
    }
    buffer_release(&name);
    return true;
}

/* `width` is as in struct item_reader. */
static bool read_parsed_row(struct reading *reading, const struct json *row, size_t *width,
                            struct place place)
{
    if (!json_is_array(row))
        json_flatten(reading->builder, "", row);
    else if (!put_positions(reading, row, width, place))
        return false;
    return builder_row(reading->builder, place.line);
}

static struct place place_of(const struct item_reader *items)
{
    return (struct place){items->reading->path, items->reading->window->line, items->column};
}

static void take(struct item_reader *items, size_t size)
{
    struct text_window *window = items->reading->window;
    const char *at = window->unread.text, *end = at + size;
    size_t lines = 0;
    for (const char *found; (found = memchr(at, '\n', (size_t)(end - at))); at = found + 1)
        lines++;
    items->column = (lines ? 1 : items->column) + (size_t)(end - at);
    window_take(window, size, lines);
}

/* The next byte that is not blank, which is left in the window; NUL at the end. */
static char next_byte(struct item_reader *items)
{
    struct text_window *window = items->reading->window;
    while (byte_is_blank(*window_peek(window, 1).text)) {
        bool breaks = *window->unread.text == '\n';
        items->column = breaks ? 1 : items->column + 1;
        window_take(window, 1, breaks);
    }
    return *window->unread.text;
}

static bool read_record(struct item_reader *items, struct span text, struct place place)
{
    struct reading *reading = items->reading;
    if (span_starts(span_trim(text), "[")) {
        struct json *row = json_read(text, place, reading->error);
        bool sound = row && read_parsed_row(reading, row, &items->width, place);
        free(row);
        return sound;
    }
    return json_flatten_text(items->scanner, reading->builder, text, place, reading->error) &&
           builder_row(reading->builder, place.line);
}

static bool read_item(struct item_reader *items)
{
    struct text_window *window = items->reading->window;
    size_t size = next_byte(items) == '{' ? json_scanner_read(items->scanner, window->unread) : 0;
    if (size) {
        size_t line = window->line;
        take(items, size);
        return builder_row(items->reading->builder, line);
    }
    while (!(size = json_extent(window->unread)) && window_widen(window, LONGEST_RECORD, "item"))
        continue;
    if (!size)
        size = window->unread.length;
    if (window->failed ||
        !read_record(items, (struct span){window->unread.text, size}, place_of(items)))
        return false;
    take(items, size);
    return true;
}

static bool read_array(struct item_reader *items)
{
    next_byte(items);
    take(items, 1);
    for (char next = next_byte(items); next != ']';) {
        if (!read_item(items))
            return false;
        next = next_byte(items);
        if (next == ',')
            take(items, 1);
        else if (next != ']')
            return error_at(items->reading->error, place_of(items), "%s",
                            next ? "this is not valid JSON: ',' or ']' expected; correct it"
                                 : "the JSON ends too soon; if the program that wrote it was "
                                   "stopped, run it again");
    }
    take(items, 1);
    if (next_byte(items))
        return error_at(items->reading->error, place_of(items),
                        "more follows the end of the array; write one array, or one number or "
                        "object a line");
    return true;
}

static bool read_sequence(struct item_reader *items)
{
    while (next_byte(items))
        if (!read_item(items))
            return false;
    return true;
}

static bool read_lines(struct item_reader *items)
{
    struct text_window *window = items->reading->window;
    struct place place = {.file = items->reading->path, .column = 1};
    struct flat_json flat = {.rows.builder = items->reading->builder};
    bool sound = true;
    for (struct line line; sound && window_line(window, &line);) {
        place.line = line.number;
        if (span_trim(line.span).length && (sound = read_record(items, line.span, place)))
            flat_json_take(&flat, span_between(line.span.text, window->unread.text), window);
    }
    flat_json_release(&flat);
    return sound;
}

static bool read_items(struct reading *reading, bool (*read)(struct item_reader *items))
{
    struct item_reader items = {reading, json_flatten_scanner(reading->builder), .column = 1};
    builder_discover(reading->builder);
    bool sound = read(&items);
    json_scanner_free(items.scanner);
    return sound;
}

/* The arrays of an object, at any depth, that are not inside another array. */
struct named_arrays {
    struct names names;
    const struct json **items; /* by position in `names` */
    bool has_rows;             /* one of them holds objects or arrays */
    bool has_samples;          /* one of them does not start with a word */
    const char *lone_number;   /* the key of a number that is in none of them, or NULL */
    struct arena *arena;
};

static void find_arrays(struct named_arrays *arrays, const char *prefix, const struct json *object)
{
    const char *key;
    const struct json *member;
    JSON_EACH_MEMBER(object, key, member) {
        if (json_is_number(member) && !arrays->lone_number)
            arrays->lone_number = key;
        if (json_cell(member).type != CELL_NESTED || strlen(prefix) > LONGEST_NAME)
            continue;
        const char *name = arena_printf(arrays->arena, "%s%s%s", prefix, *prefix ? "." : "", key);
        if (json_is_object(member)) {
            find_arrays(arrays, name, member);
        } else {
            const struct json *first = json_item(member, 0);
            size_t count = arrays->names.count;
            *ARRAY_APPEND(arrays->items, count) = member;
            names_add(&arrays->names, name);
            arrays->has_rows |= json_cell(first).type == CELL_NESTED;
            arrays->has_samples |= !json_is_string(first) || !isnan(json_to_number(first));
        }
    }
}

/* An array that has run out is dropped from the list, so that long and short ones mix cheaply. */
static bool read_columns(struct reading *reading, struct named_arrays *arrays)
{
    builder_sparse(reading->builder);
    if (arrays->lone_number)
        builder_note(reading->builder,
                     "read the arrays of %s as columns, and not single values such as '%s'; "
                     "--input-format jsonl reads it as one row",
                     reading->path, cell_excerpt(span_of(arrays->lone_number)).text);
    for (size_t row = 0;; row++) {
        size_t left = 0;
        for (size_t i = 0; i < arrays->names.count; i++) {
            const struct json *item = json_item(arrays->items[i], row);
            if (item || !row)
                field_put_json(builder_field(reading->builder, span_of(arrays->names.items[i])),
                               item ? item : &JSON_NULL_VALUE);
            arrays->names.items[left] = arrays->names.items[i];
            arrays->items[left] = arrays->items[i];
            left += item != NULL;
        }
        arrays->names.count = left;
        if (!left)
            return true;
        if (!builder_row(reading->builder, 0))
            return false;
    }
}

/* Reads the items of an array, or any other value as one row. */
static bool read_parsed_rows(struct reading *reading, const struct json *rows)
{
    struct place place = {.file = reading->path};
    size_t width = 0;
    if (!json_is_array(rows))
        return read_parsed_row(reading, rows, &width, place);
    for (size_t i = 0; i < json_item_count(rows); i++)
        if (!read_parsed_row(reading, json_item(rows, i), &width, place))
            return false;
    return true;
}

/* The longest array of numbers at any depth; failing that, of records with a number. */
struct likeliest_rows {
    struct buffer path, walked;
    size_t count;
    bool is_bare; /* its items are numbers */
};

static bool holds_number(const struct json *item)
{
    const char *key;
    const struct json *member;
    JSON_EACH_MEMBER(item, key, member)
        if (json_is_number(member))
            return true;
    return json_is_number(item);
}

/* Of an array's items, only the first is searched. */
static void find_likeliest(struct likeliest_rows *best, const char *key, const struct json *value)
{
    size_t length = best->walked.length;
    buffer_printf(&best->walked, "%s%s", length ? "." : "", key);
    const struct json *first = json_item(value, 0);
    bool is_bare = json_is_number(first) && json_item_count(value) > 1;
    if (holds_number(first) &&
        (is_bare == best->is_bare ? json_item_count(value) > best->count : is_bare)) {
        best->is_bare = is_bare;
        best->count = json_item_count(value);
        buffer_truncate(&best->path, 0);
        buffer_add_string(&best->path, best->walked.bytes);
    }
    if (first)
        find_likeliest(best, "0", first);
    const struct json *member;
    JSON_EACH_MEMBER(value, key, member)
        if (length < LONGEST_NAME)
            find_likeliest(best, key, member);
    buffer_truncate(&best->walked, length);
}

static bool refuse_document(struct reading *reading, const struct json *rows,
                            const struct named_arrays *arrays)
{
    struct likeliest_rows best = {0};
    find_likeliest(&best, reading->rows ? reading->rows : "", rows);
    (void)reading_fail(reading, 0, "this JSON is " NOT_A_FORMAT "; ");
    if (best.count)
        error_append(reading->error,
                     "name the array that holds samples of one thing, as in --rows '%s'",
                     best.path.bytes);
    else
        error_append(reading->error, "name the array that holds its rows with --rows");
    if (arrays->names.count > 1 || strcmp(*arrays->names.items, buffer_string(&best.path)) != 0)
        error_suggest(reading->error, "", "arrays", arrays->names.items, arrays->names.count);
    if (arrays->lone_number && !reading->rows)
        error_append(reading->error,
                     "; if it is itself one sample, --input-format jsonl reads it as one row");
    buffer_release(&best.path);
    buffer_release(&best.walked);
    return false;
}

/* `rows` is an object, or else a value that --rows should not have named. */
static bool read_object(struct reading *reading, const struct json *rows,
                        struct named_arrays *arrays)
{
    const struct names *names = &arrays->names;
    if (!json_is_object(rows)) {
        (void)reading_fail(reading, 0, "--rows names '%s', but no array is there", reading->rows);
        return error_suggest(reading->error, reading->rows, "arrays", names->items, names->count);
    }
    if (arrays->has_rows)
        return refuse_document(reading, rows, arrays);
    if (arrays->has_samples)
        return read_columns(reading, arrays);
    if (reading->rows)
        return read_parsed_rows(reading, rows);
    if (!reading->named)
        pandas_offer(reading);
    return read_items(reading, read_sequence);
}

static bool read_json(struct reading *reading)
{
    if (reading->is_array && !reading->rows)
        return read_items(reading, read_array);
    const struct json *rows = reading_document(reading);
    if (!rows)
        return false;
    if (reading->rows)
        rows = json_at(rows, reading->rows);
    builder_discover(reading->builder);
    if (json_is_array(rows) || (!json_is_object(rows) && !reading->rows))
        return read_parsed_rows(reading, rows);
    struct named_arrays arrays = {.arena = reading->arena};
    find_arrays(&arrays, "", json_is_object(rows) ? rows : reading->document);
    bool sound = read_object(reading, rows, &arrays);
    names_release(&arrays.names);
    free(arrays.items);
    return sound;
}

/* Not all that starts with [ is JSON: "[ms]" may be a header, and "[INFO] ..." a title. */
static bool detect_json(const struct reading *reading)
{
    if (!reading->is_array)
        return span_starts(reading->first_line, "{");
    struct span inside = span_trim(span_after(span_trim(reading->head), 1));
    return reading->first || !inside.length || strchr("]{[\"'-0123456789", *inside.text);
}

static bool detect_json_lines(const struct reading *reading)
{
    return reading->first && !reading->is_array && !reading->document;
}

/* jq writes its records over several lines each. */
static bool read_json_lines(struct reading *reading)
{
    bool spread = reading->first && json_extent(reading->first_line) != reading->first_line.length;
    return read_items(reading, spread ? read_sequence : read_lines);
}

const struct format json_format = {.name = "json", .detect = detect_json, .read = read_json};
const struct format json_lines_format = {
    .name = "jsonl", .detect = detect_json_lines, .read = read_json_lines};
