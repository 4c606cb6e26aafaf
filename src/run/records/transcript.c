/* The output is read twice: once for its columns and what the format knows of them, and once with
 * an observer that asks for all those columns and writes each row. */
#include "run/records/transcript.h"

#include "base/json/writer.h"
#include "base/text/number.h"
#include "formats/common/tool.h"
#include "formats/run/form.h"
#include "formats/run/run_keys.h"
#include "stats/fast/radix_sort.h"

/* A benchmark tool may time 100,000 rounds of one benchmark, which count as one cluster. This many
 * values keep their mean exactly, and their percentiles to a fifth of a point. */
enum { MOST_OF_A_SERIES = 500 };

/* Rows that follow each other, and differ in nothing but the value of their one metric. */
struct series {
    struct buffer rest; /* their other members, as an object */
    size_t metric;      /* its index in the request */
    double *values;
    size_t count;
};

struct transcriber {
    struct request request;
    const char **names; /* by index in the request, as they are written; NULL if it is not */
    bool *is_metric;
    bool may_thin, thinned;
    struct series series;
    struct buffer row, out;
    struct arena arena;
};

static void put_measurement(struct json_writer *writer, const char *name, const struct cell *cell)
{
    if (cell->type == CELL_BOOLEAN && !isnan(cell->number))
        json_put_boolean(writer, name, cell->number != 0);
    else if (isnan(cell->number) ? table_applies(cell->number) : cell->type != CELL_ABSENT)
        json_put_number(writer, name, cell->number);
}

/* The members of an object are columns of their own. */
static void put_array(struct json_writer *writer, const char *name, struct span text)
{
    struct error ignored;
    json_t *array = span_starts(text, "[") ? json_parse(text, (struct place){0}, &ignored) : NULL;
    if (array)
        json_put_value(writer, name, array);
    json_decref(array);
}

/* A cell may be a label, so one such as 007 or NA keeps its spelling. */
static void put_cell(struct json_writer *writer, const char *name, const struct cell *cell)
{
    struct span text = cell_span(cell);
    if (cell->type == CELL_NESTED) {
        put_array(writer, name, text);
    } else if (cell->type == CELL_MISSING && !text.length) {
        json_put_null(writer, name);
    } else if (cell->type == CELL_BOOLEAN && span_is(text, cell->number != 0 ? "true" : "false")) {
        json_put_boolean(writer, name, cell->number != 0);
    } else if (cell->type == CELL_NUMBER && span_is(text, number_exact(cell->number).text)) {
        json_put_number(writer, name, cell->number);
    } else if (cell->type != CELL_ABSENT) {
        struct buffer copy = {0};
        buffer_add(&copy, text.text, text.length);
        json_put_string(writer, name, buffer_string(&copy));
        buffer_release(&copy);
    }
}

/* Replaces the values with the means of equal shares of them, in order of size. */
static void thin(struct series *series)
{
    double means[MOST_OF_A_SERIES] = {0};
    size_t count = series->count;
    sort_values(series->values, count);
    for (size_t i = 0; i < count; i++) {
        /* A value is MOST_OF_A_SERIES wide and a share `count`, so it lies in one share or two. */
        size_t start = i * MOST_OF_A_SERIES, share = start / count;
        size_t room = (share + 1) * count - start;
        size_t within = room < MOST_OF_A_SERIES ? room : MOST_OF_A_SERIES;
        means[share] += series->values[i] * ((double)within / (double)count);
        if (within < MOST_OF_A_SERIES)
            means[share + 1] +=
                series->values[i] * ((double)(MOST_OF_A_SERIES - within) / (double)count);
    }
    memcpy(series->values, means, sizeof means);
    series->count = MOST_OF_A_SERIES;
}

/* Ends an object that has been begun with the members of `rest`, which is a whole one. */
static void end_with(struct buffer *out, struct span rest)
{
    buffer_add_string(out, span_starts(rest, "{}") ? "" : ",");
    buffer_add(out, rest.text + 1, rest.length - 1);
}

static void end_series(struct transcriber *transcriber)
{
    struct series *series = &transcriber->series;
    if (series->count > MOST_OF_A_SERIES) {
        thin(series);
        transcriber->thinned = true;
    }
    for (size_t i = 0; i < series->count; i++) {
        struct json_writer writer = {.out = &transcriber->out, .compact = true};
        json_open_object(&writer, NULL, LAYOUT_ONE_LINE);
        json_put_number(&writer, transcriber->names[series->metric], series->values[i]);
        end_with(&transcriber->out, span_of_buffer(&series->rest));
    }
    free(series->values);
    series->values = NULL;
    series->count = 0;
}

/* The index of the only metric that the row has a number for; else the count of columns. */
static size_t find_lone_metric(const struct transcriber *transcriber, const struct cell *cells)
{
    size_t none = transcriber->request.column_count, found = none;
    for (size_t i = 0; transcriber->may_thin && i < none; i++) {
        if (!transcriber->is_metric[i] || cells[i].type != CELL_NUMBER)
            continue;
        if (found != none)
            return none;
        found = i;
    }
    return found;
}

static void write_row(struct transcriber *transcriber, const struct cell *cells, size_t left_out)
{
    struct json_writer writer = {.out = &transcriber->row, .compact = true};
    buffer_truncate(&transcriber->row, 0);
    json_open_object(&writer, NULL, LAYOUT_ONE_LINE);
    for (size_t i = 0; i < transcriber->request.column_count; i++)
        if (i != left_out && transcriber->names[i])
            (transcriber->request.columns[i].keep & KEEP_NUMBERS ? put_measurement : put_cell)(
                &writer, transcriber->names[i], &cells[i]);
    json_close_object(&writer);
    buffer_add_string(&transcriber->row, "\n");
}

