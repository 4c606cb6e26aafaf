/* k6's --out json and --out csv. Both list points, each one value of one metric with its tags. A
 * point of a metric that is gated becomes a row, unless the metric is a counter. */
#include "formats/common/csv_table.h"
#include "formats/common/variants.h"
#include "formats/load_tests/k6_counters.h"
#include "formats/load_tests/k6_metrics.h"

/* Tags past this many are still columns, but are not looked at for unlike requests. */
enum { MOST_TAGS = 100 };

static const char *const csv_columns[] = {"metric_name", "timestamp", "metric_value", NULL};

struct k6_metric {
    struct k6_meaning meaning;
    struct field *field;
    bool only_ones; /* it may be a counter, for all that the CSV has shown */
};

struct k6_reader {
    struct reading *reading;
    struct dictionary names, tags;
    struct k6_metric *metrics; /* by code in `names` */
    struct k6_counters counters;
    struct buffer endpoint;
    struct request_counts requests;
    double dropped;
    bool needs_times;
};

struct k6_point {
    struct k6_metric metric;
    struct k6_tags tags;
    double time, value;
    size_t line;
};

static bool detect(const struct reading *reading)
{
    const char *type = tool_text(reading->first, "type");
    if (type && tool_text(reading->first, "metric") &&
        json_is_object(json_at(reading->first, "data")))
        return !reading->is_array && (strcmp(type, "Metric") == 0 || strcmp(type, "Point") == 0);
    /* Any table of metrics may have these three columns. */
    return csv_table_has_header(reading, csv_columns) &&
           (tool_find(reading->first_line, "extra_tags") ||
            tool_find(reading->head, "_req_duration"));
}

/* `declaration` is NULL in the CSV. The result holds until the next call. */
static struct k6_metric *declare(struct k6_reader *k6, struct span name,
                                 const struct json *declaration)
{
    size_t count = k6->names.count;
    uint32_t code = dictionary_add(&k6->names, name.text, name.length);
    if (code == count) {
        struct k6_meaning meaning =
            k6_meaning_of(k6->names.entries[code].text, tool_span(declaration, "type"),
                          tool_span(declaration, "contains"));
        *ARRAY_APPEND(k6->metrics, count) =
            (struct k6_metric){meaning, builder_metric(k6->reading->builder, &meaning.form),
                               meaning.is_custom && !declaration};
    }
    return &k6->metrics[code];
}

static bool counts_drops(const struct k6_metric *metric)
{
    return strcmp(metric->meaning.form.name, K6_DROPPED) == 0;
}

/* Requests are kept even if only rules are checked. */
static bool is_kept(const struct k6_metric *metric)
{
    return metric->field->wanted || metric->meaning.counts_calls;
}

/* A script's own tag `endpoint` must not be lost under the column of that name. */
static struct field *declare_tag(struct k6_reader *k6, struct span name)
{
    struct table_builder *builder = k6->reading->builder;
    if (span_among(name, (const char *const[]){ENDPOINT_COLUMN}, 1))
        name = span_of("tags." ENDPOINT_COLUMN);
    struct field *field = builder_field(builder, name);
    size_t count = k6->tags.count;
    if (dictionary_add(&k6->tags, name.text, name.length) < count)
        return field;
    if (count < MOST_TAGS && k6_tag_tells_apart(name))
        builder_slice_by(builder, field->name);
    k6_counters_see_tag(&k6->counters, field);
    return field;
}

/* A counter outside any request is summed over the groups. */
static const char *put_endpoint(struct k6_reader *k6, const struct k6_tags *tags, bool counter)
{
    struct buffer *endpoint = &k6->endpoint;
    struct span name = tags->name.length ? tags->name : tags->url;
    buffer_truncate(endpoint, 0);
    if (tags->check.length) {
        buffer_printf(endpoint, "check: %.*s", (int)tags->check.length, tags->check.text);
    } else {
        if (tags->method.length)
            buffer_printf(endpoint, "%.*s ", (int)tags->method.length, tags->method.text);
        requests_add_url(endpoint, name.length || counter ? name : tags->group);
    }
    const char *text = endpoint->length ? buffer_string(endpoint) : K6_NO_ENDPOINT;
    builder_put_string(k6->reading->builder, ENDPOINT_COLUMN, text);
    return text;
}

