/* A recorded baseline on its way into a builder. It restores what an earlier builder concluded. */
#include "baseline/read/format.h"

#include "baseline/file_format.h"
#include "baseline/recording.h"
#include "formats/common/format.h"

static const char FORMAT_NAME[] = "baseline", quoted_mark[] = "\"" STORED_MARK "\"";

/* One cell of a stored row. In a summary it stands for many values. */
struct stored_cell {
    const struct json *label;
    double count, missing; /* rows that have a value, and rows after them that lack one */
    double mean, least, greatest;
    double highs, scale; /* the stand-ins' sum on a range of 0 to 1, and what stretches it */
};

struct stored_column {
    struct field *field;
    unsigned keep;              /* what the rows hold of it */
    unsigned types[SIDE_COUNT]; /* what the field is to have once the rows are in */
    bool binary;                /* summarized, and all 0 or 1 */
    struct stored_cell cells;   /* of the row being read */
};

struct baseline_reader {
    struct reading *reading;
    const struct json *document;
    struct recording *recording;
    struct stored_column *columns, **held; /* all of them, and those that the rows hold */
    size_t column_count, width;            /* of each list */
    struct field *weight;                  /* the `count_column` of summarized metrics, or NULL */
    double counted;                        /* rows that summaries have stood for so far */
};

static const char *text_at(const struct json *object, const char *key)
{
    return json_text(json_member(object, key));
}

static bool refuse_damage(const struct baseline_reader *reader, const char *part)
{
    return reading_fail(reader->reading, 0,
                        "this baseline is damaged (see its '%s'); restore it, or record it again "
                        "with --update",
                        part);
}

/* A baseline that is cut short or holds a merge conflict does not parse, so its start counts. */
static bool detect(const struct reading *reading)
{
    struct span head = span_trim(reading->head);
    return json_member(reading->document, STORED_MARK) ||
           (span_starts(head, "{") && span_starts(span_trim(span_after(head, 1)), quoted_mark));
}

static bool check_version(const struct baseline_reader *reader)
{
    const struct json *mark = json_member(reader->document, STORED_MARK);
    if (!mark)
        return reading_fail(reader->reading, 0,
                            "this is no recorded baseline; make one with 'stochgate record'");
    if (json_number(mark) > STORED_VERSION)
        return reading_fail(reader->reading, 0,
                            "this baseline has format version %g, and this stochgate reads up to "
                            "%d; upgrade stochgate, or record the baseline again with this one",
                            json_number(mark), STORED_VERSION);
    return json_number(mark) == STORED_VERSION || refuse_damage(reader, STORED_MARK);
}

static bool check_checksum(const struct baseline_reader *reader)
{
    const char *stated = text_at(reader->document, "checksum");
    if (stated && strcmp(stated, stored_checksum(reader->document).text) == 0)
        return true;
    return reading_fail(reader->reading, 0,
                        "this baseline was edited or merged after it was recorded, so its checksum "
                        "no longer fits; restore it, or record it again with --update");
}

static bool read_dependencies(const struct baseline_reader *reader, struct arena *arena)
{
    struct recording *recording = reader->recording;
    const struct json *list = json_member(reader->document, "depends");
    recording->dependencies = arena_array(arena, json_item_count(list), sizeof(struct dependency));
    for (size_t i = 0; i < json_item_count(list); i++) {
        struct dependency *dependency = &recording->dependencies[i];
        const char *path = text_at(json_item(list, i), "path"),
                   *digest = text_at(json_item(list, i), "sha256");
        if (!path || !digest || !digest_parse(&dependency->sha256, digest))
            return refuse_damage(reader, "depends");
        dependency->path = arena_string(arena, path);
        recording->dependency_count++;
    }
    return true;
}

static void read_remarks(const struct baseline_reader *reader, struct table *table)
{
    const struct json *remarks = json_member(reader->document, "remarks"),
                      *omissions = json_member(reader->document, "omissions"), *item;
    for (size_t i = 0; (item = json_item(remarks, i)); i++) {
        if (json_is_string(item))
            builder_note(reader->reading->builder, "%s", json_text(item));
    }
    for (size_t i = 0; (item = json_item(omissions, i)); i++) {
        if (text_at(item, "message"))
            table_omit(table, text_at(item, "metric"), "%s", text_at(item, "message"));
    }
}

