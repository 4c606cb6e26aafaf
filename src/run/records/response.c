#include "run/records/response.h"

#include <sys/stat.h>

#include "base/system/file.h"
#include "base/text/escape.h"
#include "base/text/number.h"
#include "read/builder/cell_text.h"
#include "read/json/flatten.h"
#include "read/stream/limits.h"
#include "run/records/transcript.h"

#define OUTPUT_NAME "its output"

enum {
    MOST_RECORDS = 1000000,
    SHOWN_DIAGNOSTICS = 600, /* bytes: the last few lines, where the cause usually is */
    SHOWN_CHARACTERS = 40,   /* of a line that is no record */
};

/* Linux counts our own few MiB towards a child's peak, so below this the figure would be ours, and
 * would move with our options. */
static const double LEAST_PEAK_BYTES = 8 << 20;

struct output_parser {
    struct span all, rest;
    struct buffer records;
    size_t count;
    struct redactor *redactor;
};

static bool add_record(struct output_parser *parser, const json_t *value)
{
    if (json_is_array(value) || ++parser->count > MOST_RECORDS)
        return false;
    struct json_writer writer = {.out = &parser->records, .compact = true};
    bool bare = !json_is_object(value);
    if (bare)
        json_open_object(&writer, NULL, LAYOUT_ONE_LINE);
    json_put_value(&writer, bare ? VALUE_COLUMN : NULL, value);
    if (bare)
        json_close_object(&writer);
    buffer_add_string(&parser->records, "\n");
    return true;
}

static bool add_records(struct output_parser *parser, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!add_record(parser, json_array_get(value, i)))
            return false;
    return json_is_array(value) || add_record(parser, value);
}

/* A line that is one value, written as in a cell of a table: .5, True or nan. With a unit, a
 * percent sign or an infinite value it stays text, for the reader to interpret. */
static json_t *parse_bare(struct span line)
{
    struct meaning meaning = cell_interpret(line, MARK_UNKNOWN);
    if (meaning.type == CELL_MISSING)
        return json_null();
    if (meaning.type == CELL_BOOLEAN)
        return json_boolean(meaning.number != 0);
    if (meaning.type != CELL_NUMBER)
        return NULL;
    bool plain = isfinite(meaning.number) && !meaning.unit && !meaning.percent;
    return plain ? json_real(meaning.number) : json_stringn(line.text, line.length);
}

static bool take_value(struct output_parser *parser)
{
    struct error ignored;
    struct span text = parser->rest, after = text;
    json_t *value = NULL;
    if (*text.text == '{' || *text.text == '[') {
        text.length = json_extent(text);
        after = span_after(after, text.length);
        value = json_parse(text, (struct place){0}, &ignored);
    } else {
        value = parse_bare(span_trim(span_take_line(&after)));
    }
    bool sound = value && add_records(parser, value);
    json_decref(value);
    if (sound)
        parser->rest = span_trim(after);
    return sound;
}

static const char *explain_refusal(const struct output_parser *parser, struct arena *arena)
{
    if (parser->count > MOST_RECORDS)
        return arena_printf(arena, "printed over %d records, which is the limit", MOST_RECORDS);
    struct span rest = parser->rest;
    size_t line = 1 + span_count(span_between(parser->all.text, rest.text), '\n');
    if (*rest.text == '{' && !json_extent(rest))
        return arena_printf(arena, "the JSON at line %zu of " OUTPUT_NAME " ends too soon", line);
    struct buffer clean = {0}, shortened = {0};
    redactor_add(parser->redactor, &clean, (struct keyed_text){rest, NULL}, REDACT_PLAIN);
    rest = span_of_buffer(&clean);
    struct span first = span_take_line(&rest);
    text_add_shortened(&shortened, first.text, first.length, SHOWN_CHARACTERS);
    buffer_release(&clean);
    return arena_printf(
        arena,
        "line %zu of " OUTPUT_NAME ", '%s', is no number or JSON record; print logs to stderr",
        line,
        escape_string(arena, span_of(arena_take_buffer(arena, &shortened)), &ESCAPE_FOR_TERMINAL));
}

