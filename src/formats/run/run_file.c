#include "formats/run/run_file.h"

#include "formats/common/tool.h"
#include "formats/run/form.h"
#include "formats/run/roll_call.h"

struct run_file_row {
    struct json *cells; /* without the keys that are no columns */
    struct json *outcomes;
    size_t line;
    bool continues; /* it is not the first record of its run */
};

/* The rows of failed runs wait for the end of the file, where the cells that they lack can count as
 * not applicable. `ok` already counts the failure, which must not be a missing value as well. */
struct run_file_reader {
    struct reading *reading;
    struct run_file_row *failed;
    size_t failed_count;
    json_int_t counted, planned; /* runs that are of no shard */
    bool timed;
    struct json *form;  /* of the latest run, or NULL */
    bool has_own_cases; /* the tool's format pairs its rows */
    json_int_t last_round;
};

/* The runs in each shard of `stochgate run --shard` are counted over all the files of a side, so
 * that a gate never passes on a part of them because a job died or its file did not arrive. */
struct shard_count {
    struct shard_claim claim;
    const char *path; /* where it was last seen */
    size_t runs;
};

/* A file that has fewer runs than were planned. */
struct short_file {
    const char *path;
    json_int_t counted, planned;
};

struct shard_counts {
    struct table *table; /* set once there is a short file */
    struct short_file *short_files;
    size_t short_count;
    struct dictionary keys;
    struct shard_count *items; /* by code in `keys` */
};

struct run_side_state {
    struct shard_counts shards;
    struct roll_call roll_call;
    json_int_t rounds; /* of the earlier files, from which those of this one count on */
};

bool run_column_is_reserved(const char *name)
{
    const char *reserved[] = {RUN_SIDE, RUN_SEED, RUN_CASE, RUN_OK, RUN_DETAILS};
    return names_contain(&(struct names){reserved, COUNT_OF(reserved)}, name);
}

static struct run_side_state *state_of(const struct reading *reading)
{
    return reading->side_state;
}

