/* JMH's -rf json. Values are nested by fork, then by iteration; warm-ups are not in the file. */
#include "base/text/unit.h"
#include "formats/common/benchmark.h"
#include "formats/common/variants.h"

enum {
    /* An iteration in sample mode may count millions of calls. This many values keep its mean,
     * and its quantiles to a tenth of a percentile. */
    MOST_VALUES_AN_ITERATION = 1000,
    /* A few bytes of histogram can stand for that many rows, so their total has a limit. */
    MOST_ROWS = 20000000,
};

/* What may differ between entries of one name: a secondary metric's mode, and in a file that joins
 * several runs, the JVM. */
static const char *const variant_columns[] = {"mode", "jdkVersion", "jvmArgs"};

struct jmh_series {
    struct reading *reading;
    const struct json *entry;
    const char *name;
    struct field *field;
    double factor; /* to the field's unit */
    size_t fork, iteration;
};

static bool detect(const struct reading *reading)
{
    return reading->is_array && json_at(reading->first, "benchmark") &&
           json_at(reading->first, "primaryMetric.scoreUnit");
}

static bool add_value(const struct jmh_series *series, double value)
{
    static const char *const columns[] = {"threads", "params"};
    struct table_builder *builder = series->reading->builder;
    if (builder_file_rows(builder) == MOST_ROWS)
        return reading_fail(series->reading, 0,
                            "the limit is %d values a file; write fewer benchmarks to each",
                            MOST_ROWS);
    builder_put_string(builder, BENCHMARK_COLUMN, series->name);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        json_flatten(builder, columns[i], json_member(series->entry, columns[i]));
    for (size_t i = 0; i < COUNT_OF(variant_columns); i++)
        field_put_json(builder_field(builder, span_of(variant_columns[i])),
                       json_member(series->entry, variant_columns[i]));
    builder_put_number(builder, "fork", (double)series->fork + 1);
    builder_put_number(builder, "iteration", (double)series->iteration + 1);
    field_put_number(series->field, value * series->factor);
    return builder_row(builder, 0);
}

static double bin_member(const struct json *histogram, size_t bin, size_t member)
{
    return json_to_number(json_item(json_item(histogram, bin), member));
}

/* NaN unless each bin is [value, count]. */
static double count_calls(const struct json *histogram)
{
    double total = 0;
    for (size_t i = 0; i < json_item_count(histogram); i++) {
        double count = bin_member(histogram, i, 1);
        total += isfinite(bin_member(histogram, i, 0)) && count >= 1 ? count : NAN;
    }
    return total;
}

/* Cuts the calls, which JMH lists in rising order, into equal shares, and adds the mean of each. */
static bool add_histogram(const struct jmh_series *series, const struct json *histogram)
{
    double total = count_calls(histogram);
    if (!isfinite(total) || total < 1)
        return add_value(series, NAN);
    size_t parts = (size_t)fmin(total, MOST_VALUES_AN_ITERATION), bin = 0;
    double share = total / (double)parts, left = bin_member(histogram, 0, 1);
    if (share > 1)
        builder_note(series->reading->builder,
                     "each sampled iteration is reduced to %d values with the same mean",
                     MOST_VALUES_AN_ITERATION);
    for (size_t part = 0; part < parts; part++) {
        double sum = 0, needed = share;
        while (needed > left && bin + 1 < json_item_count(histogram)) {
            sum += left * bin_member(histogram, bin, 0);
            needed -= left;
            left = bin_member(histogram, ++bin, 1);
        }
        left -= needed;
        if (!add_value(series, (sum + needed * bin_member(histogram, bin, 0)) / share))
            return false;
    }
    return true;
}

static bool add_forks(struct jmh_series series, const struct json *forks)
{
    for (series.fork = 0; series.fork < json_item_count(forks); series.fork++) {
        const struct json *fork = json_item(forks, series.fork);
        for (series.iteration = 0; series.iteration < json_item_count(fork); series.iteration++) {
            const struct json *score = json_item(fork, series.iteration);
            if (!(json_is_array(score) ? add_histogram(&series, score)
                                       : add_value(&series, json_to_number(score))))
                return false;
        }
    }
    return true;
}

/* The unit is TIME/op or ops/TIME. */
static bool declare_primary(struct jmh_series *series, const char *label)
{
    static const char rate[] = "ops/";
    struct table_builder *builder = series->reading->builder;
    bool is_rate = span_starts(span_of(label), rate);
    const char *time = is_rate ? label + strlen(rate) : label;
    const struct unit *unit = unit_find(time, strcspn(time, "/"));
    if (!unit ||
        !unit_factor(is_rate ? "s" : unit->name, is_rate ? unit->name : "ns", &series->factor))
        return reading_fail(series->reading, 0,
                            "'%s' is scored in '%s', which is no known unit; run JMH with -tu ms",
                            cell_excerpt(span_of(series->name)).text,
                            cell_excerpt(span_of(label)).text);
    series->field = is_rate ? tool_declare(builder, "throughput", "ops/s", BETTER_HIGHER)
                            : tool_declare(builder, "time", "ns", BETTER_LOWER);
    return true;
}

/* JMH keeps what it had measured when a fork ended early. */
static void check_complete(const struct jmh_series *series, const struct json *forks)
{
    double planned = fmax(1, json_to_number(json_at(series->entry, "forks"))) *
                     json_to_number(json_at(series->entry, "measurementIterations"));
    size_t iterations = 0;
    for (size_t i = 0; i < json_item_count(forks); i++)
        iterations += json_item_count(json_item(forks, i));
    if ((double)iterations < planned)
        table_omit(builder_table(series->reading->builder), NULL,
                   "in %s, '%s' has %zu of its %g iterations, so a fork ended early; run JMH "
                   "with -foe true to see why",
                   series->reading->path, cell_excerpt(span_of(series->name)).text, iterations,
                   planned);
}

