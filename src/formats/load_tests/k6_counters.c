#include "formats/load_tests/k6_counters.h"

#include "base/text/number.h"
#include "formats/load_tests/k6_metrics.h"

/* A few points far apart stand for many seconds, so their total has a limit. */
enum { MOST_ROWS = 20000000 };

/* Starts the name of a column of zeros for a metric that may be a counter. */
static const char ZEROS[] = "zeros of ";

struct k6_series {
    struct field *metric;
    const char *endpoint;
    const char **tags; /* by index in the counters' tags; NULL where the points lack it or differ */
    size_t tag_count;
    struct k6_increment *increments;
    size_t increment_count;
};

static long read_digits(const char *text, size_t count)
{
    long number = 0;
    for (size_t i = 0; i < count; i++)
        number = 10 * number + (text[i] - '0');
    return number;
}

/* Counted from March, a year ends with its leap day, and each five months have 153 days. */
static long days_since_1970(long year, long month, long day)
{
    enum { DAYS_BEFORE_1970 = 719469 };
    year -= month <= 2;
    month = (month + 9) % 12;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day -
           DAYS_BEFORE_1970;
}

/* RFC 3339, as in 2024-05-24T19:12:26.13+02:00. */
static double read_date(struct span text)
{
    const char *at = text.text;
    long days = days_since_1970(read_digits(at, 4), read_digits(at + 5, 2), read_digits(at + 8, 2));
    double minutes = (double)(read_digits(at + 11, 2) * 60 + read_digits(at + 14, 2)), seconds = 0;
    struct span zone = span_after(text, strlen("2024-05-24T19:12:"));
    zone = span_after(zone, number_scan(zone.text, zone.length, &seconds));
    if (zone.length == strlen("+02:00"))
        minutes -= (*zone.text == '-' ? -1 : 1) *
                   (double)(read_digits(zone.text + 1, 2) * 60 + read_digits(zone.text + 4, 2));
    return ((double)days * 24 * 60 + minutes) * 60 + seconds;
}

/* The CSV may count seconds, or thousandths down to nanoseconds, which their size tells apart. */
static double read_time(struct span text)
{
    static const double YEAR_5000 = 1e11;
    double time;
    if (text.length >= strlen("2024-05-24T19:12:26Z") && text.text[strlen("2024-05-24")] == 'T')
        return read_date(text);
    if (!text.length || number_scan(text.text, text.length, &time) != text.length || isinf(time))
        return NAN;
    while (time > YEAR_5000)
        time /= 1000;
    return time;
}

double k6_counters_see_time(struct k6_counters *counters, struct span text)
{
    double time = read_time(text);
    if (!(time > 0))
        return NAN;
    counters->start = counters->start != 0 ? fmin(counters->start, time) : time;
    counters->end = fmax(counters->end, time);
    counters->has_fractions |= time != floor(time);
    return time;
}

void k6_counters_see_tag(struct k6_counters *counters, struct field *field)
{
    const struct reading *reading = counters->reading;
    if (field->wanted)
        *ARRAY_APPEND(counters->tags, counters->tag_count) =
            (struct k6_tag){field, tool_requested(reading->request, field->name) & KEEP_LABELS ||
                                       tool_splits_by(reading->builder, "", span_of(field->name))};
}

/* The series that the current row belongs to, which is added if it is new. */
static struct k6_series *find_series(struct k6_counters *counters, struct field *metric,
                                     const char *endpoint)
{
    struct buffer *key = &counters->key;
    struct arena *arena = counters->reading->arena;
    buffer_truncate(key, 0);
    buffer_printf(key, "%s\n%s", metric->name, endpoint);
    for (size_t i = 0; i < counters->tag_count; i++) {
        struct span text = field_text(counters->tags[i].field);
        if (counters->tags[i].divides && text.length)
            buffer_printf(key, "\n%zu=%.*s", i, (int)text.length, text.text);
    }
    size_t count = counters->keys.count;
    uint32_t code = dictionary_add(&counters->keys, key->bytes, key->length);
    if (code == count)
        *ARRAY_APPEND(counters->series, count) =
            (struct k6_series){metric, .endpoint = arena_string(arena, endpoint)};
    return &counters->series[code];
}

/* Until a point is kept, the series has the current row's tags. A tag that chooses rows then stays,
 * so that the series is chosen as that point was; any other stays while the points agree on it. */
static void merge_tags(const struct k6_counters *counters, struct k6_series *series)
{
    struct arena *arena = counters->reading->arena;
    bool first = !series->increment_count;
    if (first && series->tag_count < counters->tag_count) {
        series->tag_count = counters->tag_count;
        series->tags = arena_array(arena, series->tag_count, sizeof *series->tags);
    }
    for (size_t i = 0; i < series->tag_count; i++) {
        struct field *field = counters->tags[i].field;
        struct span text = field_text(field);
        bool agrees = series->tags[i] && span_is(text, series->tags[i]);
        if (!agrees && (first || !field->selects))
            series->tags[i] =
                first && text.length ? arena_text(arena, text.text, text.length) : NULL;
    }
}

bool k6_counters_add(struct k6_counters *counters, struct field *metric, const char *endpoint,
                     struct k6_increment increment, size_t line)
{
    struct reading *reading = counters->reading;
    if (!isfinite(increment.time + increment.amount))
        return reading_fail(reading, line,
                            "this point lacks its time or its value; use the file as k6 writes it");
    struct k6_series *series = find_series(counters, metric, endpoint);
    size_t kept = builder_rows_kept(reading->builder);
    merge_tags(counters, series);
    if (!builder_row(reading->builder, line))
        return false;
    if (builder_rows_kept(reading->builder) > kept)
        *ARRAY_APPEND(series->increments, series->increment_count) = increment;
    return true;
}