static bool read_recording(struct baseline_reader *reader)
{
    struct table *table = builder_table(reader->reading->builder);
    const char *format = text_at(reader->document, "format"),
               *contents = text_at(reader->document, "contents");
    if (!format || !contents ||
        (strcmp(contents, "values") != 0 && strcmp(contents, "summary") != 0))
        return refuse_damage(reader, "contents");
    const char *note = text_at(reader->document, "note");
    reader->recording = arena_array(&table->arena, 1, sizeof *reader->recording);
    *reader->recording = (struct recording){
        .path = arena_string(&table->arena, reader->reading->path),
        .format = arena_string(&table->arena, format),
        .note = note ? arena_string(&table->arena, note) : NULL,
        .summary = strcmp(contents, "summary") == 0,
        .next = table->recording,
    };
    table->recording = reader->recording;
    table->source_format = reader->recording->format;
    table->check = &baseline_check;
    table->redacted = true;
    read_remarks(reader, table);
    return read_dependencies(reader, &table->arena);
}

/* Marks a metric as summarized. It holds ones, since each row stands for one value. */
static const char weight_column[] = "(n)";

/* The index of `word`; 0 if it is NULL, and -1 if it is unknown. */
static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; word && words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return word ? -1 : 0;
}

static unsigned read_types(const struct json *list)
{
    unsigned types = 0;
    for (size_t i = 0; i < json_item_count(list); i++) {
        int type = find_word(stored_types, json_text(json_item(list, i)));
        types |= type < 0 ? 0 : 1U << type;
    }
    return types;
}

static bool declare_metric(struct baseline_reader *reader, struct stored_column *column,
                           const struct json *entry, enum column_role role)
{
    const char *const directions[] = {better_name(BETTER_SAME), better_name(BETTER_LOWER),
                                      better_name(BETTER_HIGHER), NULL};
    int better = find_word(directions, text_at(entry, "better"));
    int exactness = find_word(stored_exactness, text_at(entry, "exact"));
    if (better < 0 || exactness < 0)
        return refuse_damage(reader, "columns");
    struct table_builder *builder = reader->reading->builder;
    column->binary = json_is_true(json_member(entry, "binary"));
    bool weighted = reader->recording->summary && !column->binary;
    builder_metric(builder,
                   &(struct metric_form){
                       .name = text_at(entry, "name"),
                       .unit = text_at(entry, "unit"),
                       .better = (enum better)better,
                       .exactness = (enum exactness)exactness,
                       .on_request = role != ROLE_METRIC,
                       .success = role == ROLE_SUCCESS,
                       .count_column = weighted ? weight_column : text_at(entry, "count_column"),
                       .sd_column = text_at(entry, "sd_column"),
                   });
    if (weighted)
        reader->weight = builder_field(builder, span_of(weight_column));
    return true;
}

static bool refuse_unstored(const struct baseline_reader *reader, const char *name, unsigned keep)
{
    return reading_fail(reader->reading, 0,
                        "the policy and options need the %s of '%s', which were not recorded; "
                        "record the baseline again with the same policy and options%s",
                        keep & KEEP_NUMBERS ? "values" : "labels", name,
                        reader->recording->summary ? ", if need be without --summary" : "");
}

static unsigned needs_of(const struct field *field)
{
    return field->keep | (field->selects ? KEEP_LABELS : 0);
}

static bool check_stored(const struct baseline_reader *reader, const struct stored_column *column,
                         enum column_role role)
{
    const struct field *field = column->field;
    unsigned lacking = needs_of(field) & ~column->keep;
    if (lacking)
        return refuse_unstored(reader, field->name, lacking);
    if (role != ROLE_METRIC || needs_of(field) || !reader->reading->request->discover)
        return true;
    return reading_fail(reader->reading, 0,
                        "no metric is named, so '%s' is one, but its values were not recorded; "
                        "give the policy or --metric that the baseline was recorded with, or "
                        "record it again without",
                        field->name);
}

static bool read_column(struct baseline_reader *reader, const struct json *entry)
{
    struct table_builder *builder = reader->reading->builder;
    const char *name = text_at(entry, "name");
    int keep = find_word(stored_keeps, text_at(entry, "stored"));
    int role = find_word(stored_roles, text_at(entry, "role"));
    if (!name || keep < 0 || role < 0)
        return refuse_damage(reader, "columns");
    struct stored_column *column = &reader->columns[reader->column_count++];
    column->keep = (unsigned)keep;
    if (keep)
        reader->held[reader->width++] = column;
    /* A column that the samples never had must not become part of their shape. */
    if (json_is_true(json_member(entry, "implied")) && !builder_find(builder, name))
        column->field = builder_ignored_field(builder);
    else
        column->field = builder_field(builder, span_of(name));
    for (size_t side = 0; side < SIDE_COUNT; side++)
        column->types[side] =
            *builder_types(column->field, side) | read_types(json_member(entry, "types"));
    if (keep & KEEP_NUMBERS && !declare_metric(reader, column, entry, (enum column_role)role))
        return false;
    if (role == ROLE_IDENTIFIER && !needs_of(column->field))
        builder_mark_identifier(column->field);
    if (!check_stored(reader, column, (enum column_role)role))
        return false;
    /* A tool's format may want these labels once it has seen both sides. */
    if (keep & KEEP_LABELS)
        builder_want(builder, column->field, KEEP_LABELS);
    return true;
}