/* k6 has no failure rate for gRPC, so one is made here. */
static void put_outcome(struct k6_reader *k6, const struct k6_point *point)
{
    const struct k6_meaning *meaning = &point->metric.meaning;
    bool failed = k6_call_failed(meaning->protocol, &point->tags);
    k6->requests.total += meaning->counts_calls;
    k6->requests.failed += meaning->counts_calls && failed;
    if (meaning->protocol == K6_GRPC && point->tags.status.length)
        field_put_boolean(declare(k6, span_of(K6_GRPC_FAILED), NULL)->field, failed);
    if (failed)
        field_put_number(
            point->metric.field,
            requests_failed_time(k6->reading, k6_failure_rate(meaning->protocol, &point->tags)));
}

/* The caller has put the point's tags and value. */
static bool end_point(struct k6_reader *k6, const struct k6_point *point)
{
    bool counter =
        point->metric.field->keep & KEEP_NUMBERS && k6_is_counter(point->metric.meaning.form.unit);
    const char *endpoint = put_endpoint(k6, &point->tags, counter);
    if (counter) {
        field_put_number(point->metric.field, table_not_applicable());
        return k6_counters_add(&k6->counters, point->metric.field, endpoint,
                               (struct k6_increment){point->time, point->value}, point->line);
    }
    put_outcome(k6, point);
    return builder_row(k6->reading->builder, point->line);
}

static double see_time(struct k6_reader *k6, struct span text)
{
    return k6->needs_times ? k6_counters_see_time(&k6->counters, text) : NAN;
}

/* Quicker than tool_span(), which follows a dotted path. */
static struct span member(const struct json *object, const char *key)
{
    const char *text = json_text(json_member(object, key));
    return span_of(text ? text : "");
}

static struct k6_tags put_json_tags(struct k6_reader *k6, const struct json *tags)
{
    const char *key;
    const struct json *value;
    JSON_EACH_MEMBER(tags, key, value) {
        field_put_json(declare_tag(k6, span_of(key)), value);
    }
    return (struct k6_tags){member(tags, "method"), member(tags, "name"),
                            member(tags, "url"),    member(tags, "check"),
                            member(tags, "group"),  member(tags, "expected_response"),
                            member(tags, "status")};
}

static bool read_record(void *context, const struct json *record, size_t line)
{
    struct k6_reader *k6 = context;
    const char *name = tool_text(record, "metric");
    const struct json *data = json_member(record, "data"), *value = json_member(data, "value");
    if (!name || !json_is_object(data))
        return reading_fail(k6->reading, line,
                            "this is neither a metric nor a point; use the file as k6 run --out "
                            "json=FILE writes it");
    struct k6_point point = {*declare(k6, span_of(name), data), .line = line};
    if (!span_is(member(record, "type"), "Point"))
        return true;
    point.time = see_time(k6, member(data, "time"));
    point.value = json_to_number(value);
    k6->dropped += counts_drops(&point.metric) ? point.value : 0;
    if (!is_kept(&point.metric))
        return true;
    point.tags = put_json_tags(k6, json_member(data, "tags"));
    tool_put(point.metric.field, value);
    return end_point(k6, &point);
}

/* The text from the first `start` in the line to the next quote; empty if there is none. */
static struct span quoted_after(struct span line, const char *start)
{
    const char *at = tool_find(line, start), *end = line.text + line.length;
    const char *text = at ? at + strlen(start) : end,
               *quote = memchr(text, '"', (size_t)(end - text));
    return span_between(text, quote ? quote : text);
}