static struct response parse_output(struct span output, struct redactor *redactor,
                                    struct arena *arena)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (span_starts(output, byte_order_mark))
        output = span_after(output, strlen(byte_order_mark));
    struct output_parser parser = {.all = output, .rest = span_trim(output), .redactor = redactor};
    while (parser.rest.length && take_value(&parser))
        continue;
    struct response response = {"", "", ""};
    if (parser.rest.length)
        response.error = explain_refusal(&parser, arena);
    else
        response.records = arena_string(arena, buffer_string(&parser.records));
    buffer_release(&parser.records);
    return response;
}

/* The end of standard error. It is cut only after it is redacted, as half a secret matches no
 * pattern. */
static const char *last_diagnostics(struct span text, struct redactor *redactor,
                                    struct arena *arena)
{
    struct buffer clean = {0}, visible = {0};
    redactor_add(redactor, &clean, (struct keyed_text){span_trim(text), NULL}, REDACT_PLAIN);
    struct span rest = span_of_buffer(&clean);
    if (rest.length > SHOWN_DIAGNOSTICS) {
        rest = span_after(rest, rest.length - SHOWN_DIAGNOSTICS);
        buffer_add_string(&visible, "...");
    }
    while (rest.length) {
        struct span line = span_take_line(&rest);
        text_add_visible(&visible, arena_text(arena, line.text, line.length));
        buffer_add_string(&visible, rest.length ? "\n" : "");
    }
    buffer_release(&clean);
    return arena_take_buffer(arena, &visible);
}

static const char *explain_end(const struct process_end *end, struct arena *arena)
{
    switch (end->cause) {
    case CAUSE_TIMEOUT:
        return "timed out";
    case CAUSE_FLOOD:
        return arena_printf(arena, "printed over %d MiB, which is the limit",
                            PROCESS_MOST_OUTPUT >> 20);
    case CAUSE_TERMINAL:
        return "stopped to use the terminal, which a run does not have";
    case CAUSE_SIGNAL:
        return arena_printf(arena, "killed by signal %d", end->code);
    default:
        return end->code ? arena_printf(arena, "exit status %d", end->code) : "";
    }
}

/* Times are rounded to the resolution of their clocks: nanoseconds and microseconds. */
static const char *describe_resource_use(const struct process_end *end, struct arena *arena)
{
    return arena_printf(
        arena, "{\"" RUN_WALL_TIME "\":%s,\"" RUN_CPU_TIME "\":%s,\"" RUN_PEAK_MEMORY "\":%.0f}\n",
        number_exact(round(end->wall_seconds * 1e9) / 1e9).text,
        number_exact(round(end->cpu_seconds * 1e6) / 1e6).text,
        fmax(end->peak_bytes, LEAST_PEAK_BYTES));
}

static struct response refuse_output(const struct response_reader *reader, struct error *error,
                                     struct arena *arena)
{
    redactor_error(reader->redactor, error);
    const char *cause = escape_string(arena, span_of(error->message), &ESCAPE_FOR_TERMINAL);
    return (struct response){"", arena_printf(arena, OUTPUT_NAME " cannot be read: %s", cause), ""};
}

static struct response transcribe(const struct response_reader *reader, struct input_options input,
                                  struct arena *arena)
{
    struct error error;
    input.format = reader->format;
    input.rows = reader->rows;
    const char *records = transcript_make(input, reader->request, arena, &error);
    return records ? (struct response){records, "", ""} : refuse_output(reader, &error, arena);
}

static bool is_among(const char *format, const char *const *names)
{
    while (*names && !name_same(*names, format))
        names++;
    return *names != NULL;
}

/* Plain numbers and JSON are records, whose metrics are found over all the runs. Any two lines of
 * prose could pass for CSV, so that is taken only if it has the look of a table. */
