/* JMeter's results as CSV, one sample a row. A transaction's row sums those of its parts, so labels
 * are never pooled. */
#include "formats/common/csv_table.h"
#include "formats/common/variants.h"
#include "formats/load_tests/requests.h"

static const char *const needed_columns[] = {"elapsed", "label", NULL};
static const char *const telling_columns[] = {"timeStamp", "elapsed", "label", NULL};
static const char *const untimed_columns[] = {"responseCode", "elapsed", "label", NULL};
static const char FAILED[] = "failed", GROUP_COLUMN[] = "thread_group";

enum {
    /* JMeter appends to a file that exists, so a silence this long is taken for a second run, */
    LONGEST_PAUSE_MS = 5 * 60 * 1000,
    /* unless it comes so often that it is the plan's own pace. */
    FEWEST_SAMPLES_A_RUN = 10,
};

/* What JMeter saves by default. Every version starts with the first eight. */
static const char *const default_columns[] = {
    "timeStamp",  "elapsed", "label",          "responseCode", "responseMessage", "threadName",
    "dataType",   "success", "failureMessage", "bytes",        "sentBytes",       "grpThreads",
    "allThreads", "URL",     "Latency",        "IdleTime",     "Connect"};
enum { ELAPSED = 1, THREAD_NAME = 5, DATA_TYPE = 6, SUCCESS = 7, COMMON_COLUMNS = 8 };

/* `Latency` is the time to the first byte. */
static const struct metric_form times[] = {
    {.name = "elapsed", .unit = "ms", .better = BETTER_LOWER},
    {.name = "Latency", .unit = "ms", .better = BETTER_LOWER, .on_request = true},
    {.name = "Connect", .unit = "ms", .better = BETTER_LOWER, .on_request = true},
};

struct jmeter_reader {
    struct csv_table table;
    struct field *times[COUNT_OF(times)], *failed; /* NULL where the file lacks the column */
    struct request_counts requests;
    struct buffer endpoint;
    double latest; /* when the latest sample so far ended, or 0 */
    size_t pauses, pause_line;
};

static double number_in(const struct csv_table *table, const char *column)
{
    struct meaning meaning = cell_interpret(csv_table_cell(table, column), MARK_POINT);
    return meaning.type == CELL_NUMBER ? meaning.number : NAN;
}

/* A thread is named by its group and two numbers, as in "Buyers 1-12". */
static struct span group_of(struct span thread)
{
    size_t end = thread.length;
    while (end && (byte_is_digit(thread.text[end - 1]) || thread.text[end - 1] == '-'))
        end--;
    return span_trim((struct span){thread.text, end});
}

static bool starts_with_sample(struct csv_table *table)
{
    static const char *const data_types[] = {"text", "bin"};
    if (!csv_table_peek(table) || table->csv.count < COMMON_COLUMNS)
        return false;
    const struct span *cells = table->csv.cells;
    return cell_interpret(cells[ELAPSED], MARK_POINT).type == CELL_NUMBER &&
           span_count(span_after(cells[THREAD_NAME], group_of(cells[THREAD_NAME]).length), '-') &&
           (!cells[DATA_TYPE].length ||
            span_among(cells[DATA_TYPE], data_types, COUNT_OF(data_types))) &&
           (span_is(cells[SUCCESS], "true") || span_is(cells[SUCCESS], "false"));
}

static bool detect(const struct reading *reading)
{
    struct csv_table table = csv_table_start(reading);
    bool found = starts_with_sample(&table);
    csv_table_finish(&table);
    return found || csv_table_has_header(reading, telling_columns) ||
           csv_table_has_header(reading, untimed_columns);
}

static void assume_header(struct csv_table *table)
{
    size_t count = table->width = table->csv.count;
    for (size_t i = 0; i < count; i++) {
        const char *numbered = arena_printf(table->reading->arena, "column%zu", i + 1);
        bool known = i < COMMON_COLUMNS || count == COUNT_OF(default_columns);
        const char *name = known ? default_columns[i] : numbered;
        dictionary_add(&table->names, name, strlen(name));
    }
    builder_note(table->reading->builder,
                 "%s has no header, so JMeter's default columns are assumed", table->reading->path);
}

static bool read_header(struct jmeter_reader *jmeter)
{
    struct csv_table *table = &jmeter->table;
    struct table_builder *builder = table->reading->builder;
    if (starts_with_sample(table))
        assume_header(table);
    else if (!csv_table_read_header(table, needed_columns))
        return false;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (csv_table_has_column(table, times[i].name))
            jmeter->times[i] = builder_metric(builder, &times[i]);
    if (csv_table_has_column(table, "threadName"))
        builder_slice_by(builder, GROUP_COLUMN);
    if (csv_table_has_column(table, "URL"))
        builder_slice_by(builder, ENDPOINT_COLUMN);
    if (csv_table_has_column(table, "success") || csv_table_has_column(table, "responseCode"))
        jmeter->failed = tool_declare(builder, FAILED, NULL, BETTER_LOWER);
    else
        table_omit(builder_table(builder), NULL,
                   "%s does not say which requests failed, and a fast error would pass for an "
                   "improvement; set jmeter.save.saveservice.successful=true",
                   table->reading->path);
    return true;
}

