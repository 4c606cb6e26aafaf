#include "formats/evals/inspect_archive.h"

#include "read/stream/zip_archive.h"

/* A log has a header only once its evaluation has ended. */
static const char START[] = "_journal/start.json", HEADER[] = "header.json",
                  REDUCTIONS[] = "reductions.json";

struct log_parts {
    const char *path;
    struct error *error;
    bool only_header;
    struct dictionary names;
    /* By code in `names`. A later member replaces one of its name, as when a sample ran again. */
    struct json **items;
};

static bool is_sample(struct span name)
{
    return span_starts(name, "samples/") && tool_find(name, "_epoch_");
}

bool inspect_archive_detect(struct span head)
{
    struct span name = zip_first_name(head);
    return span_starts(name, "_journal/") || span_is(name, HEADER) || is_sample(name);
}

static bool wants_part(void *context, const char *text)
{
    const struct log_parts *parts = context;
    struct span name = span_of(text);
    return span_is(name, START) || span_is(name, HEADER) ||
           (!parts->only_header && (span_is(name, REDUCTIONS) || is_sample(name)));
}

static bool keep_part(void *context, const char *name, struct span content)
{
    static const struct json_pair no_transcript[] = {{.key = "messages"},    {.key = "events"},
                                                     {.key = "events_data"}, {.key = "attachments"},
                                                     {.key = "store"},       {.key = "timelines"}};
    struct log_parts *parts = context;
    struct buffer place = {0};
    buffer_printf(&place, "%s (%s)", parts->path, cell_excerpt(span_of(name)).text);
    struct json *part =
        json_read(content, (struct place){.file = place.bytes, .line = 1}, parts->error);
    buffer_release(&place);
    if (!part)
        return false;
    size_t count = parts->names.count, code = dictionary_add(&parts->names, name, strlen(name));
    if (code == count)
        (void)ARRAY_APPEND(parts->items, count);
    free(parts->items[code]);
    parts->items[code] = json_changed(part, no_transcript, COUNT_OF(no_transcript));
    free(part);
    return true;
}

/* As in a JSON log: by epoch, and then by id. */
static int compare_samples(const void *left_item, const void *right_item)
{
    static const char *const keys[] = {"epoch", "id"};
    const struct json *left = *(struct json *const *)left_item,
                      *right = *(struct json *const *)right_item;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double first = json_number(json_at(left, keys[i]));
        double second = json_number(json_at(right, keys[i]));
        if (first != second)
            return first < second ? -1 : 1;
    }
    return strcmp(tool_span(left, "id").text, tool_span(right, "id").text);
}

/* The archive has them in the order in which they finished. */
static struct json *sorted_samples(const struct log_parts *parts)
{
    const struct json **samples = memory_array(parts->names.count, sizeof(struct json *));
    size_t count = 0;
    for (size_t i = 0; i < parts->names.count; i++)
        if (is_sample(span_of(parts->names.entries[i].text)))
            samples[count++] = parts->items[i];
    qsort((void *)samples, count, sizeof(struct json *), compare_samples);
    struct json *sorted = json_of_items(samples, count);
    free((void *)samples);
    return sorted;
}

static const struct json *find_part(const struct log_parts *parts, const char *name)
{
    uint32_t code = dictionary_find(&parts->names, name, strlen(name));
    return code == NO_CODE ? NULL : parts->items[code];
}

static struct json *join_parts(const struct log_parts *parts)
{
    const struct json *header = find_part(parts, HEADER),
                      *reductions = find_part(parts, REDUCTIONS);
    const struct json *head = header ? header : find_part(parts, START);
    if (!json_is_object(head)) {
        error_format(parts->error, (struct place){.file = parts->path},
                     "this archive lacks the header of an Inspect log; give the .eval file that "
                     "inspect eval wrote");
        return NULL;
    }
    struct json *started = json_of_text(span_of("started")), *samples = sorted_samples(parts);
    struct json_pair changes[] = {
        {"status", header ? json_member(header, "status") : started},
        {"reductions", reductions ? reductions : json_member(head, "reductions")},
        {"samples", samples}};
    struct json *log = json_changed(head, changes, COUNT_OF(changes));
    free(started);
    free(samples);
    return log;
}

static struct json *read_parts(struct byte_stream *stream, struct log_parts parts)
{
    struct zip_visitor visitor = {wants_part, keep_part, &parts};
    struct json *log =
        zip_each_member(stream, parts.path, visitor, parts.error) ? join_parts(&parts) : NULL;
    for (size_t i = 0; i < parts.names.count; i++)
        free(parts.items[i]);
    free((void *)parts.items);
    dictionary_release(&parts.names);
    return log;
}

struct json *inspect_archive_log(struct byte_stream *stream, const char *path, struct error *error)
{
    return read_parts(stream, (struct log_parts){.path = path, .error = error});
}

struct json *inspect_archive_header(struct byte_stream *stream, const char *path,
                                    struct error *error)
{
    return read_parts(stream,
                      (struct log_parts){.path = path, .error = error, .only_header = true});
}