static struct response read_bytes(const struct response_reader *reader, struct span bytes,
                                  struct arena *arena)
{
    static const char *const plain[] = {"jsonl",        "numbers", "json", "pandas",
                                        "pandas-index", "run",     NULL};
    static const char *const tables[] = {"csv", "tsv", NULL};
    struct input_options input = {.held = {TRANSCRIPT_NAME, bytes, true}};
    struct response records = parse_output(bytes, reader->redactor, arena);
    bool described = reader->format || reader->rows;
    if (!span_trim(bytes).length || (reader->format && name_same(reader->format, "jsonl")))
        return records;
    if (described && (*records.error || !reader->prefers_records))
        return transcribe(reader, input, arena);
    if (!*records.error && !memchr(bytes.text, '{', bytes.length))
        return records;
    struct error error;
    const char *format = input_detect(&input.held, &error);
    if (!format)
        return refuse_output(reader, &error, arena);
    if (is_among(format, plain) || (is_among(format, tables) && !*records.error))
        return records;
    struct response_reader detecting = {.request = reader->request, .redactor = reader->redactor};
    struct response response = transcribe(&detecting, input, arena);
    bool is_prose =
        is_among(format, tables) && (*response.error || !transcript_is_table(response.records));
    return is_prose ? records : response;
}

static const char *record_text(struct span text, struct arena *arena)
{
    static const struct escape_style valid = {
        .ranges = {{0, 0, ESCAPE_HEX}, {TEXT_INVALID, TEXT_INVALID, ESCAPE_HEX}}};
    struct buffer out = {0};
    struct json_writer writer = {.out = &out, .compact = true};
    json_open_object(&writer, NULL, LAYOUT_ONE_LINE);
    json_put_string(&writer, "output", escape_string(arena, span_trim(text), &valid));
    json_close_object(&writer);
    buffer_add_string(&out, "\n");
    return arena_take_buffer(arena, &out);
}

static struct response read_output(const struct response_reader *reader, struct span printed,
                                   const char *path, struct arena *arena)
{
    struct stat status;
    struct buffer file = {0};
    struct error error;
    struct response response = {"", "", ""};
    bool written = path && stat(path, &status) == 0, is_file = written && S_ISREG(status.st_mode);
    bool as_text = reader->source == RESPONSE_OF_TEXT;
    if (written && S_ISDIR(status.st_mode) && !as_text)
        return transcribe(reader, (struct input_options){.candidate = {&path, 1}}, arena);
    if (written && !(is_file ? file_read(path, LARGEST_DOCUMENT, &file, &error)
                             : error_set(&error, "STOCHGATE_OUT is no ordinary file")))
        response = refuse_output(reader, &error, arena);
    else if (as_text)
        response.records = record_text(written ? span_of_buffer(&file) : printed, arena);
    else
        response = read_bytes(reader, written ? span_of_buffer(&file) : printed, arena);
    buffer_release(&file);
    return response;
}

struct response response_of_process(const struct response_reader *reader,
                                    const struct process_end *end, const char *path,
                                    struct arena *arena)
{
    struct response response = {"", explain_end(end, arena), ""};
    if (!*response.error && reader->source == RESPONSE_OF_RESOURCES)
        response.records = describe_resource_use(end, arena);
    else if (!*response.error && reader->source != RESPONSE_OF_STATUS)
        response = read_output(reader, end->output, path, arena);
    if (*response.error)
        response.diagnostics = last_diagnostics(end->diagnostics, reader->redactor, arena);
    return response;
}

/* A tape keeps only the words. */
bool response_is_unreadable(const struct response *response)
{
    return strstr(response->error, OUTPUT_NAME) != NULL;
}

struct response response_of_stored(const struct response *stored, struct redactor *redactor,
                                   struct arena *arena)
{
    if (!*stored->error)
        return parse_output(span_of(stored->records), redactor, arena);
    return (struct response){"", redactor_string(redactor, stored->error, arena),
                             redactor_string(redactor, stored->diagnostics, arena)};
}