static bool see_row(void *context, const struct cell *cells, struct place place,
                    struct error *error)
{
    struct transcriber *transcriber = context;
    struct series *series = &transcriber->series;
    size_t metric = find_lone_metric(transcriber, cells);
    (void)place, (void)error;
    write_row(transcriber, cells, metric);
    struct span row = span_of_buffer(&transcriber->row);
    if (metric != series->metric || !span_equal(row, span_of_buffer(&series->rest))) {
        end_series(transcriber);
        series->metric = metric;
        buffer_truncate(&series->rest, 0);
        buffer_add(&series->rest, row.text, row.length);
    }
    if (metric < transcriber->request.column_count)
        *ARRAY_APPEND(series->values, series->count) = cells[metric].number;
    else
        buffer_add(&transcriber->out, row.text, row.length);
    return true;
}

/* The request is not made by request_add(), which would take `n` and `N` for one column. */
static void ask_for_all(struct transcriber *transcriber, const struct table *table)
{
    size_t count = table->column_count;
    struct arena *arena = &transcriber->arena;
    transcriber->request =
        (struct request){.columns = arena_array(arena, count, sizeof(struct column_request)),
                         .column_count = count,
                         .discover = true,
                         .survey = true,
                         .observer = {.see = see_row, .context = transcriber}};
    transcriber->names = arena_array(arena, count, sizeof *transcriber->names);
    transcriber->is_metric = arena_array(arena, count, sizeof *transcriber->is_metric);
    for (size_t i = 0; i < count; i++) {
        const struct column *column = table->columns[i];
        bool says_nothing = column->texts.count == 1 && strcmp(column->name, FILE_COLUMN) == 0 &&
                            strcmp(column->texts.entries->text, TRANSCRIPT_NAME) == 0;
        unsigned keep = form_is_measurement(table, column) ? KEEP_NUMBERS : 0;
        transcriber->request.columns[i] =
            (struct column_request){column->name, keep | (column->labels ? KEEP_LABELS : 0)};
        transcriber->names[i] = says_nothing ? NULL : form_column_name(column->name, arena);
        transcriber->is_metric[i] = column->role == ROLE_METRIC && !column->count_column;
    }
}

static bool read_table(const struct input_options *input, const struct request *request,
                       struct table *table, struct error *error)
{
    struct table none = {0};
    bool sound = input_read(input, request, &none, table, error);
    table_release(&none);
    return sound;
}

/* Each run's directory has a path of its own, which must not make its messages differ. */
static const char *without_path(const char *text, const struct names *paths, struct arena *arena)
{
    struct buffer out = {0};
    for (const char *at; paths->count && (at = strstr(text, *paths->items));
         text = at + strlen(*paths->items))
        buffer_printf(&out, "%.*sSTOCHGATE_OUT", (int)(at - text), text);
    buffer_add_string(&out, text);
    return arena_take_buffer(arena, &out);
}

static const char *join(struct transcriber *transcriber, struct table *table,
                        const struct request *request, const struct names *paths,
                        struct arena *arena)
{
    struct buffer records = {0};
    end_series(transcriber);
    if (transcriber->thinned)
        table_note(
            table,
            "where a run gave over %d values of one benchmark, they were sorted and averaged "
            "into that many",
            MOST_OF_A_SERIES);
    for (size_t i = 0; i < table->notes.count; i++)
        table->notes.items[i] = without_path(table->notes.items[i], paths, &table->arena);
    for (struct omission *at = table->omissions; at < table->omissions + table->omission_count;
         at++)
        at->message = without_path(at->message, paths, &table->arena);
    buffer_add_string(&records, RUN_FORM_START);
    form_write(&records, table, request);
    end_with(&records, span_of_buffer(&transcriber->out));
    return arena_take_buffer(arena, &records);
}

const char *transcript_make(struct input_options input, const struct request *request,
                            struct arena *arena, struct error *error)
{
    struct request survey = {request->columns, request->column_count, .discover = true,
                             .survey = true};
    struct table table = {0}, again = {0};
    struct transcriber transcriber = {0};
    const char *records = NULL;
    input.one_run = true;
    input.threads = 1;
    if (read_table(&input, &survey, &table, error)) {
        /* A rule is about each row. */
        transcriber.may_thin = table.sitting != SITTING_UNKNOWN && !request->observer.see;
        ask_for_all(&transcriber, &table);
        if (read_table(&input, &transcriber.request, &again, error))
            records = join(&transcriber, &table, request, &input.candidate, arena);
    }
    table_release(&table);
    table_release(&again);
    free(transcriber.series.values);
    buffer_release(&transcriber.series.rest);
    buffer_release(&transcriber.row);
    buffer_release(&transcriber.out);
    arena_release(&transcriber.arena);
    return records;
}

bool transcript_is_table(const char *records)
{
    struct error ignored;
    struct span rest = span_of(records);
    struct json *first = json_read(span_take_line(&rest), (struct place){0}, &ignored);
    bool is_table =
        json_item_count(json_at(first, RUN_FORM "." FORM_METRICS)) && json_member_count(first) > 2;
    free(first);
    return is_table;
}
