#include "formats/run/run_file.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/redaction/marker.h"
#include "formats/common/tool.h"
#include "formats/run/run_shards.h"

struct row {
    json_t *cells;
    size_t line;
    bool continues; /* it is not the first record of its run */
};

/* The rows of failed runs wait for the end of the file, where the cells that they lack can count as
 * not applicable: `ok` speaks for them, and they are not missing values as well. */
struct rows {
    struct reading *reading;
    struct row *failed;
    size_t failed_count;
    json_int_t counted, planned; /* runs that are of no shard */
    bool timed;
};

bool run_column_is_reserved(const char *name)
{
    static const char *const reserved[] = {RUN_SIDE, RUN_SEED, RUN_CASE, RUN_OK, RUN_DETAILS};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (name_same(reserved[i], name))
            return true;
    return false;
}

static bool check_version(struct reading *reading, const json_t *row, size_t line)
{
    json_int_t version = json_integer_value(json_at(row, RUN_DETAILS "." RUN_VERSION));
    if (version > RUN_FORMAT_VERSION)
        return reading_fail(reading, line,
                            "this row has format version %" JSON_INTEGER_FORMAT
                            ", and this stochgate reads up to %d; upgrade stochgate",
                            version, RUN_FORMAT_VERSION);
    if (version < 1 || !json_object_get(row, RUN_SEED) ||
        !json_is_boolean(json_object_get(row, RUN_OK)))
        return reading_fail(
            reading, line,
            "this row lacks the '" RUN_DETAILS "', '" RUN_SEED "' or '" RUN_OK
            "' that 'stochgate run' writes; remove it, or give --input-format jsonl");
    return true;
}

/* The rows of two commands must be split or filtered: pooling them would hide their difference. */
static bool declare_sides(struct reading *reading, size_t line)
{
    struct table_builder *builder = reading->builder;
    builder_default_sides(builder, RUN_SIDE, RUN_BASELINE_NAME, RUN_CANDIDATE_NAME);
    if (builder_field(builder, span_of(RUN_SIDE))->selects)
        return true;
    return reading_fail(
        reading, line,
        "these rows are of two commands; to compare them give this file, or a "
        "directory of shards, as the only operand; to take one, add --where " RUN_SIDE
        "=" RUN_CANDIDATE_NAME);
}

