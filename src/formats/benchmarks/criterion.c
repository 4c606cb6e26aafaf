/* criterion.rs: a sample.json, a raw.csv, or a tree such as target/criterion, in which each
 * benchmark has a directory for each saved baseline. A value is a batch's time over its size. */
#include <sys/stat.h>

#include "base/system/folder.h"
#include "base/text/unit.h"
#include "formats/common/benchmark.h"
#include "formats/common/csv_table.h"
#include "formats/common/variants.h"

enum {
    /* A project, target, criterion, group, function, value and baseline. */
    DEEPEST_TREE = 7,
    /* criterion refuses a smaller sample size. */
    FEWEST_BATCHES = 10,
};

static const char SAMPLE_FILE[] = "sample.json", BASELINE_COLUMN[] = "baseline";
static const char DIRECTORY_COLUMN[] = "directory";
static const char *const raw_columns[] = {"group", "function", "value", "iteration_count", NULL};

/* The old sample.json is two bare arrays, the first of them d, 2d, 3d and so on. */
static bool is_linear_plan(const struct json *sizes)
{
    double step = json_number(json_item(sizes, 0));
    for (size_t i = 0; i < json_item_count(sizes); i++)
        if (json_number(json_item(sizes, i)) != step * (double)(i + 1))
            return false;
    return step > 0 && json_item_count(sizes) >= FEWEST_BATCHES;
}

static bool detect(const struct reading *reading)
{
    return (json_at(reading->document, "iters") && json_at(reading->document, "times") &&
            json_at(reading->document, "sampling_mode")) ||
           (reading->is_array && is_linear_plan(reading->first)) ||
           (csv_table_has_header(reading, raw_columns) &&
            tool_find(reading->first_line, "sample_"));
}

static bool end_batch(struct reading *reading, struct field *metric, double total, double size,
                      struct place place)
{
    if (isnan(total) || !(size > 0))
        return error_at(
            reading->error, place,
            "a batch lacks its time or its number of iterations; run cargo bench again");
    field_put_number(metric, total / size);
    return builder_row(reading->builder, place.line);
}

/* Joins a group, a function and a value, leaving out any that is empty or tells the sides apart. */
static void put_name(struct table_builder *builder, const struct span parts[3],
                     const char *fallback)
{
    struct buffer name = {0};
    for (size_t i = 0; i < 3; i++) {
        if (!parts[i].length || tool_splits_by(builder, "", span_of(raw_columns[i])))
            continue;
        buffer_add_string(&name, name.length ? "/" : "");
        buffer_add(&name, parts[i].text, parts[i].length);
    }
    builder_put_string(builder, BENCHMARK_COLUMN, name.length ? buffer_string(&name) : fallback);
    buffer_release(&name);
}

/* The tree that holds a benchmark's directory, if that lies below the side's own directory, as when
 * a side has several runs' trees. Else NULL. */
static const char *find_tree(const struct reading *reading, const char *path,
                             const struct json *about)
{
    const char *benchmark = folder_of(folder_of(path, reading->arena), reading->arena);
    size_t length = strlen(benchmark), own = tool_span(about, "directory_name").length;
    bool below = own && length > strlen(reading->path) + own + 1;
    return below ? arena_text(reading->arena, benchmark, length - own - 1) : NULL;
}

