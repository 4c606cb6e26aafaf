/* One column, summary or row a line, and nothing that differs between two recordings of the same
 * samples, so that a new recording is a readable diff. */
#include "baseline/write.h"

#include "baseline/file_format.h"
#include "read/json/json.h"

static void put_names(struct json_writer *writer, const char *key, const struct names *names,
                      enum json_layout layout)
{
    if (!names->count)
        return;
    json_open_array(writer, key, layout);
    for (size_t i = 0; i < names->count; i++)
        json_put_string(writer, NULL, names->items[i]);
    json_close_array(writer);
}

static void put_if_set(struct json_writer *writer, const char *key, const char *text)
{
    if (text)
        json_put_string(writer, key, text);
}

static void put_dependencies(struct json_writer *writer, const struct recording *recording)
{
    json_open_array(writer, "depends", LAYOUT_INDENTED);
    for (size_t i = 0; i < recording->dependency_count; i++) {
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_string(writer, "path", recording->dependencies[i].path);
        json_put_string(writer, "sha256", recording->dependencies[i].sha256.text);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_design(struct json_writer *writer, struct table_defaults defaults)
{
    json_open_object(writer, "design", LAYOUT_ONE_LINE);
    put_names(writer, "identity", &(struct names){&defaults.identity, defaults.identity != NULL},
              LAYOUT_ONE_LINE);
    put_names(writer, "slice_by", &defaults.slice_by, LAYOUT_ONE_LINE);
    put_names(writer, "pair_by", &defaults.pair_by, LAYOUT_ONE_LINE);
    put_names(writer, "cluster_by", &defaults.cluster_by, LAYOUT_ONE_LINE);
    json_close_object(writer);
}

static void put_form(struct json_writer *writer, const struct column *column)
{
    put_if_set(writer, "unit", column->unit);
    if (column->better != BETTER_SAME)
        json_put_string(writer, "better", better_name(column->better));
    if (column->exactness != EXACT_NEVER)
        json_put_string(writer, "exact", stored_exactness[column->exactness]);
    put_if_set(writer, "count_column", column->count_column);
    put_if_set(writer, "sd_column", column->sd_column);
}

static void put_column(struct json_writer *writer, const struct record_column *chosen)
{
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    json_put_string(writer, "name", chosen->column->name);
    json_open_array(writer, "types", LAYOUT_ONE_LINE);
    for (size_t type = 0; stored_types[type]; type++)
        if (chosen->column->types >> type & 1)
            json_put_string(writer, NULL, stored_types[type]);
    json_close_array(writer);
    put_if_set(writer, "stored", chosen->keep ? stored_keeps[chosen->keep] : NULL);
    put_if_set(writer, "role", chosen->role != ROLE_NONE ? stored_roles[chosen->role] : NULL);
    if (chosen->keep & KEEP_NUMBERS)
        put_form(writer, chosen->column);
    if (chosen->binary)
        json_put_boolean(writer, "binary", true);
    if (chosen->implied)
        json_put_boolean(writer, "implied", true);
    json_close_object(writer);
}

static void put_aggregate(struct json_writer *writer, const struct aggregate *aggregate)
{
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    json_put_count(writer, "n", aggregate->count);
    json_put_count(writer, "missing", aggregate->missing);
    json_put_number(writer, "mean", aggregate->mean);
    json_put_number(writer, "sd", aggregate->sd);
    json_put_number(writer, "min", aggregate->least);
    json_put_number(writer, "max", aggregate->greatest);
    json_close_object(writer);
}

static void put_value(struct json_writer *writer, double value)
{
    if (table_applies(value))
        json_put_number(writer, NULL, value);
    else
        json_put_string(writer, NULL, STORED_NOT_APPLICABLE);
}

/* A row of the table is a group with no aggregates. */
static void put_row(struct json_writer *writer, const struct record *record,
                    struct record_group group)
{
    json_open_array(writer, NULL, LAYOUT_ONE_LINE);
    for (size_t i = 0; i < record->table->column_count; i++) {
        const struct record_column *chosen = &record->columns[i];
        bool both = chosen->keep == (KEEP_NUMBERS | KEEP_LABELS);
        if (both)
            json_open_array(writer, NULL, LAYOUT_ONE_LINE);
        if (chosen->keep & KEEP_NUMBERS && group.aggregates)
            put_aggregate(writer, group.aggregates++);
        else if (chosen->keep & KEEP_NUMBERS)
            put_value(writer, chosen->column->numbers[group.first_row]);
        if (chosen->keep & KEEP_LABELS)
            json_put_string(writer, NULL, table_label(chosen->column, group.first_row));
        if (both)
            json_close_array(writer);
    }
    json_close_array(writer);
}

static void put_file(struct json_writer *writer, const struct record *record, size_t first,
                     size_t count)
{
    if (!count)
        return;
    json_open_object(writer, NULL, LAYOUT_INDENTED);
    json_open_array(writer, "rows", LAYOUT_INDENTED);
    for (size_t i = first; i < first + count; i++)
        put_row(writer, record,
                record->groups ? record->groups[i] : (struct record_group){.first_row = i});
    json_close_array(writer);
    json_close_object(writer);
}

static void put_files(struct json_writer *writer, const struct record *record)
{
    const struct table *table = record->table;
    json_open_array(writer, "files", LAYOUT_INDENTED);
    put_file(writer, record, 0, record->group_count);
    for (size_t i = 0, first = 0; !record->groups && i < table->file_count; i++) {
        put_file(writer, record, first, table->files[i].rows);
        first += table->files[i].rows;
    }
    json_close_array(writer);
}

/* The checksum is the last string of the text. */
static bool seal(struct buffer *out, struct error *error)
{
    json_t *document = json_parse((struct span){out->bytes, out->length},
                                  (struct place){.file = "the new baseline"}, error);
    if (!document)
        return false;
    memcpy(strrchr(out->bytes, '"') - DIGEST_LENGTH, stored_checksum(document).text, DIGEST_LENGTH);
    json_decref(document);
    return true;
}

bool baseline_write(struct buffer *out, const struct record *record, const struct result *itself,
                    struct error *error)
{
    struct json_writer writer = {.out = out};
    json_open_object(&writer, NULL, LAYOUT_INDENTED);
    json_put_count(&writer, STORED_MARK, STORED_VERSION);
    put_if_set(&writer, "note", record->recording.note);
    json_put_string(&writer, "contents", record->recording.summary ? "summary" : "values");
    json_put_string(&writer, "format", record->recording.format);
    put_dependencies(&writer, &record->recording);
    put_names(&writer, "remarks", &record->table->notes, LAYOUT_INDENTED);
    json_open_array(&writer, "summary", LAYOUT_INDENTED);
    baseline_write_summary(&writer, itself);
    json_close_array(&writer);
    put_design(&writer, record->defaults);
    json_open_array(&writer, "columns", LAYOUT_INDENTED);
    for (size_t i = 0; i < record->table->column_count; i++)
        put_column(&writer, &record->columns[i]);
    json_close_array(&writer);
    put_files(&writer, record);
    json_put_string(&writer, "checksum", digest_of_bytes("", 0).text);
    json_close_object(&writer);
    return seal(out, error);
}