/* Most lines are points of metrics that nothing reads, and parsing is most of the work. */
static bool can_pass_over(void *context, struct span line)
{
    struct k6_reader *k6 = context;
    static const char start[] = "{\"metric\":\"";
    if (!span_starts(line, start) || line.text[line.length - 1] != '}')
        return false;
    struct span name = quoted_after(line, start);
    uint32_t code = dictionary_find(&k6->names, name.text, name.length);
    if (code == NO_CODE || is_kept(&k6->metrics[code]) || counts_drops(&k6->metrics[code]))
        return false;
    if (k6->needs_times)
        see_time(k6, quoted_after(line, "\"time\":\""));
    return true;
}

/* A script's own tags share one cell, as KEY=VALUE&KEY=VALUE. */
static void put_extra_tags(struct k6_reader *k6, struct span tags)
{
    const char *end = tags.text + tags.length;
    for (const char *start = tags.text, *next; start < end; start = next + (next < end)) {
        next = memchr(start, '&', (size_t)(end - start));
        next = next ? next : end;
        const char *equals = memchr(start, '=', (size_t)(next - start));
        if (equals)
            field_put_untyped(declare_tag(k6, span_between(start, equals)),
                              span_between(equals + 1, next));
    }
}

static struct k6_tags put_csv_tags(struct k6_reader *k6, struct csv_table *table)
{
    for (size_t i = 0; !table->fields && i < table->names.count; i++)
        declare_tag(k6, span_of(table->names.entries[i].text));
    csv_table_put(table);
    put_extra_tags(k6, csv_table_cell(table, "extra_tags"));
    return (struct k6_tags){
        csv_table_cell(table, "method"), csv_table_cell(table, "name"),
        csv_table_cell(table, "url"),    csv_table_cell(table, "check"),
        csv_table_cell(table, "group"),  csv_table_cell(table, "expected_response"),
        csv_table_cell(table, "status")};
}

static bool read_csv_row(void *context, struct csv_table *table)
{
    struct k6_reader *k6 = context;
    struct k6_metric *metric = declare(k6, csv_table_cell(table, "metric_name"), NULL);
    struct k6_point point = {*metric, .time = see_time(k6, csv_table_cell(table, "timestamp")),
                             .line = table->csv.line};
    if (!is_kept(metric) && !counts_drops(metric))
        return true;
    struct span value = csv_table_cell(table, "metric_value");
    struct meaning meaning = cell_interpret(value, MARK_POINT);
    point.value = meaning.type == CELL_NUMBER ? meaning.number : NAN;
    metric->only_ones &= point.value == 1;
    k6->dropped += counts_drops(metric) ? point.value : 0;
    if (!is_kept(metric))
        return true;
    point.tags = put_csv_tags(k6, table);
    field_put_untyped(metric->field, value);
    return end_point(k6, &point);
}

static bool has_name(const struct dictionary *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (name_same(names->entries[i].text, name))
            return true;
    return false;
}

static bool put_counters(struct k6_reader *k6)
{
    const struct request *request = k6->reading->request;
    for (size_t i = 0; i < request->column_count; i++) {
        const char *name = request->columns[i].name;
        if (request->columns[i].keep & KEEP_NUMBERS && !has_name(&k6->names, name) &&
            !has_name(&k6->tags, name))
            k6_counters_add_absent(&k6->counters, name);
    }
    return k6_counters_put_rows(&k6->counters);
}

static void report_custom_metrics(const struct k6_reader *k6)
{
    struct reading *reading = k6->reading;
    struct names unread = {0};
    for (size_t i = 0; i < k6->names.count; i++) {
        const struct k6_metric *metric = &k6->metrics[i];
        if (metric->meaning.is_custom && reading->request->discover)
            names_add(&unread, metric->field->name);
        else if (metric->only_ones && metric->field->keep & KEEP_NUMBERS)
            table_omit(builder_table(reading->builder), metric->field->name,
                       "each point of '%s' in %s is 1, and k6's CSV does not say if it is a "
                       "counter, whose total is then not compared; run k6 with --out json=FILE",
                       metric->field->name, reading->path);
    }
    if (unread.count)
        builder_note(reading->builder, "the script's own metrics are gated only by --metric: %s",
                     cell_excerpt(span_of(names_join(&unread, ", ", reading->arena))).text);
    names_release(&unread);
}

