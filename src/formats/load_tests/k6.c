/* k6's --out json and --out csv. Both list points, each one value of one metric with its tags. A
 * point of a metric that is gated becomes a row. */
#include "formats/common/csv_table.h"

static const char ENDPOINT_COLUMN[] = "endpoint", DURATION[] = "http_req_duration";
static const char *const csv_columns[] = {"metric_name", "timestamp", "metric_value", NULL};

static const struct metric_form known_metrics[] = {
    {.name = DURATION, .unit = "ms", .better = BETTER_LOWER},
    {.name = "http_req_failed", .better = BETTER_LOWER},
    {.name = "grpc_req_duration", .unit = "ms", .better = BETTER_LOWER},
    {.name = "checks", .better = BETTER_HIGHER},
};

/* The CSV does not say which metrics are times. */
static const char *const other_times[] = {"http_req_blocked",
                                          "http_req_connecting",
                                          "http_req_tls_handshaking",
                                          "http_req_sending",
                                          "http_req_waiting",
                                          "http_req_receiving",
                                          "iteration_duration",
                                          "group_duration",
                                          "ws_connecting",
                                          "ws_session_duration",
                                          "ws_ping"};

struct k6_reader {
    struct reading *reading;
    struct dictionary names;
    struct field **fields; /* by code in `names` */
    struct buffer endpoint;
    size_t requests, failures;
};

/* The tags that say what a point is about; each is empty if it is not there. */
struct k6_point {
    struct field *metric;
    struct span method, name, check, group, expected;
    size_t line;
};

static bool detect(const struct reading *reading)
{
    const char *type = tool_text(reading->first, "type");
    if (type && tool_text(reading->first, "metric") && json_at(reading->first, "data"))
        return !reading->is_array && (strcmp(type, "Metric") == 0 || strcmp(type, "Point") == 0);
    return csv_table_has_header(reading, csv_columns);
}

static struct metric_form form_of(const char *name, bool is_time)
{
    for (size_t i = 0; i < COUNT_OF(known_metrics); i++)
        if (strcmp(name, known_metrics[i].name) == 0)
            return known_metrics[i];
    if (is_time || span_among(span_of(name), other_times, COUNT_OF(other_times)))
        return (struct metric_form){name, "ms", BETTER_LOWER, .on_request = true};
    return (struct metric_form){.name = name, .on_request = true};
}

static struct field *declare(struct k6_reader *k6, struct span name, bool is_time)
{
    size_t count = k6->names.count;
    uint32_t code = dictionary_add(&k6->names, name.text, name.length);
    if (code == count) {
        struct metric_form form = form_of(k6->names.entries[code].text, is_time);
        *ARRAY_APPEND(k6->fields, count) = builder_metric(k6->reading->builder, &form);
    }
    return k6->fields[code];
}

/* Requests are kept even if only rules are checked. */
static bool is_kept(const struct field *metric)
{
    return metric->wanted || strcmp(metric->name, DURATION) == 0;
}

/* Leaves out a URL's user and password. */
static void add_name(struct buffer *endpoint, struct span name)
{
    const char *end = name.text + name.length;
    bool is_url = span_starts(name, "http://") || span_starts(name, "https://");
    const char *host = is_url ? tool_find(name, "//") + strlen("//") : end, *rest = host;
    for (const char *at = host; at < end && *at != '/'; at++)
        if (*at == '@')
            rest = at + 1;
    buffer_add(endpoint, name.text, (size_t)(host - name.text));
    buffer_add(endpoint, rest, (size_t)(end - rest));
}

/* A URL's query is left out: it would split one endpoint into many, and may hold a secret. */
static void put_endpoint(struct k6_reader *k6, const struct k6_point *point)
{
    struct buffer *endpoint = &k6->endpoint;
    struct span name = point->name.length ? point->name : point->group;
    const char *query = span_starts(name, "http") ? memchr(name.text, '?', name.length) : NULL;
    buffer_truncate(endpoint, 0);
    if (point->check.length)
        buffer_add_string(endpoint, "check: ");
    else if (point->method.length)
        buffer_printf(endpoint, "%.*s ", (int)point->method.length, point->method.text);
    name = query ? span_between(name.text, query) : name;
    add_name(endpoint, point->check.length ? point->check : name);
    builder_put_string(k6->reading->builder, ENDPOINT_COLUMN,
                       endpoint->length ? buffer_string(endpoint) : "(none)");
}

/* The caller has put the point's tags and value. */
static bool end_point(struct k6_reader *k6, const struct k6_point *point)
{
    bool failed = span_is(point->expected, "false");
    if (strcmp(point->metric->name, DURATION) == 0) {
        k6->requests++;
        k6->failures += failed;
    }
    if (failed && span_starts(span_of(point->metric->name), "http_req_") &&
        form_of(point->metric->name, false).unit)
        field_put_number(point->metric, table_not_applicable());
    put_endpoint(k6, point);
    return builder_row(k6->reading->builder, point->line);
}

