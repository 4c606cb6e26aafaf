#include "formats/registry.h"

#include "formats/common/tool.h"
#include "read/stream/limits.h"

/* The offset of the first byte from `offset` on that is not blank, or the end of the file. */
static size_t peek_past_blanks(struct text_window *window, size_t offset)
{
    do
        offset += strspn(window->unread.text + offset, " \t\r\n");
    while (offset == window->unread.length &&
           window_widen(window, LARGEST_DOCUMENT, "JSON document"));
    return offset;
}

/* JSON that does not parse is left for a format to explain, or to read as something else. */
static void peek_json(struct reading *reading)
{
    struct text_window *window = reading->window;
    size_t start = peek_past_blanks(window, 0), size;
    reading->is_array = window->unread.text[start] == '[';
    if (reading->is_array)
        start = peek_past_blanks(window, start + 1);
    else if (window->unread.text[start] != '{')
        return;
    while (!(size = json_extent(span_after(window->unread, start))))
        if (!window_widen(window, LARGEST_DOCUMENT, "JSON document"))
            return;
    reading->first =
        json_read((struct span){window->unread.text + start, size}, (struct place){0}, NULL);
    if (reading->is_array)
        return;
    size_t next = peek_past_blanks(window, start + size);
    if (next == window->unread.length)
        reading->document = reading->first;
}

/* Without this, JSON under a comment or in a code fence would be refused as bad CSV. */
static bool check_nothing_above_json(struct reading *reading)
{
    struct span rest = reading->head, line = {0};
    size_t first = 0;
    for (size_t number = 1; rest.length && !line.length; number++) {
        line = span_trim(span_take_line(&rest));
        if (span_starts(line, "#") || span_starts(line, "//") || span_starts(line, "/*") ||
            span_starts(line, "```")) {
            first = first ? first : number;
            line.length = 0;
        }
    }
    if (first && (span_starts(line, "{") || span_starts(line, "[{") || span_is(line, "[") ||
                  (span_starts(line, "[") && byte_is_digit(line.text[1]))))
        return reading_fail(reading, first,
                            "JSON cannot have a comment or a code fence; delete it");
    return true;
}

static bool peek_text(struct reading *reading)
{
    window_peek(reading->window, STREAM_BLOCK);
    peek_json(reading);
    reading->head = reading->window->unread;
    struct span rest = span_trim(reading->head);
    reading->first_line = span_trim(span_take_line(&rest));
    if (!reading->first_line.length)
        return reading_fail(reading, 0, "it is empty; check the step that should have written it");
    return !reading->window->failed && check_nothing_above_json(reading);
}

static bool line_fits(struct span line, const char *const *signs)
{
    bool fits = span_starts(line, signs[0]);
    for (size_t i = 1; fits && i < MOST_SIGNS && signs[i]; i++)
        fits = tool_find(line, signs[i]);
    return fits;
}

static bool file_fits(const struct reading *reading, const struct refusal *refusal)
{
    if (refusal->where == FIRST_LINE)
        return line_fits(reading->first_line, refusal->signs);
    if (refusal->where == ANY_LINE) {
        if (reading->first || !memchr(reading->head.text, *refusal->signs[0], reading->head.length))
            return false;
        for (struct span rest = reading->head; rest.length;)
            if (line_fits(span_take_line(&rest), refusal->signs))
                return true;
        return false;
    }
    for (size_t i = 0; i < MOST_SIGNS && refusal->signs[i]; i++)
        if (!json_at(reading->first, refusal->signs[i]))
            return false;
    return true;
}

static bool check_refusals(const struct reading *reading, const struct format *format)
{
    for (const struct refusal *refusal = format->refusals; refusal && refusal->what; refusal++)
        if (file_fits(reading, refusal))
            return reading_fail(reading, 0, "this is %s, which cannot be gated; %s", refusal->what,
                                refusal->advice);
    return true;
}

/* A header such as <DATE>,<OPEN> has no end tag. */
static bool check_not_markup(const struct reading *reading)
{
    struct span line = reading->first_line;
    if (!span_starts(line, "<") ||
        !(span_starts(line, "<?xml") || span_starts(line, "<!") || tool_find(reading->head, "</") ||
          tool_find(reading->head, "/>")))
        return true;
    return reading_fail(reading, 0,
                        "this XML or HTML is " NOT_A_FORMAT "; have the tool write CSV or JSON, or "
                        "pipe in one number a line: xmllint --xpath '//time/text()' FILE gives the "
                        "text of each <time>");
}

/* Not among a format's refusals, since a tool's log may hold these lines too. */
static bool check_not_shell_time(const struct reading *reading)
{
    static const struct refusal line = {.where = ANY_LINE, .signs = {"sys\t0m", "s"}};
    return !file_fits(reading, &line) ||
           reading_fail(reading, 0,
                        "the output of the shell's time is " NOT_A_FORMAT "; time the commands "
                        "with stochgate run --time 'OLD' 'NEW', or set TIMEFORMAT=%%R in bash for "
                        "one number a line");
}

static bool is_plain_text(const struct format *format)
{
    return format == &numbers_format || format == &tsv_format || format == &csv_format;
}

static bool check_one_document(const struct reading *reading)
{
    if (reading->is_array || reading->document ||
        (span_starts(reading->first_line, "{") && !reading->first))
        return true;
    return reading_fail(reading, 0,
                        "--rows looks inside a single JSON document, and this file is none; leave "
                        "--rows out%s",
                        reading->first ? ", and pipe in each record's rows with jq -c '.PATH[]'"
                                       : "");
}

static const struct format *detect_text(const struct reading *reading,
                                        const struct format *const *extra)
{
    const struct format *format;
    for (int priority = 1; priority >= 0; priority--)
        for (size_t i = 0; (format = format_at(extra, i)); i++)
            if (format->has_priority == priority && !check_refusals(reading, format))
                return NULL;
    for (size_t i = 0; (format = format_at(extra, i)) != &csv_format; i++)
        if (format->detect && format->detect(reading))
            break;
    return !is_plain_text(format) || (check_not_markup(reading) && check_not_shell_time(reading))
               ? format
               : NULL;
}

const struct format *format_detect(struct reading *reading, struct text_window *window,
                                   const struct format *const *extra)
{
    const struct format *named = reading->named, *format;
    struct span head;
    if (!stream_peek(reading->stream, &head, reading->error))
        return NULL;
    if (named && !named->read)
        return named;
    for (size_t i = 0; (format = format_at(extra, i)); i++)
        if ((!named || format == named) && format->detect_bytes && format->detect_bytes(head))
            return format;
    window_start(window, reading->stream, reading->path);
    reading->window = window;
    if (!peek_text(reading))
        return NULL;
    /* The options describe the samples, and not a stored file that they are gated against. */
    for (size_t i = 0; (named || reading->rows) && extra && extra[i]; i++) {
        if (extra[i]->detect && extra[i]->detect(reading)) {
            reading->rows = NULL;
            return extra[i];
        }
    }
    if (named)
        return named;
    if (reading->rows)
        return check_one_document(reading) ? &json_format : NULL;
    return detect_text(reading, extra);
}