static bool check_version(struct reading *reading, const struct json *row, size_t line)
{
    json_int_t version = json_whole(json_at(row, RUN_DETAILS "." RUN_VERSION));
    if (version > RUN_FORMAT_VERSION)
        return reading_fail(reading, line,
                            "this row has format version %" JSON_INTEGER_FORMAT
                            ", and this stochgate reads up to %d; upgrade stochgate",
                            version, RUN_FORMAT_VERSION);
    if (version < 1 || !json_member(row, RUN_SEED) || !json_is_boolean(json_member(row, RUN_OK)))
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

/* Runs are paired only where there are no cases to pair. A round says nothing outside its own file,
 * so it pairs only the two sides of one. Gives the round among all files if it does, or 0. */
static json_int_t pair_runs(struct run_file_reader *rows, const struct json *details)
{
    struct table_builder *builder = rows->reading->builder;
    json_int_t round = json_whole(json_member(details, RUN_ROUND));
    if (json_is_true(json_member(details, RUN_PAIRED)) || rows->has_own_cases)
        return 0;
    if (json_is_true(json_member(details, RUN_SAME_SEEDS))) {
        builder_pair_by(builder, RUN_SEED);
    } else if (round > 0 && round <= INT32_MAX && tool_splits_by(builder, "", span_of(RUN_SIDE))) {
        builder_pair_by(builder, RUN_ROUND_COLUMN);
        rows->last_round = round > rows->last_round ? round : rows->last_round;
        return state_of(rows->reading)->rounds + round;
    }
    return 0;
}

/* With cases, rows are paired by case. Without, the records of one run form a cluster. */
static void declare_design(struct run_file_reader *rows, const struct json *details)
{
    struct table_builder *builder = rows->reading->builder;
    if (json_is_true(json_member(details, RUN_PAIRED)))
        builder_pair_by(builder, RUN_CASE);
    else if (rows->form || json_member(details, RUN_RECORD))
        builder_cluster_by(builder, RUN_SEED);
    if (!rows->timed && json_is_true(json_member(details, RUN_TIMED))) {
        tool_declare(builder, RUN_WALL_TIME, "s", BETTER_LOWER);
        tool_declare(builder, RUN_CPU_TIME, "s", BETTER_LOWER);
        tool_declare(builder, RUN_PEAK_MEMORY, "B", BETTER_LOWER);
        rows->timed = true;
    }
}

/* `ok` counts once a run, or a crash would weigh less than a run that prints many records. Its
 * text stays on every row, for `where`. */
static bool put_row(const struct reading *reading, struct run_file_row row)
{
    struct table_builder *builder = reading->builder;
    const struct row_observer *observer = &reading->request->observer;
    if (!reading->unredacted && observer->recall && builder_is_observed(builder))
        observer->recall(observer->context, json_span(row.outcomes).text);
    json_flatten(builder, "", row.cells);
    const char *truth = json_is_true(json_member(row.cells, RUN_OK)) ? "true" : "false";
    if (row.continues)
        field_put(builder_field(builder, span_of(RUN_OK)),
                  (struct cell){CELL_BOOLEAN, table_not_applicable(), truth, strlen(truth)});
    return builder_row(builder, row.line);
}

/* `round` is from pair_runs(). */
static void take_cells(struct run_file_row *row, const struct json *record, json_int_t round)
{
    json_t *tree = round ? json_integer(round) : NULL;
    struct json *number =
        round ? json_of_tree(tree) : json_clone(json_member(record, RUN_ROUND_COLUMN));
    struct json_pair changes[] = {{RUN_DETAILS, NULL},
                                  {RUN_OUTCOMES, NULL},
                                  {RUN_FORM, row->continues ? json_member(record, RUN_FORM) : NULL},
                                  {RUN_ROUND_COLUMN, number}};
    row->cells = json_changed(record, changes, COUNT_OF(changes));
    row->outcomes = json_clone(json_member(record, RUN_OUTCOMES));
    free(number);
    json_decref(tree);
}

static void release_row(struct run_file_row *row)
{
    free(row->cells);
    free(row->outcomes);
}

static struct buffer shard_key(const struct shard_claim *claim, size_t part)
{
    struct buffer key = {0};
    buffer_printf(&key, "%zu/%zu %s", part, claim->parts, claim->plan);
    return key;
}

static void count_shard_run(struct shard_counts *counts, struct shard_claim claim, const char *path)
{
    struct buffer key = shard_key(&claim, claim.part);
    size_t known = counts->keys.count, code = dictionary_add(&counts->keys, key.bytes, key.length);
    buffer_release(&key);
    if (code == known) {
        /* The key ends in the plan, and outlives the row. */
        claim.plan = strchr(counts->keys.entries[code].text, ' ') + 1;
        ARRAY_APPEND(counts->items, known)->claim = claim;
    }
    counts->items[code].path = path;
    counts->items[code].runs++;
}

/* Each shard checks that the next is there, and the last checks the first, which covers all. */
static bool check_shard(const struct shard_counts *counts, const struct shard_count *shard,
                        struct error *error)
{
    const struct shard_claim *claim = &shard->claim;
    struct place place = {.file = shard->path};
    if (shard->runs < claim->runs)
        return error_at(error, place, "shard %zu/%zu has only %zu of its %zu runs; take it again",
                        claim->part, claim->parts, shard->runs, claim->runs);
    if (shard->runs > claim->runs)
        return error_at(error, place,
                        "shard %zu/%zu is there more than once, so its runs would count twice; "
                        "remove the copy, or give a second sample another --seed",
                        claim->part, claim->parts);
    size_t next = claim->part % claim->parts + 1;
    struct buffer key = shard_key(claim, next);
    bool has_next = dictionary_find(&counts->keys, key.bytes, key.length) != NO_CODE;
    buffer_release(&key);
    return has_next ||
           error_at(error, place,
                    "this is shard %zu/%zu, and shard %zu/%zu is missing; give all the shards, "
                    "taken with the same -n, --seed and cases",
                    claim->part, claim->parts, next, claim->parts);
}

/* The rows of an interrupted `run` are meant to be usable, so too few runs is no error. Files that
 * add up to their plan are the pieces of one. */
static void omit_lost_runs(const struct shard_counts *counts)
{
    const struct short_file *files = counts->short_files;
    json_int_t total = 0;
    bool alike = true;
    for (size_t i = 0; i < counts->short_count; i++) {
        total += files[i].counted;
        alike &= files[i].planned == files->planned;
    }
    for (size_t i = 0; i < counts->short_count && !(alike && total == files->planned); i++)
        table_omit(counts->table, NULL,
                   "%s has only %" JSON_INTEGER_FORMAT " of its %" JSON_INTEGER_FORMAT
                   " runs, as the sampling was interrupted or rows were removed; take them again",
                   files[i].path, files[i].counted, files[i].planned);
}

static bool check_shards(const void *state, struct error *error)
{
    const struct shard_counts *counts = &((const struct run_side_state *)state)->shards;
    omit_lost_runs(counts);
    for (size_t i = 0; i < counts->keys.count; i++)
        if (!check_shard(counts, &counts->items[i], error))
            return false;
    return true;
}

static void release_side(void *context)
{
    struct run_side_state *state = context;
    dictionary_release(&state->shards.keys);
    free(state->shards.items);
    free(state->shards.short_files);
    roll_call_release(&state->roll_call);
}

static bool count_run(struct run_file_reader *rows, const struct json *details, size_t line)
{
    struct reading *reading = rows->reading;
    const struct json *shard = json_member(details, RUN_SHARD);
    json_int_t part = json_whole(json_member(shard, RUN_PART)),
               parts = json_whole(json_member(shard, RUN_PARTS));
    json_int_t runs = json_whole(json_member(details, RUN_RUNS));
    const char *plan = json_text(json_member(shard, RUN_PLAN));
    if (!shard) {
        rows->counted++;
        rows->planned = runs > rows->planned ? runs : rows->planned;
        return true;
    }
    if (!plan || part < 1 || part > parts || runs < 1)
        return reading_fail(reading, line,
                            "this row's '" RUN_SHARD "' is damaged; take the shard again");
    struct shard_claim claim = {plan, (size_t)part, (size_t)parts, (size_t)runs};
    count_shard_run(&state_of(reading)->shards, claim, reading->path);
    return true;
}

/* A tool's format has said which columns are metrics, and its other numbers are none. */
static bool start_run(struct run_file_reader *rows, const struct json *cells, size_t line)
{
    struct reading *reading = rows->reading;
    const struct json *details = json_member(cells, RUN_DETAILS);
    const char *side = tool_text(cells, RUN_SIDE),
               *plan = tool_text(details, RUN_SHARD "." RUN_PLAN);
    free(rows->form);
    rows->form = json_clone(json_member(cells, RUN_FORM));
    if (!json_member(details, RUN_ERROR))
        roll_call_start_run(&state_of(reading)->roll_call, plan ? plan : reading->path, cells,
                            rows->form);
    if (!rows->form) {
        builder_discover(reading->builder);
        return count_run(rows, details, line);
    }
    rows->has_own_cases |= json_member(rows->form, FORM_PAIR_BY) != NULL;
    builder_stop_discovery(reading->builder);
    builder_sparse(reading->builder);
    return form_declare(reading, rows->form, roll_call_whose(side), line) &&
           count_run(rows, details, line);
}

static bool take_row(void *context, const struct json *cells, size_t line)
{
    struct run_file_reader *rows = context;
    struct reading *reading = rows->reading;
    const struct json *details = json_member(cells, RUN_DETAILS);
    struct run_file_row row = {.line = line,
                               .continues = json_whole(json_member(details, RUN_RECORD)) > 1};
    if (!check_version(reading, cells, line) ||
        (json_member(cells, RUN_SIDE) && !declare_sides(reading, line)) ||
        (!row.continues && !start_run(rows, cells, line)))
        return false;
    if (!rows->form && json_whole(json_member(details, RUN_VERSION)) > RUN_PLAIN_VERSION)
        return reading_fail(reading, line,
                            "the first row of this run, with its '" RUN_FORM
                            "', is missing; keep every row, and choose among them with --where");
    declare_design(rows, details);
    take_cells(&row, cells, pair_runs(rows, details));
    if (json_member(details, RUN_ERROR)) {
        *ARRAY_APPEND(rows->failed, rows->failed_count) = row;
        return true;
    }
    size_t kept = builder_rows_kept(reading->builder);
    bool sound = put_row(reading, row);
    if (rows->form && builder_rows_kept(reading->builder) > kept)
        roll_call_see_row(&state_of(reading)->roll_call, row.cells, rows->form);
    release_row(&row);
    return sound;
}

/* If every run failed, no row has the metrics. They are added, or they would be called misspelt. */
static bool put_failed_rows(struct run_file_reader *rows)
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
        if (!put_row(rows->reading, rows->failed[i]))
            return false;
    }
    return true;
}