/* `about` is benchmark.json. Where that is NULL, `fallback` names the benchmark. */
static bool add_batches(struct reading *reading, const char *path, const struct json *sample,
                        const struct json *about, const char *fallback)
{
    const struct json *sizes = json_at(sample, json_is_array(sample) ? "0" : "iters");
    const struct json *totals = json_at(sample, json_is_array(sample) ? "1" : "times");
    const char *baseline = folder_leaf(folder_of(path, reading->arena));
    struct span parts[] = {tool_span(about, "group_id"), tool_span(about, "function_id"),
                           tool_span(about, "value_str")};
    const char *tree = find_tree(reading, path, about);
    struct place place = {.file = path};
    if (!json_item_count(sizes) || json_item_count(sizes) != json_item_count(totals))
        return error_at(reading->error, place,
                        "criterion writes as many times as iteration counts, and this file does "
                        "not have them; run cargo bench again, or check --input-format");
    for (size_t i = 0; i < json_item_count(sizes); i++) {
        double size = json_to_number(json_item(sizes, i));
        double total = json_to_number(json_item(totals, i));
        put_name(reading->builder, parts, fallback);
        builder_put_string(reading->builder, BASELINE_COLUMN, baseline);
        if (!reading->window)
            builder_put_string(reading->builder, DIRECTORY_COLUMN, fallback);
        if (tree && builder_find(reading->builder, FILE_COLUMN))
            builder_put_string(reading->builder, FILE_COLUMN, tree);
        json_flatten(reading->builder, "group", json_at(about, "group_id"));
        json_flatten(reading->builder, "function", json_at(about, "function_id"));
        json_flatten(reading->builder, "value", json_at(about, "value_str"));
        struct field *time = tool_declare(reading->builder, "time", "ns", BETTER_LOWER);
        if (!end_batch(reading, time, total, size, place))
            return false;
    }
    return true;
}

static bool read_sample(struct reading *reading, const char *path, const struct json *sample,
                        const char *fallback)
{
    bool in_place = strcmp(folder_leaf(path), SAMPLE_FILE) == 0;
    const char *folder = folder_of(path, reading->arena);
    const char *beside = in_place ? folder_find(folder, "benchmark.json", reading->arena) : NULL;
    struct json *about = beside ? json_read_file(beside, reading->error) : NULL;
    bool sound = (!beside || about) && add_batches(reading, path, sample, about, fallback);
    free(about);
    return sound;
}

static double cell_number(struct span cell)
{
    struct meaning meaning = cell_interpret(cell, MARK_POINT);
    return meaning.type == CELL_NUMBER ? meaning.number : NAN;
}

/* A custom measurement, such as cycles, is a metric named by its unit. */
static struct field *declare_raw_metric(struct table_builder *builder, struct span label)
{
    const struct unit *unit = unit_find(label.text, label.length);
    struct metric_form time = {.name = "time", .unit = "ns", .better = BETTER_LOWER};
    if (!label.length || (unit && unit->dimension == DIMENSION_TIME))
        return tool_metric(builder, time, unit ? unit->name : "ns");
    return tool_declare(builder, builder_field(builder, label)->name, NULL, BETTER_LOWER);
}

static bool read_raw_row(void *context, struct csv_table *table)
{
    struct reading *reading = context;
    struct span measured = csv_table_cell(table, "sample_measured_value");
    double total =
        cell_number(measured.length ? measured : csv_table_cell(table, "sample_time_nanos"));
    double size = cell_number(csv_table_cell(table, "iteration_count"));
    struct span parts[] = {csv_table_cell(table, "group"), csv_table_cell(table, "function"),
                           csv_table_cell(table, "value")};
    csv_table_put(table);
    put_name(reading->builder, parts, "");
    struct field *metric = declare_raw_metric(reading->builder, csv_table_cell(table, "unit"));
    return end_batch(reading, metric, total, size,
                     (struct place){reading->path, table->csv.line, 0});
}

/* The directory above the baseline's, or the name of a file that was renamed. */
static const char *name_by_path(const char *path, struct arena *arena)
{
    const char *above = folder_leaf(folder_of(folder_of(path, arena), arena));
    bool in_place = strcmp(folder_leaf(path), SAMPLE_FILE) == 0;
    return in_place && *above && *above != '.' ? above : folder_leaf(path);
}

static bool read_criterion(struct reading *reading)
{
    benchmark_start(reading->builder);
    if (!reading->is_array && !span_starts(reading->first_line, "{"))
        return csv_table_each(reading, raw_columns, read_raw_row, reading);
    const struct json *sample = reading_document(reading);
    return sample &&
           read_sample(reading, reading->path, sample, name_by_path(reading->path, reading->arena));
}