static bool read_record(void *context, json_t *record, size_t line)
{
    struct k6_reader *k6 = context;
    const char *name = tool_text(record, "metric");
    const json_t *data = json_object_get(record, "data"), *tags = json_object_get(data, "tags");
    if (!name || !json_is_object(data))
        return reading_fail(k6->reading, line,
                            "this is neither a metric nor a point; use the file as k6 run --out "
                            "json=FILE writes it");
    struct field *metric = declare(k6, span_of(name), span_is(tool_span(data, "contains"), "time"));
    if (!span_is(tool_span(record, "type"), "Point") || !is_kept(metric))
        return true;
    if (json_is_object(tags))
        json_flatten(k6->reading->builder, "", tags);
    tool_put(metric, json_object_get(data, "value"));
    return end_point(k6,
                     &(struct k6_point){metric, tool_span(tags, "method"), tool_span(tags, "name"),
                                        tool_span(tags, "check"), tool_span(tags, "group"),
                                        tool_span(tags, "expected_response"), line});
}

/* Most lines are points of metrics that nothing reads, and parsing is most of the work. */
static bool can_pass_over(void *context, struct span line)
{
    const struct k6_reader *k6 = context;
    static const char start[] = "{\"metric\":\"";
    if (!span_starts(line, start) || line.text[line.length - 1] != '}')
        return false;
    struct span rest = span_after(line, strlen(start));
    const char *end = memchr(rest.text, '"', rest.length);
    uint32_t code =
        end ? dictionary_find(&k6->names, rest.text, (size_t)(end - rest.text)) : NO_CODE;
    return code != NO_CODE && !is_kept(k6->fields[code]);
}

/* A script's own tags share one cell, as KEY=VALUE&KEY=VALUE. */
static void put_extra_tags(struct table_builder *builder, struct span tags)
{
    const char *end = tags.text + tags.length;
    for (const char *start = tags.text, *next; start < end; start = next + (next < end)) {
        next = memchr(start, '&', (size_t)(end - start));
        next = next ? next : end;
        const char *equals = memchr(start, '=', (size_t)(next - start));
        if (equals)
            field_put_untyped(builder_field(builder, span_between(start, equals)),
                              span_between(equals + 1, next));
    }
}

static bool read_csv_row(void *context, struct csv_table *table)
{
    struct k6_reader *k6 = context;
    struct field *metric = declare(k6, csv_table_cell(table, "metric_name"), false);
    if (!is_kept(metric))
        return true;
    csv_table_put(table);
    put_extra_tags(k6->reading->builder, csv_table_cell(table, "extra_tags"));
    field_put_untyped(metric, csv_table_cell(table, "metric_value"));
    return end_point(k6, &(struct k6_point){
                             metric, csv_table_cell(table, "method"), csv_table_cell(table, "name"),
                             csv_table_cell(table, "check"), csv_table_cell(table, "group"),
                             csv_table_cell(table, "expected_response"), table->csv.line});
}

static bool refuse_no_points(const struct k6_reader *k6)
{
    struct names names = {0};
    for (size_t i = 0; i < k6->names.count; i++)
        names_add(&names, k6->names.entries[i].text);
    error_format(k6->reading->error, (struct place){.file = k6->reading->path},
                 "it has no requests, and no points of a metric that is gated; name one with "
                 "--metric");
    error_suggest(k6->reading->error, "", "metrics", names.items, names.count);
    names_release(&names);
    return false;
}

static bool read_k6(struct reading *reading)
{
    struct k6_reader k6 = {.reading = reading};
    builder_identity(reading->builder, ENDPOINT_COLUMN);
    builder_sparse(reading->builder);
    bool sound = span_starts(reading->first_line, "{")
                     ? tool_each_record(reading, can_pass_over, read_record, &k6)
                     : csv_table_each(reading, csv_columns, read_csv_row, &k6);
    if (sound && !builder_file_rows(reading->builder))
        sound = refuse_no_points(&k6);
    tool_note_failures(reading, k6.failures, k6.requests);
    dictionary_release(&k6.names);
    free(k6.fields);
    buffer_release(&k6.endpoint);
    return sound;
}

static const struct refusal refusals[] = {{JSON_KEYS,
                                           {"metrics", "root_group"},
                                           "k6's summary",
                                           "run k6 with --out json=FILE or --out csv=FILE"},
                                          {0}};

const struct format k6_format = {.name = "k6",
                                 .sitting = SITTING_OF_TOOL,
                                 .detect = detect,
                                 .read = read_k6,
                                 .refusals = refusals,
                                 .join_hint =
                                     "if they are one endpoint, give its requests one `name` tag"};