static void declare_timings(struct table_builder *builder)
{
    static const struct metric_form forms[] = {
        {.name = RUN_WALL_TIME, .unit = "s", .better = BETTER_LOWER},
        {.name = RUN_CPU_TIME, .unit = "s", .better = BETTER_LOWER},
        {.name = RUN_PEAK_MEMORY, .unit = "B", .better = BETTER_LOWER},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        builder_metric(builder, &forms[i]);
}

/* A case is one unit, with all its runs and records. Without cases, a run is. */
static void declare_design(struct rows *rows, const json_t *details)
{
    struct table_builder *builder = rows->reading->builder;
    if (json_is_true(json_object_get(details, RUN_PAIRED)))
        builder_pair_by(builder, RUN_CASE);
    else if (json_object_get(details, RUN_RECORD))
        builder_cluster_by(builder, RUN_SEED);
    if (!rows->timed && json_is_true(json_object_get(details, RUN_TIMED))) {
        declare_timings(builder);
        rows->timed = true;
    }
}

/* `ok` counts once a run, or a crash would weigh less than a run that prints many records. Its
 * text stays on every row, for `where`. */
static bool put_row(struct table_builder *builder, struct row row)
{
    json_flatten(builder, "", row.cells);
    const char *truth = json_is_true(json_object_get(row.cells, RUN_OK)) ? "true" : "false";
    if (row.continues)
        field_put(builder_field(builder, span_of(RUN_OK)),
                  (struct cell){CELL_BOOLEAN, table_not_applicable(), truth, strlen(truth)});
    return builder_row(builder, row.line);
}

static bool count_run(struct rows *rows, const json_t *details, size_t line)
{
    struct reading *reading = rows->reading;
    json_t *shard = json_object_get(details, RUN_SHARD);
    json_int_t part, parts, runs = json_integer_value(json_object_get(details, RUN_RUNS));
    const char *plan;
    if (!shard) {
        rows->counted++;
        rows->planned = runs > rows->planned ? runs : rows->planned;
        return true;
    }
    if (json_unpack(shard, "{ss sI sI}", RUN_PLAN, &plan, RUN_PART, &part, RUN_PARTS, &parts) ||
        part < 1 || part > parts || runs < 1)
        return reading_fail(reading, line,
                            "this row's '" RUN_SHARD "' is damaged; take the shard again");
    struct shard_claim claim = {plan, (size_t)part, (size_t)parts, (size_t)runs};
    run_shards_count_run(reading->side_state, &claim, reading->path);
    return true;
}

/* The rows of an interrupted `run` are meant to be usable, so too few runs is only a note. */
static void note_shortfall(const struct rows *rows)
{
    if (rows->counted < rows->planned)
        builder_note(rows->reading->builder,
                     "%s has only %" JSON_INTEGER_FORMAT " of its %" JSON_INTEGER_FORMAT
                     " runs: the sampling was interrupted, or rows were removed",
                     rows->reading->path, rows->counted, rows->planned);
}

static bool take_row(struct rows *rows, json_t *cells, size_t line)
{
    if (!check_version(rows->reading, cells, line) ||
        (json_object_get(cells, RUN_SIDE) && !declare_sides(rows->reading, line)))
        return false;
    const json_t *details = json_object_get(cells, RUN_DETAILS);
    declare_design(rows, details);
    struct row row = {cells, line, json_integer_value(json_object_get(details, RUN_RECORD)) > 1};
    if (!row.continues && !count_run(rows, details, line))
        return false;
    bool failed = json_object_get(details, RUN_ERROR) != NULL;
    json_object_del(cells, RUN_DETAILS);
    if (!failed)
        return put_row(rows->reading->builder, row);
    json_incref(cells);
    *ARRAY_APPEND(rows->failed, rows->failed_count) = row;
    return true;
}

static bool take_line(void *context, struct line line)
{
    struct rows *rows = context;
    struct reading *reading = rows->reading;
    if (reading->request->observer.see &&
        marker_find(line.span.text, line.span.length) < line.span.length)
        builder_note(reading->builder,
                     "the rules saw some values with " MARKER_REDACTED " in place of a secret");
    json_t *cells = tool_parse_line(reading, line);
    bool sound = cells && take_row(rows, cells, line.number);
    json_decref(cells);
    return sound;
}

/* If every run failed, no row has the metrics. They are added, or they would be called misspelt. */
static bool put_failed_rows(struct rows *rows)
{
    struct table_builder *builder = rows->reading->builder;
    const struct request *request = rows->reading->request;
    if (!rows->failed_count)
        return true;
    for (size_t i = 0; !builder_file_rows(builder) && i < request->column_count; i++)
        if (request->columns[i].keep & KEEP_NUMBERS)
            builder_field(builder, span_of(request->columns[i].name));
    builder_sparse(builder);
    for (size_t i = 0; i < rows->failed_count; i++) {
        /* A failed run printed nothing for --where to go by, and must not be dropped for that. */
        builder_meet_filters(builder);
        if (!put_row(builder, rows->failed[i]))
            return false;
    }
    return true;
}

static bool read_rows(struct reading *reading)
{
    struct rows rows = {.reading = reading};
    builder_metric(reading->builder,
                   &(struct metric_form){.name = RUN_OK, .better = BETTER_HIGHER, .success = true});
    builder_keep_labels(reading->builder, RUN_SEED);
    builder_discover(reading->builder);
    bool sound = tool_each_line(reading->window, take_line, &rows) && put_failed_rows(&rows);
    note_shortfall(&rows);
    for (size_t i = 0; i < rows.failed_count; i++)
        json_decref(rows.failed[i].cells);
    free(rows.failed);
    return sound;
}

static bool detect_rows(const struct reading *reading)
{
    return !reading->is_array && json_object_get(reading->first, RUN_DETAILS);
}

const struct format run_format = {.name = "run",
                                  .detect = detect_rows,
                                  .read = read_rows,
                                  .side_state_size = sizeof(struct run_shards),
                                  .check_side = run_shards_check,
                                  .release_side = run_shards_release};