/* The share of the row's samples that failed, or NaN if it cannot be read. */
static double failed_share(const struct csv_table *table, double samples)
{
    if (samples > 1 && csv_table_has_column(table, "ErrorCount"))
        return number_in(table, "ErrorCount") / samples;
    if (!csv_table_has_column(table, "success")) {
        struct span code = csv_table_cell(table, "responseCode");
        return !span_starts(code, "2") && !span_starts(code, "3");
    }
    struct meaning success = cell_interpret(csv_table_cell(table, "success"), MARK_POINT);
    return success.type == CELL_BOOLEAN ? 1 - success.number : NAN;
}

/* In the statistical mode a row holds the sums of several samples' times. */
static void put_times(struct jmeter_reader *jmeter, double samples, bool failed)
{
    const struct csv_table *table = &jmeter->table;
    field_put_untyped(jmeter->times[0], csv_table_cell(table, "elapsed"));
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (jmeter->times[i] && failed)
            field_put_number(jmeter->times[i], requests_failed_time(table->reading, FAILED));
        else if (jmeter->times[i] && samples > 1)
            field_put_number(jmeter->times[i], number_in(table, times[i].name) / samples);
    }
}

static void put_variant(struct jmeter_reader *jmeter)
{
    const struct csv_table *table = &jmeter->table;
    struct table_builder *builder = table->reading->builder;
    struct span group = group_of(csv_table_cell(table, "threadName"));
    struct span url = csv_table_cell(table, "URL");
    if (group.length)
        field_put(builder_field(builder, span_of(GROUP_COLUMN)), cell_of_text(group));
    buffer_truncate(&jmeter->endpoint, 0);
    requests_add_url(&jmeter->endpoint, url);
    if (url.length)
        builder_put_string(builder, ENDPOINT_COLUMN, buffer_string(&jmeter->endpoint));
}

static void watch_for_pause(struct jmeter_reader *jmeter)
{
    double start = number_in(&jmeter->table, "timeStamp");
    double elapsed = number_in(&jmeter->table, "elapsed");
    if (jmeter->latest != 0 && start - elapsed - jmeter->latest > LONGEST_PAUSE_MS) {
        jmeter->pauses++;
        jmeter->pause_line = jmeter->table.csv.line;
    }
    jmeter->latest = fmax(jmeter->latest, start + elapsed);
}

static bool read_sample(struct jmeter_reader *jmeter)
{
    struct csv_table *table = &jmeter->table;
    double samples = number_in(table, "SampleCount");
    double failed = jmeter->failed ? failed_share(table, samples) : 0;
    if (isnan(failed))
        return reading_fail(table->reading, table->csv.line,
                            "'success' is neither true nor false; correct or remove the row");
    csv_table_put(table);
    put_times(jmeter, samples, failed > 0);
    put_variant(jmeter);
    watch_for_pause(jmeter);
    if (jmeter->failed && samples > 1)
        field_put_number(jmeter->failed, failed);
    else if (jmeter->failed)
        field_put_boolean(jmeter->failed, failed > 0);
    jmeter->requests.total++;
    jmeter->requests.failed += failed > 0;
    return builder_row(table->reading->builder, table->csv.line);
}

static bool read_jmeter(struct reading *reading)
{
    struct jmeter_reader jmeter = {.table = csv_table_start(reading)};
    builder_identity(reading->builder, "label");
    if (read_header(&jmeter))
        while (csv_table_next(&jmeter.table) && read_sample(&jmeter))
            continue;
    requests_report(reading, jmeter.requests);
    if (jmeter.pauses && (jmeter.pauses + 1) * FEWEST_SAMPLES_A_RUN <= jmeter.requests.total)
        table_omit(builder_table(reading->builder), NULL,
                   "%s seems to hold several runs, which are pooled, as line %zu follows over "
                   "five minutes of silence; JMeter appends to a file unless it is run with -f",
                   reading->path, jmeter.pause_line);
    buffer_release(&jmeter.endpoint);
    return csv_table_finish(&jmeter.table);
}

static const char ADVICE[] = "run JMeter with -l FILE -Jjmeter.save.saveservice.output_format=csv";
static const struct refusal refusals[] = {
    {ANY_LINE, {"<testResults"}, "JMeter's XML", ADVICE},
    {FIRST_LINE, {"Label,# Samples,Average,"}, "JMeter's summary", ADVICE},
    {JSON_KEYS, {"Total.sampleCount", "Total.meanResTime"}, "JMeter's summary", ADVICE},
    {ANY_LINE, {"summary = ", " Avg: ", " Err: "}, "JMeter's summary", ADVICE},
    {0}};

const struct format jmeter_format = {.name = "jmeter",
                                     .sitting = SITTING_OF_SERVER,
                                     .detect = detect,
                                     .read = read_jmeter,
                                     .refusals = refusals,
                                     .reconcile = variants_settle};