/* The path of the directory's sample.json, if another of criterion's files is beside it. */
static const char *find_sample(const char *folder, struct arena *arena)
{
    const char *sample = folder_find(folder, SAMPLE_FILE, arena);
    return sample && (folder_find(folder, "benchmark.json", arena) ||
                      folder_find(folder, "estimates.json", arena) ||
                      folder_find(folder, "raw.csv", arena))
               ? sample
               : NULL;
}

/* Links are not followed, so that a loop of them costs nothing. */
static bool find_samples(struct names *samples, const char *folder, size_t depth,
                         struct arena *arena, struct error *error)
{
    const char *sample = find_sample(folder, arena);
    if (sample)
        names_add(samples, sample);
    struct names entries = {0};
    bool sound = sample || depth == DEEPEST_TREE || folder_list(folder, &entries, arena, error);
    for (size_t i = 0; sound && i < entries.count; i++) {
        struct stat status;
        if (lstat(entries.items[i], &status) == 0 && S_ISDIR(status.st_mode))
            sound = find_samples(samples, entries.items[i], depth + 1, arena, error);
    }
    names_release(&entries);
    return sound;
}

static bool claims_directory(const char *path, struct arena *scratch)
{
    struct names samples = {0};
    struct error ignored;
    find_samples(&samples, path, 0, scratch, &ignored);
    bool found = samples.count;
    names_release(&samples);
    return found;
}

static bool read_saved(struct reading *reading, const char *path, const char *benchmark)
{
    const char *root = reading->path;
    const char *below = strlen(benchmark) > strlen(root) ? benchmark + strlen(root) : NULL;
    struct json *sample = json_read_file(path, reading->error);
    bool sound =
        sample && read_sample(reading, path, sample,
                              below ? below + (*below == '/') : name_by_path(path, reading->arena));
    free(sample);
    return sound;
}

/* Unless --where or --split-by chooses among every baseline, each benchmark gives its latest run,
 * new/, or else its only one. */
static bool read_samples(struct reading *reading, const struct names *samples, bool every_baseline)
{
    struct dictionary seen = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < samples->count; i++) {
        const char *path = samples->items[i], *folder = folder_of(path, reading->arena);
        const char *benchmark = folder_of(folder, reading->arena);
        if (!every_baseline && samples->count > 1 && strcmp(folder_leaf(folder), "new") != 0 &&
            folder_find(benchmark, "new/sample.json", reading->arena))
            continue;
        size_t count = seen.count;
        if (dictionary_add(&seen, benchmark, strlen(benchmark)) < count && !every_baseline)
            sound = error_at(reading->error, (struct place){.file = benchmark},
                             "it holds several baselines and no new/; name two with --split-by "
                             "baseline=BASE,CAND, or one with --where baseline=NAME");
        sound = sound && read_saved(reading, path, benchmark);
    }
    dictionary_release(&seen);
    return sound;
}

static bool read_directory(struct reading *reading)
{
    struct names samples = {0};
    benchmark_start(reading->builder);
    bool sound = find_samples(&samples, reading->path, 0, reading->arena, reading->error);
    /* Two projects may use one name, unless the trees are taken for runs of the same. */
    if (!builder_find(reading->builder, FILE_COLUMN))
        builder_slice_by(reading->builder, DIRECTORY_COLUMN);
    bool every_baseline = builder_field(reading->builder, span_of(BASELINE_COLUMN))->selects;
    if (sound && !every_baseline && !builder_split_column(reading->builder)) {
        /* The order of saved baselines is not in their names, so no default could be trusted. */
        builder_default_split(reading->builder, BASELINE_COLUMN);
        if (builder_split_column(reading->builder))
            sound = reading_fail(
                reading, 0,
                "name the two baselines to compare, as in --split-by baseline=main,new; "
                "`cargo bench -- --save-baseline main` saves one");
    }
    sound = sound && read_samples(reading, &samples, every_baseline);
    names_release(&samples);
    return sound;
}