static void read_design(struct table_builder *builder, const struct json *grouping)
{
    static const struct {
        const char *key;
        void (*declare)(struct table_builder *builder, const char *name);
    } parts[] = {{"identity", builder_identity},
                 {"slice_by", builder_slice_by},
                 {"pair_by", builder_pair_by},
                 {"cluster_by", builder_cluster_by}};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        const struct json *names = json_member(grouping, parts[part].key);
        for (size_t i = 0; i < json_item_count(names); i++)
            if (json_is_string(json_item(names, i)))
                parts[part].declare(builder, json_text(json_item(names, i)));
    }
}

/* If the column `file` was not recorded, the baseline's own path fills it. That is right for the
 * values of one file, but would merge several. */
static bool check_file_column(const struct baseline_reader *reader)
{
    const struct field *file = builder_find(reader->reading->builder, FILE_COLUMN);
    if (!file || strcmp(file->name, FILE_COLUMN) != 0 || !needs_of(file) ||
        (!reader->recording->summary &&
         json_item_count(json_member(reader->document, "files")) == 1))
        return true;
    for (size_t i = 0; i < reader->column_count; i++)
        if (reader->columns[i].field == file)
            return true;
    return refuse_unstored(reader, file->name, KEEP_LABELS);
}

/* The design comes first, so that an implied column is known to be wanted; then the columns of
 * the design lead the table, as they do when a tool's format declares them. */
static bool read_columns(struct baseline_reader *reader)
{
    const struct json *columns = json_member(reader->document, "columns");
    struct arena *arena = reader->reading->arena;
    reader->columns = arena_array(arena, json_item_count(columns), sizeof *reader->columns);
    reader->held = arena_array(arena, json_item_count(columns), sizeof(struct stored_column *));
    read_design(reader->reading->builder, json_member(reader->document, "design"));
    for (size_t i = 0; i < json_item_count(columns); i++)
        if (!read_column(reader, json_item(columns, i)))
            return false;
    return check_file_column(reader);
}

static void restore_types(const struct baseline_reader *reader)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < reader->column_count; i++)
            *builder_types(reader->columns[i].field, side) = reader->columns[i].types[side];
        if (reader->weight)
            *builder_types(reader->weight, side) = 0;
    }
}

/* A summary's row is read back as one row for each value that it counts, so that the gate weighs
 * slices, clusters and missing values as it would the samples. The stand-ins have the recorded mean
 * and sd and keep within the recorded range: they are the most spread-out sample of that mean and
 * range (all at the two ends but one), shrunk about the mean. For 0 and 1 they are the sample. */
static void shape_stand_ins(struct stored_cell *cells, double sd)
{
    double n = cells->count, range = cells->greatest - cells->least;
    if (!(range > 0 && sd > 0))
        return;
    double share = (cells->mean - cells->least) / range;
    cells->highs = n * share;
    double ones = floor(cells->highs), between = cells->highs - ones;
    double squares = ones * (1 - share) * (1 - share) + (between - share) * (between - share) +
                     (n - ones - 1) * share * share;
    cells->scale = squares > 0 ? sd * sqrt((n - 1) / squares) : 0;
}

/* In a column of 0 and 1 the ones are spread evenly, or their order would look like drift. */
static double stand_in(const struct stored_cell *cells, bool binary, double index)
{
    if (index >= cells->count)
        return index < cells->count + cells->missing ? NAN : table_not_applicable();
    if (!(cells->scale > 0))
        return cells->mean;
    if (binary) {
        double ones = round(cells->highs);
        return floor((index + 1) * ones / cells->count) - floor(index * ones / cells->count);
    }
    double unit = fmin(fmax(cells->highs - index, 0), 1);
    double value = cells->mean + cells->scale * (unit - cells->highs / cells->count);
    return fmin(fmax(value, cells->least), cells->greatest);
}

static double number_at(const struct json *object, const char *key)
{
    return json_to_number(json_member(object, key));
}

