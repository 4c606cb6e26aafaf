#include "run/records/response.h"

#include "base/text/escape.h"
#include "base/text/number.h"
#include "read/builder/cell_text.h"
#include "read/json/flatten.h"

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
    struct buffer clean = {0}, shortened = {0};
    redactor_add(parser->redactor, &clean, (struct keyed_text){rest, NULL}, REDACT_PLAIN);
    rest = span_of_buffer(&clean);
    struct span first = span_take_line(&rest);
    text_add_shortened(&shortened, first.text, first.length, SHOWN_CHARACTERS);
    buffer_release(&clean);
    return arena_printf(
        arena, "line %zu of its output, '%s', is no number or JSON record; print logs to stderr",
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

struct response response_of_process(const struct process_end *end, bool timed,
                                    struct redactor *redactor, struct arena *arena)
{
    struct response response = {"", explain_end(end, arena), ""};
    if (!*response.error && timed)
        response.records = describe_resource_use(end, arena);
    else if (!*response.error)
        response = parse_output(end->output, redactor, arena);
    if (*response.error)
        response.diagnostics = last_diagnostics(end->diagnostics, redactor, arena);
    return response;
}

struct response response_of_stored(const struct response *stored, struct redactor *redactor,
                                   struct arena *arena)
{
    if (!*stored->error)
        return parse_output(span_of(stored->records), redactor, arena);
    return (struct response){"", redactor_string(redactor, stored->error, arena),
                             redactor_string(redactor, stored->diagnostics, arena)};
}
