/* JMeter's results as CSV, one sample a row. A transaction's row sums those of its parts, so labels
 * are never pooled. */
#include "formats/common/csv_table.h"

static const char *const needed_columns[] = {"elapsed", "label", NULL};
static const char *const telling_columns[] = {"timeStamp", "elapsed", "label", NULL};

/* What JMeter saves by default. Every version starts with the first eight. */
static const char *const default_columns[] = {
    "timeStamp",  "elapsed", "label",          "responseCode", "responseMessage", "threadName",
    "dataType",   "success", "failureMessage", "bytes",        "sentBytes",       "grpThreads",
    "allThreads", "URL",     "Latency",        "IdleTime",     "Connect"};
enum { ELAPSED = 1, DATA_TYPE = 6, SUCCESS = 7, COMMON_COLUMNS = 8 };

/* `Latency` is the time to the first byte. */
static const struct metric_form times[] = {
    {.name = "elapsed", .unit = "ms", .better = BETTER_LOWER},
    {.name = "Latency", .unit = "ms", .better = BETTER_LOWER, .on_request = true},
    {.name = "Connect", .unit = "ms", .better = BETTER_LOWER, .on_request = true},
};

struct jmeter_reader {
    struct csv_table table;
    struct field *times[COUNT_OF(times)], *failed; /* NULL where the file lacks the column */
    size_t failures;
};

static bool starts_with_sample(struct csv_table *table)
{
    static const char *const data_types[] = {"text", "bin"};
    if (!csv_table_peek(table) || table->csv.count < COMMON_COLUMNS)
        return false;
    const struct span *cells = table->csv.cells;
    return cell_interpret(cells[ELAPSED], MARK_POINT).type == CELL_NUMBER &&
           (!cells[DATA_TYPE].length ||
            span_among(cells[DATA_TYPE], data_types, COUNT_OF(data_types))) &&
           (span_is(cells[SUCCESS], "true") || span_is(cells[SUCCESS], "false"));
}

static bool detect(const struct reading *reading)
{
    struct csv_table table = csv_table_start(reading);
    bool found = starts_with_sample(&table);
    csv_table_finish(&table);
    return found || csv_table_has_header(reading, telling_columns);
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
    if (csv_table_has_column(table, "success"))
        jmeter->failed = tool_declare(builder, "failed", NULL, BETTER_LOWER);
    else
        builder_note(builder,
                     "%s does not say which requests failed; set "
                     "jmeter.save.saveservice.successful=true",
                     table->reading->path);
    return true;
}

static bool read_sample(struct jmeter_reader *jmeter)
{
    struct csv_table *table = &jmeter->table;
    struct meaning success = cell_interpret(csv_table_cell(table, "success"), MARK_POINT);
    if (jmeter->failed && success.type != CELL_BOOLEAN)
        return reading_fail(table->reading, table->csv.line,
                            "'success' is neither true nor false; correct or remove the row");
    bool failed = jmeter->failed && success.number == 0;
    csv_table_put(table);
    field_put_untyped(jmeter->times[0], csv_table_cell(table, "elapsed"));
    for (size_t i = 0; failed && i < COUNT_OF(times); i++)
        if (jmeter->times[i])
            field_put_number(jmeter->times[i], table_not_applicable());
    if (jmeter->failed)
        field_put_boolean(jmeter->failed, failed);
    jmeter->failures += failed;
    return builder_row(table->reading->builder, table->csv.line);
}

static bool read_jmeter(struct reading *reading)
{
    struct jmeter_reader jmeter = {.table = csv_table_start(reading)};
    builder_identity(reading->builder, "label");
    if (read_header(&jmeter))
        while (csv_table_next(&jmeter.table) && read_sample(&jmeter))
            continue;
    tool_note_failures(reading, jmeter.failures, builder_file_rows(reading->builder));
    return csv_table_finish(&jmeter.table);
}

static const char ADVICE[] = "run JMeter with -l FILE -Jjmeter.save.saveservice.output_format=csv";
static const struct refusal refusals[] = {
    {ANY_LINE, {"<testResults"}, "JMeter's XML", ADVICE},
    {FIRST_LINE, {"Label,# Samples,Average,"}, "JMeter's summary", ADVICE},
    {JSON_KEYS, {"Total.sampleCount", "Total.meanResTime"}, "JMeter's summary", ADVICE},
    {0}};

const struct format jmeter_format = {.name = "jmeter",
                                     .sitting = SITTING_OF_TOOL,
                                     .detect = detect,
                                     .read = read_jmeter,
                                     .refusals = refusals};
