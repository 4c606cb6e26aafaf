#include "formats/benchmarks/go_events.h"

#include "formats/common/tool.h"
#include "read/stream/limits.h"

/* The go command may print text of its own before the first event. */
bool go_events_detect(const struct reading *reading)
{
    const struct json *first = reading->first;
    if (first)
        return tool_text(first, "Action") &&
               (json_at(first, "Package") || json_at(first, "ImportPath")) &&
               (json_at(first, "Time") || json_at(first, "Output"));
    for (struct span rest = reading->head; rest.length;) {
        struct span line = span_take_line(&rest);
        if (span_starts(line, "{\"Time\":\"") && tool_find(line, "\",\"Action\":\""))
            return true;
    }
    return false;
}

struct transcript {
    struct buffer text;
    struct buffer open_line, package; /* a line that has not ended yet, and whose it is */
};

static void end_line(struct transcript *transcript)
{
    buffer_add(&transcript->text, buffer_string(&transcript->open_line),
               transcript->open_line.length);
    buffer_truncate(&transcript->open_line, 0);
}

/* A compiler's output is left out, since the package's own FAIL follows it. */
static void add_event(struct transcript *transcript, const struct json *event)
{
    struct span output = tool_span(event, "Output"), package = tool_span(event, "Package");
    if (!output.length || !span_is(tool_span(event, "Action"), "output"))
        return;
    if (transcript->open_line.length && !span_is(package, buffer_string(&transcript->package))) {
        end_line(transcript);
        buffer_add_string(&transcript->text, "\n");
    }
    buffer_truncate(&transcript->package, 0);
    buffer_add(&transcript->package, package.text, package.length);
    bool ends = output.text[output.length - 1] == '\n';
    buffer_add(&transcript->open_line, output.text, output.length - ends);
    if (ends)
        end_line(transcript);
}

static bool add_line(struct transcript *transcript, struct reading *reading, struct line line)
{
    if (transcript->text.length + transcript->open_line.length > LARGEST_DOCUMENT)
        return reading_fail(reading, line.number,
                            "the tests print too much; leave them out with go test -run '^$'");
    if (span_starts(line.span, "{")) {
        struct json *event =
            json_read(line.span, (struct place){reading->path, line.number, 1}, reading->error);
        if (!event)
            return false;
        add_event(transcript, event);
        free(event);
    } else {
        buffer_add(&transcript->text, line.span.text, line.span.length);
    }
    buffer_add_string(&transcript->text, "\n");
    return true;
}

bool go_events_read(struct reading *reading, bool (*read_text)(struct reading *reading))
{
    struct transcript transcript = {0};
    struct text_window *events = reading->window, text;
    bool sound = true;
    for (struct line line; sound && window_line(events, &line);)
        sound = add_line(&transcript, reading, line);
    end_line(&transcript);
    window_start(&text, stream_of(span_of_buffer(&transcript.text), reading->path), reading->path);
    window_peek(&text, STREAM_BLOCK);
    reading->window = &text;
    sound = sound && read_text(reading);
    reading->window = events;
    if (text.failed)
        *reading->error = text.error;
    sound = sound && !text.failed;
    window_close(&text);
    buffer_release(&transcript.text);
    buffer_release(&transcript.open_line);
    buffer_release(&transcript.package);
    return sound;
}