static bool read_primary(struct jmh_series series)
{
    const struct json *metric = json_at(series.entry, "primaryMetric");
    const struct json *histograms = json_at(metric, "rawDataHistogram");
    const struct json *forks = histograms ? histograms : json_at(metric, "rawData");
    if (!json_at(forks, "0.0"))
        return reading_fail(series.reading, 0,
                            "'%s' has a score but no raw data; run JMH with -rf json and "
                            "-Djmh.json.rawData=true",
                            cell_excerpt(span_of(series.name)).text);
    check_complete(&series, forks);
    if (json_item_count(forks) == 1)
        builder_note(
            series.reading->builder,
            "one fork counts as one value, since forks differ more than iterations do; run "
            "JMH with -f 5 or more, or accept false alarms with --cluster-by ''");
    return declare_primary(&series, tool_span(metric, "scoreUnit").text) &&
           add_forks(series, forks);
}

/* Times and sizes are better lower, and rates have no direction. Nor has a time in average mode,
 * where JMH gives an auxiliary counter as the time for each event, which falls as errors rise. */
static enum better direction_of(const struct json *entry, const struct unit *unit,
                                struct span label)
{
    bool inverted = unit && unit->dimension == DIMENSION_TIME && tool_find(label, "/op") &&
                    span_is(tool_span(entry, "mode"), "avgt");
    return unit && !inverted ? BETTER_LOWER : BETTER_SAME;
}

/* Older versions start a profiler's metrics with a middle dot. */
static bool read_secondary(struct jmh_series series, const char *key, const struct json *metric)
{
    static const char dot[] = "\xc2\xb7";
    struct metric_form form = {.name = span_starts(span_of(key), dot) ? key + strlen(dot) : key,
                               .on_request = true};
    if (span_is(span_of(form.name), "time") || span_is(span_of(form.name), "throughput"))
        return true;
    benchmark_read_unit(&form, tool_span(metric, "scoreUnit").text);
    const char *values_unit = form.unit;
    const struct unit *unit = form.unit ? unit_find(form.unit, strlen(form.unit)) : NULL;
    form.better = direction_of(series.entry, unit, tool_span(metric, "scoreUnit"));
    if (unit)
        form.unit = unit->dimension == DIMENSION_TIME ? "ns" : "B";
    series.field = tool_metric(series.reading->builder, form, values_unit);
    series.factor = 1;
    return !series.field->wanted || add_forks(series, json_at(metric, "rawData"));
}

/* Throughput and average time are different metrics, so they can share a name. */
static void add_name(struct buffer *name, const struct table_builder *builder,
                     const struct json *entry)
{
    const char *mode = tool_text(entry, "mode");
    double threads = json_to_number(json_at(entry, "threads"));
    buffer_add_string(name, tool_text(entry, "benchmark"));
    benchmark_add_parameters(name, builder, "params.", json_at(entry, "params"));
    if (threads > 1 && !tool_splits_by(builder, "", span_of("threads")))
        buffer_printf(name, "/threads=%g", threads);
    if (mode && strcmp(mode, "thrpt") != 0 && strcmp(mode, "avgt") != 0)
        buffer_printf(name, "/mode=%s", mode);
}

static bool read_entry(struct reading *reading, const struct json *entry)
{
    if (!tool_text(entry, "benchmark"))
        return reading_fail(reading, 0,
                            "an entry has no 'benchmark'; use the file as JMH -rf json writes it");
    struct buffer name = {0};
    add_name(&name, reading->builder, entry);
    struct jmh_series series = {.reading = reading, .entry = entry, .name = buffer_string(&name)};
    bool sound = read_primary(series);
    const char *key;
    const struct json *metric;
    JSON_EACH_MEMBER(json_at(entry, "secondaryMetrics"), key, metric) {
        sound = sound && read_secondary(series, key, metric);
    }
    buffer_release(&name);
    return sound;
}

static bool read_jmh(struct reading *reading)
{
    const struct json *entries = tool_array(reading, "", "JMH");
    benchmark_start(reading->builder);
    builder_cluster_by(reading->builder, FILE_COLUMN);
    builder_cluster_by(reading->builder, "fork");
    for (size_t i = 0; i < COUNT_OF(variant_columns); i++)
        builder_slice_by(reading->builder, variant_columns[i]);
    for (size_t i = 0; i < json_item_count(entries); i++)
        if (!read_entry(reading, json_item(entries, i)))
            return false;
    return entries != NULL;
}

static bool reconcile(const struct sides *sides)
{
    benchmark_renew_directions(sides);
    return variants_settle(sides);
}

static const char ADVICE[] = "run JMH with -rf json -rff FILE";
static const struct refusal refusals[] = {
    {FIRST_LINE, {"\"Benchmark\",\"Mode\",\"Threads\""}, "JMH's summary", ADVICE},
    {ANY_LINE, {"Benchmark ", " Mode ", " Units"}, "JMH's summary", ADVICE},
    {0}};

const struct format jmh_format = {.name = "jmh",
                                  .sitting = SITTING_OF_TOOL,
                                  .detect = detect,
                                  .read = read_jmh,
                                  .refusals = refusals,
                                  .reconcile = reconcile};