void k6_counters_add_absent(struct k6_counters *counters, const char *name)
{
    struct reading *reading = counters->reading;
    struct k6_meaning meaning = k6_meaning_of(name, span_of(""), span_of(""));
    if (counters->start == 0 || !(meaning.is_custom || k6_is_counter(meaning.form.unit)))
        return;
    if (meaning.is_custom)
        meaning.form.name = arena_printf(reading->arena, "%s%s", ZEROS, name);
    struct field *metric = builder_metric(reading->builder, &meaning.form);
    builder_want(reading->builder, metric, KEEP_NUMBERS);
    find_series(counters, metric, K6_NO_ENDPOINT);
}

static bool put_rate(const struct k6_counters *counters, const struct k6_series *series,
                     double rate)
{
    struct table_builder *builder = counters->reading->builder;
    if (!series->increment_count)
        builder_meet_filters(builder);
    for (size_t i = 0; i < series->tag_count && series->increment_count; i++)
        if (series->tags[i])
            field_put_untyped(counters->tags[i].field, span_of(series->tags[i]));
    builder_put_string(builder, ENDPOINT_COLUMN,
                       series->increment_count ? series->endpoint : K6_NO_ENDPOINT);
    field_put_number(series->metric, rate);
    return builder_row(builder, 0);
}

/* The run is cut into equal steps of about a second, so the mean is the total over the duration. */
static bool put_series(const struct k6_counters *counters, const struct k6_series *series,
                       double duration, size_t steps)
{
    double *sums = memory_zeroed(steps, sizeof *sums), width = duration / (double)steps;
    for (size_t i = 0; i < series->increment_count; i++) {
        size_t step = (size_t)((series->increments[i].time - counters->start) / width);
        sums[step < steps ? step : steps - 1] += series->increments[i].amount;
    }
    bool sound = true;
    for (size_t step = 0; sound && step < steps; step++)
        sound = put_rate(counters, series, sums[step] / width);
    free(sums);
    return sound;
}

/* A counter with no point that --where keeps is one series of zeros. */
static bool put_every_series(struct k6_counters *counters, double duration, size_t steps)
{
    struct dictionary done = {0};
    bool sound = true;
    for (int zeros = 0; zeros < 2; zeros++) {
        for (size_t i = 0; sound && i < counters->keys.count; i++) {
            const struct k6_series *series = &counters->series[i];
            size_t known = done.count;
            if ((series->increment_count == 0) != zeros)
                continue;
            dictionary_add(&done, series->metric->name, strlen(series->metric->name));
            if (!zeros || done.count > known)
                sound = put_series(counters, series, duration, steps);
        }
    }
    dictionary_release(&done);
    return sound;
}

bool k6_counters_put_rows(struct k6_counters *counters)
{
    /* A time in whole seconds stands for all of that second. */
    double duration = counters->end - counters->start;
    duration += !counters->has_fractions || duration == 0;
    double steps = fmax(1, round(duration));
    if (steps * (double)counters->keys.count > MOST_ROWS)
        return reading_fail(counters->reading, 0,
                            "its counters come to over %d values, one for each endpoint and "
                            "second, which is the limit; give URLs that hold an id one `name` tag, "
                            "and each run a file of its own",
                            MOST_ROWS);
    return put_every_series(counters, duration, (size_t)steps);
}

void k6_counters_release(struct k6_counters *counters)
{
    for (size_t i = 0; i < counters->keys.count; i++)
        free(counters->series[i].increments);
    free(counters->series);
    free(counters->tags);
    dictionary_release(&counters->keys);
    buffer_release(&counters->key);
}

static const struct column *find_counter(const struct sides *sides, const char *name)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct column *column = table_find(sides->tables[side], name);
        if (column && k6_is_counter(column->unit))
            return column;
    }
    return NULL;
}

/* The zeros become the counter's column, or join it if another file of the side has points. Gives
 * whether `zeros` is still a column. */
static bool use_zeros(struct table *table, struct column *zeros, const struct column *counter)
{
    struct column *own = table_find(table, counter->name);
    if (!own) {
        zeros->name = arena_string(&table->arena, counter->name);
        zeros->unit = arena_string(&table->arena, counter->unit);
        return true;
    }
    for (size_t row = 0; own->numbers && row < table->row_count; row++)
        if (zeros->numbers[row] == 0)
            own->numbers[row] = 0;
    return false;
}

static void settle_zeros(const struct sides *sides, struct table *table)
{
    for (size_t i = table->column_count; i-- > 0;) {
        struct column *column = table->columns[i];
        if (!span_starts(span_of(column->name), ZEROS) || !column->numbers || column->labels)
            continue;
        const struct column *counter = find_counter(sides, column->name + strlen(ZEROS));
        if (!counter || !use_zeros(table, column, counter)) {
            free(column->numbers);
            memmove(&table->columns[i], &table->columns[i + 1],
                    (--table->column_count - i) * sizeof(struct column *));
        }
        table_index_columns(table);
    }
}

void k6_counters_settle(const struct sides *sides)
{
    struct table *baseline = sides->tables[0], *candidate = sides->tables[1];
    settle_zeros(sides, baseline);
    settle_zeros(sides, candidate);
    for (size_t i = 0; i < baseline->column_count; i++) {
        const struct column *before = baseline->columns[i];
        const struct column *after = table_find(candidate, before->name);
        if (before->numbers && after && k6_is_counter(before->unit) != k6_is_counter(after->unit))
            table_omit(candidate, before->name,
                       "'%s' is a rate a second on one side only, so the sides do not compare; "
                       "write both with --out json, and record any baseline again",
                       before->name);
    }
}