/* The total of each benchmark's values, by the code of its name. The caller frees the array. */
static double *sum_values(const struct table *table, const struct column *names)
{
    double *sums = memory_zeroed(names->texts.count, sizeof *sums);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        for (size_t row = 0; column->role == ROLE_METRIC && row < table->row_count; row++)
            if (column->numbers && names->labels[row] != NO_CODE && !isnan(column->numbers[row]))
                sums[names->labels[row]] += column->numbers[row];
    }
    return sums;
}

/* Marks, by the code of its name, each of the candidate's benchmarks whose times are the same on
 * both sides, which two real runs never are. Gives their number. */
static size_t find_copies(const struct sides *sides, bool *copied)
{
    const struct column *before = labels_find(sides->tables[0], BENCHMARK_COLUMN);
    const struct column *after = labels_find(sides->tables[1], BENCHMARK_COLUMN);
    double *old_sums = sum_values(sides->tables[0], before);
    double *new_sums = sum_values(sides->tables[1], after);
    size_t copies = 0;
    for (size_t i = 0; i < after->texts.count; i++) {
        const struct dictionary_entry *name = &after->texts.entries[i];
        uint32_t code = dictionary_find(&before->texts, name->text, name->length);
        copied[i] = code != NO_CODE && new_sums[i] > 0 && old_sums[code] == new_sums[i];
        copies += copied[i];
    }
    free(old_sums);
    free(new_sums);
    return copies;
}

/* criterion leaves the last run's new/ in place for a benchmark that crashed, was filtered out or
 * was deleted. Without those values, the gate finds the benchmark missing. */
static void drop_copies(struct table *table, const struct column *names, const bool *copied)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        for (size_t row = 0; column->role == ROLE_METRIC && row < table->row_count; row++)
            if (column->numbers && names->labels[row] != NO_CODE && copied[names->labels[row]])
                column->numbers[row] = table_not_applicable();
    }
}

static bool settle_copies(const struct sides *sides, const struct column *names)
{
    struct table *candidate = sides->tables[1];
    bool *copied = memory_zeroed(names->texts.count, sizeof *copied);
    size_t copies = find_copies(sides, copied);
    if (copies < names->texts.count)
        drop_copies(candidate, names, copied);
    free(copied);
    if (copies == names->texts.count && !sides->tables[0]->recording)
        return error_at(
            sides->error, (struct place){.file = candidate->files->path},
            "both sides are one run, as when criterion copies new/ over base/; run "
            "`cargo bench -- --save-baseline main` on the old code, then `cargo bench`, "
            "and compare main with new");
    if (copies)
        table_note(candidate,
                   "%zu benchmark%s the same samples on both sides, and did not run again", copies,
                   copies == 1 ? " has" : "s have");
    return true;
}

static bool reconcile(const struct sides *sides)
{
    const struct table *baseline = sides->tables[0], *candidate = sides->tables[1];
    benchmark_join_single(sides);
    variants_settle(sides);
    const struct column *names = labels_find(candidate, BENCHMARK_COLUMN);
    return !names || !labels_find(baseline, BENCHMARK_COLUMN) ||
           (!sides->split && strcmp(baseline->files->path, candidate->files->path) == 0) ||
           settle_copies(sides, names);
}

static const char ADVICE[] = "give a sample.json, or the directory target/criterion";
static const struct refusal refusals[] = {
    {JSON_KEYS,
     {"mean.point_estimate", "median.confidence_interval"},
     "criterion's summary",
     ADVICE},
    {JSON_KEYS,
     {"group_id", "full_id", "directory_name"},
     "criterion's description of a benchmark",
     ADVICE},
    {JSON_KEYS,
     {"reason", "iteration_count", "measured_values"},
     "cargo-criterion's messages",
     "run cargo bench instead, and give the directory target/criterion"},
    {0}};

const struct format criterion_format = {.name = "criterion",
                                        .sitting = SITTING_OF_TOOL,
                                        .detect = detect,
                                        .read = read_criterion,
                                        .claims_directory = claims_directory,
                                        .read_directory = read_directory,
                                        .refusals = refusals,
                                        .reconcile = reconcile};
