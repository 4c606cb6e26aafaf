#include "formats/evals/inspect_archive.h"

#include "read/stream/zip_archive.h"

/* A log has a header only once its evaluation has ended. */
static const char START[] = "_journal/start.json", HEADER[] = "header.json",
                  REDUCTIONS[] = "reductions.json";

struct log_parts {
    const char *path;
    struct error *error;
    bool only_header;
    json_t *by_name; /* a later member replaces one of its name, as when a sample ran again */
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
    static const char *const transcript[] = {"messages",    "events", "events_data",
                                             "attachments", "store",  "timelines"};
    struct log_parts *parts = context;
    struct buffer place = {0};
    buffer_printf(&place, "%s (%s)", parts->path, cell_excerpt(span_of(name)).text);
    json_t *part =
        json_parse(content, (struct place){.file = place.bytes, .line = 1}, parts->error);
    buffer_release(&place);
    if (!part)
        return false;
    for (size_t i = 0; i < COUNT_OF(transcript); i++)
        json_object_del(part, transcript[i]);
    json_object_set_new_nocheck(parts->by_name, name, part);
    return true;
}

/* As in a JSON log: by epoch, and then by id. */
static int compare_samples(const void *left_item, const void *right_item)
{
    static const char *const keys[] = {"epoch", "id"};
    const json_t *left = *(json_t *const *)left_item, *right = *(json_t *const *)right_item;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double first = json_number_value(json_at(left, keys[i]));
        double second = json_number_value(json_at(right, keys[i]));
        if (first != second)
            return first < second ? -1 : 1;
    }
    return strcmp(tool_span(left, "id").text, tool_span(right, "id").text);
}

/* The archive has them in the order in which they finished. */
static json_t *sorted_samples(json_t *by_name)
{
    json_t **samples = memory_array(json_object_size(by_name), sizeof(json_t *));
    json_t *part, *sorted = json_array();
    const char *name;
    size_t count = 0;
    json_object_foreach(by_name, name, part) {
        if (is_sample(span_of(name)))
            samples[count++] = part;
    }
    qsort(samples, count, sizeof(json_t *), compare_samples);
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, samples[i]);
    free(samples);
    return sorted;
}

static json_t *join_parts(const struct log_parts *parts)
{
    json_t *log = json_object_get(parts->by_name, HEADER);
    if (!log) {
        log = json_object_get(parts->by_name, START);
        json_object_set_new(log, "status", json_string("started"));
    }
    if (!json_is_object(log)) {
        error_format(parts->error, (struct place){.file = parts->path},
                     "this archive lacks the header of an Inspect log; give the .eval file that "
                     "inspect eval wrote");
        return NULL;
    }
    json_object_set(log, "reductions", json_object_get(parts->by_name, REDUCTIONS));
    json_object_set_new(log, "samples", sorted_samples(parts->by_name));
    return json_incref(log);
}

static json_t *read_parts(struct byte_stream *stream, struct log_parts parts)
{
    parts.by_name = json_object();
    struct zip_visitor visitor = {wants_part, keep_part, &parts};
    json_t *log =
        zip_each_member(stream, parts.path, visitor, parts.error) ? join_parts(&parts) : NULL;
    json_decref(parts.by_name);
    return log;
}

json_t *inspect_archive_log(struct byte_stream *stream, const char *path, struct error *error)
{
    return read_parts(stream, (struct log_parts){.path = path, .error = error});
}

json_t *inspect_archive_header(struct byte_stream *stream, const char *path, struct error *error)
{
    return read_parts(stream,
                      (struct log_parts){.path = path, .error = error, .only_header = true});
}