static void report(const struct k6_reader *k6)
{
    const struct reading *reading = k6->reading;
    requests_report(reading, k6->requests);
    report_custom_metrics(k6);
    if (k6->dropped > 0 && !(tool_requested(reading->request, K6_DROPPED) & KEEP_NUMBERS))
        table_omit(builder_table(reading->builder), NULL,
                   "k6 dropped %.0f iteration%s in %s, so the load was less than planned; give "
                   "it more VUs or time, or gate the metric " K6_DROPPED,
                   k6->dropped, k6->dropped == 1 ? "" : "s", reading->path);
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

/* No counter is gated unless it is named, and any of a script's metrics may be one. */
static bool may_read_counters(const struct request *request)
{
    for (size_t i = 0; i < request->column_count; i++) {
        struct k6_meaning meaning =
            k6_meaning_of(request->columns[i].name, span_of(""), span_of(""));
        if (meaning.is_custom || k6_is_counter(meaning.form.unit))
            return true;
    }
    return false;
}

static bool read_k6(struct reading *reading)
{
    struct k6_reader k6 = {.reading = reading,
                           .counters.reading = reading,
                           .needs_times = may_read_counters(reading->request)};
    builder_identity(reading->builder, ENDPOINT_COLUMN);
    builder_sparse(reading->builder);
    bool sound = span_starts(reading->first_line, "{")
                     ? tool_each_record(reading, can_pass_over, read_record, &k6)
                     : csv_table_each(reading, csv_columns, read_csv_row, &k6);
    sound = sound && put_counters(&k6);
    if (sound && !builder_file_rows(reading->builder))
        sound = refuse_no_points(&k6);
    report(&k6);
    k6_counters_release(&k6.counters);
    dictionary_release(&k6.names);
    dictionary_release(&k6.tags);
    free(k6.metrics);
    buffer_release(&k6.endpoint);
    return sound;
}

static bool has_ones(const struct table *table, const struct column *column)
{
    for (size_t row = 0; column && column->numbers && row < table->row_count; row++)
        if (column->numbers[row] == 1)
            return true;
    return false;
}

/* A baseline may have been recorded when fewer metrics were gated by default. Those are then new,
 * which must not hide failed calls. */
static void meet_recording(struct table *baseline, struct table *candidate)
{
    for (size_t i = 0; i < baseline->column_count; i++) {
        struct column *before = baseline->columns[i];
        const struct column *after = table_find(candidate, before->name);
        if (!before->numbers && after && after->role == ROLE_METRIC)
            before->types = 1U << CELL_ABSENT;
    }
    if (!table_find(baseline, K6_GRPC_FAILED) &&
        has_ones(candidate, table_find(candidate, K6_GRPC_FAILED)))
        table_omit(candidate, K6_GRPC_FAILED,
                   "gRPC calls failed, and the baseline has no failure rate to compare with; "
                   "record it again");
}

static bool reconcile(const struct sides *sides)
{
    if (sides->tables[0]->recording && sides->request->discover)
        meet_recording(sides->tables[0], sides->tables[1]);
    k6_counters_settle(sides);
    return variants_settle(sides);
}

static const char ADVICE[] = "run k6 with --out json=FILE or --out csv=FILE";
static const struct refusal refusals[] = {
    {JSON_KEYS, {"metrics", "root_group"}, "k6's summary", ADVICE},
    {JSON_KEYS, {"metadata.k6Version", "results.metrics"}, "k6's summary", ADVICE},
    {ANY_LINE, {" ", "iteration_duration..", " avg="}, "k6's summary", ADVICE},
    {0}};

const struct format k6_format = {.name = "k6",
                                 .sitting = SITTING_OF_SERVER,
                                 .detect = detect,
                                 .read = read_k6,
                                 .refusals = refusals,
                                 .reconcile = reconcile,
                                 .join_hint =
                                     "if they are one endpoint, give its requests one `name` tag"};