static bool read_rows(struct reading *reading)
{
    struct run_file_reader rows = {.reading = reading};
    builder_metric(reading->builder,
                   &(struct metric_form){.name = RUN_OK, .better = BETTER_HIGHER, .success = true});
    builder_table(reading->builder)->redacted |= !reading->unredacted;
    builder_keep_labels(reading->builder, RUN_SEED);
    builder_discover(reading->builder);
    bool sound = tool_each_record(reading, NULL, take_row, &rows) && put_failed_rows(&rows);
    if (rows.counted < rows.planned) {
        struct shard_counts *counts = &state_of(reading)->shards;
        counts->table = builder_table(reading->builder);
        *ARRAY_APPEND(counts->short_files, counts->short_count) =
            (struct short_file){reading->path, rows.counted, rows.planned};
    }
    roll_call_tell(&state_of(reading)->roll_call, builder_table(reading->builder));
    state_of(reading)->rounds += rows.last_round;
    free(rows.form);
    for (size_t i = 0; i < rows.failed_count; i++)
        release_row(&rows.failed[i]);
    free(rows.failed);
    return sound;
}

static bool detect_rows(const struct reading *reading)
{
    return !reading->is_array && json_member(reading->first, RUN_DETAILS);
}

const struct format run_format = {.name = "run",
                                  .detect = detect_rows,
                                  .read = read_rows,
                                  .side_state_size = sizeof(struct run_side_state),
                                  .check_side = check_shards,
                                  .release_side = release_side};