static bool read_aggregate(struct stored_cell *cells, const struct json *aggregate)
{
    cells->count = number_at(aggregate, "n");
    cells->missing = number_at(aggregate, "missing");
    cells->mean = number_at(aggregate, "mean");
    cells->least = number_at(aggregate, "min");
    cells->greatest = number_at(aggregate, "max");
    shape_stand_ins(cells, number_at(aggregate, "sd"));
    return cells->count >= 0 && cells->missing >= 0;
}

static bool read_number(struct stored_cell *cells, const struct json *value)
{
    struct cell cell = json_cell(value);
    cells->count = cell.type == CELL_NUMBER;
    cells->missing = cell.type == CELL_MISSING;
    cells->mean = cell.number;
    return cell.type == CELL_NUMBER || cell.type == CELL_MISSING ||
           (cell.type == CELL_TEXT && span_is(cell_span(&cell), STORED_NOT_APPLICABLE));
}

static bool read_cells(struct stored_cell *cells, unsigned keep, const struct json *item,
                       bool summary)
{
    *cells = (struct stored_cell){0};
    bool both = keep == (KEEP_NUMBERS | KEEP_LABELS);
    const struct json *value = both ? json_item(item, 0) : item;
    if (keep & KEEP_LABELS) {
        cells->label = both ? json_item(item, 1) : item;
        if (!json_is_string(cells->label) && !json_is_null(cells->label))
            return false;
    }
    return !(keep & KEEP_NUMBERS) || (summary ? read_aggregate : read_number)(cells, value);
}

static void put_cell(const struct stored_column *column, double index)
{
    const struct stored_cell *cells = &column->cells;
    struct cell cell = {.type = CELL_MISSING};
    if (json_is_string(cells->label))
        cell = cell_of_text(json_span(cells->label));
    else if (cells->label)
        cell.text = "";
    if (column->keep & KEEP_NUMBERS) {
        cell.type = CELL_NUMBER;
        cell.number = stand_in(cells, column->binary, index);
    }
    field_put(column->field, cell);
}

static bool read_row(struct baseline_reader *reader, const struct json *items)
{
    if (!json_is_array(items) || json_item_count(items) != reader->width)
        return refuse_damage(reader, "rows");
    double count = 1;
    for (size_t i = 0; i < reader->width; i++) {
        struct stored_column *column = reader->held[i];
        if (!read_cells(&column->cells, column->keep, json_item(items, i),
                        reader->recording->summary))
            return refuse_damage(reader, "rows");
        count = fmax(count, column->cells.count + column->cells.missing);
    }
    reader->counted += count;
    if (reader->counted > STORED_MOST_COUNTED)
        return refuse_damage(reader, "rows");
    for (size_t row = 0; row < (size_t)count; row++) {
        for (size_t i = 0; i < reader->width; i++)
            put_cell(reader->held[i], (double)row);
        if (reader->weight)
            field_put_number(reader->weight, 1);
        if (!builder_row(reader->reading->builder, 0))
            return false;
    }
    return true;
}

/* Each file that was recorded stays a file of its own, since a warm-up starts with each. */
static bool read_files(struct baseline_reader *reader)
{
    struct reading *reading = reader->reading;
    const struct json *files = json_member(reader->document, "files");
    for (size_t file = 0; file < json_item_count(files); file++) {
        const struct json *rows = json_member(json_item(files, file), "rows");
        if (file)
            builder_add_file(reading->builder, reading->path, FORMAT_NAME, NULL);
        for (size_t i = 0; i < json_item_count(rows); i++)
            if (!read_row(reader, json_item(rows, i)))
                return false;
    }
    restore_types(reader);
    return true;
}

static bool read_baseline(struct reading *reading)
{
    struct baseline_reader reader = {.reading = reading, .document = reading_document(reading)};
    if (!reader.document)
        return error_append(reading->error, " (this is a recorded baseline: restore it, or record "
                                            "it again with --update)");
    if (!check_version(&reader) || !check_checksum(&reader))
        return false;
    /* Rules watch the cells as they are read, and most of those are not stored. */
    if (builder_is_observed(reading->builder))
        return reading_fail(reading, 0,
                            "this is a recorded baseline, and rules need the candidate's samples "
                            "themselves; give the baseline first and the samples second");
    return read_recording(&reader) && read_columns(&reader) && read_files(&reader);
}

static const struct format format = {.name = FORMAT_NAME, .detect = detect, .read = read_baseline};
const struct format *const baseline_formats[] = {&format, NULL};
