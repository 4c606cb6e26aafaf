/* One column, summary or row a line, and nothing that differs between two recordings of the same
 * samples, so that a new recording is a readable diff. */
#include "baseline/record.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/quantity.h"
#include "baseline/file_format.h"
#include "read/json/json.h"
#include "report/common/json_parts.h"
#include "report/redaction.h"
#include "stats/numeric/interval.h"

/* A name or a label gets stand-ins for its secrets, by which a gate matches it; a sentence needs
 * none. */
static void put_hidden(struct json_writer *writer, const char *key, struct keyed_text value,
                       enum redaction redaction)
{
    struct buffer clean = {0};
    redactor_add(writer->filter.context, &clean, value, redaction);
    json_put_string(writer, key, buffer_string(&clean));
    buffer_release(&clean);
}

static void put_name(struct json_writer *writer, const char *key, const char *name)
{
    if (name)
        put_hidden(writer, key, (struct keyed_text){span_of(name), NULL}, REDACT_STAND_IN);
}

static void put_sentence(struct json_writer *writer, const char *key, const char *text)
{
    if (text)
        put_hidden(writer, key, (struct keyed_text){span_of(text), NULL}, REDACT_PLAIN);
}

static void put_label(struct json_writer *writer, const struct column *column, size_t row)
{
    const char *label = table_label(column, row);
    if (label)
        put_hidden(writer, NULL, (struct keyed_text){span_of(label), column->name},
                   REDACT_STAND_IN);
    else
        json_put_null(writer, NULL);
}

/* On one line if they are names, and a line each if they are sentences. */
static void put_names(struct json_writer *writer, const char *key, const struct names *names,
                      enum json_layout layout)
{
    if (!names->count)
        return;
    json_open_array(writer, key, layout);
    for (size_t i = 0; i < names->count; i++)
        (layout == LAYOUT_ONE_LINE ? put_name : put_sentence)(writer, NULL, names->items[i]);
    json_close_array(writer);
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

static void put_omissions(struct json_writer *writer, const struct table *table)
{
    if (!table->omission_count)
        return;
    json_open_array(writer, "omissions", LAYOUT_INDENTED);
    for (size_t i = 0; i < table->omission_count; i++) {
        if (table->omissions[i].only_alone)
            continue;
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        put_name(writer, "metric", table->omissions[i].metric);
        put_sentence(writer, "message", table->omissions[i].message);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static int compare_checks(const void *left_item, const void *right_item)
{
    const struct check *left = *(const struct check *const *)left_item;
    const struct check *right = *(const struct check *const *)right_item;
    int order = strcmp(left->subject.metric, right->subject.metric);
    if (!order)
        order = (left->subject.slice.count > right->subject.slice.count) -
                (left->subject.slice.count < right->subject.slice.count);
    for (size_t i = 0; !order && i < left->subject.slice.count; i++)
        order = strcmp(left->subject.slice.columns[i], right->subject.slice.columns[i]);
    for (size_t i = 0; !order && i < left->subject.slice.count; i++)
        order = strcmp(left->subject.slice.values[i], right->subject.slice.values[i]);
    return order;
}

/* Nothing reads these numbers back, and the last digits would differ from machine to machine. */
static void put_rounded(struct json_writer *writer, const char *key, double value)
{
    char text[sizeof(struct number_text)];
    snprintf(text, sizeof text, "%.6g", value);
    json_put_number(writer, key, strtod(text, NULL));
}

static void put_quantiles(struct json_writer *writer, const struct side *side)
{
    /* Each is a point of a full sketch, and so exact. */
    static const struct {
        const char *key;
        double share;
    } quantiles[] = {{"min", 0},    {"p25", 0.25}, {"median", 0.5},
                     {"p75", 0.75}, {"p95", 0.95}, {"max", 1}};
    const struct sample sketch = {.values = side->sketch, .count = side->sketch_count};
    for (size_t i = 0; sketch.count && i < COUNT_OF(quantiles); i++)
        put_rounded(writer, quantiles[i].key, sample_quantile(&sketch, quantiles[i].share));
}

static void put_interval(struct json_writer *writer, const struct check *check, double alpha)
{
    const struct side *side = &check->baseline;
    bool is_rate = check->stat.form == FORM_RATE ||
                   (check->stat.unit && strcmp(check->stat.unit, UNIT_RATE) == 0);
    struct interval interval = is_rate && (side->n == side->rows || side->sd == 0)
                                   ? interval_of_share(side->mean, (double)side->n, alpha)
                                   : interval_of_mean(side->mean, side->sd, (double)side->n, alpha);
    if (is_rate && side->n > 1)
        interval = (struct interval){fmax(interval.low, 0), fmin(interval.high, 1)};
    json_open_array(writer, "interval", LAYOUT_ONE_LINE);
    put_rounded(writer, NULL, interval.low);
    put_rounded(writer, NULL, interval.high);
    json_close_array(writer);
}

static void put_summary(struct json_writer *writer, const struct check *check, double alpha)
{
    const struct side *side = &check->baseline;
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    struct redactor *redactor = writer->filter.context;
    struct arena arena = {0};
    struct slice slice = slice_redact(&check->subject.slice, redactor, REDACT_STAND_IN, &arena);
    json_put_metric_and_slice(
        writer, redactor_hide(redactor, check->subject.metric, REDACT_STAND_IN, &arena), &slice);
    arena_release(&arena);
    json_put_count(writer, "n", side->n);
    if (isnan(side->mean)) {
        put_rounded(writer, "value", side->value);
    } else {
        put_rounded(writer, "mean", side->mean);
        put_interval(writer, check, alpha);
        put_rounded(writer, "sd", side->sd);
        put_quantiles(writer, side);
    }
    json_close_object(writer);
}

/* For people who read the file: a line for each metric and slice. */
static void put_summaries(struct json_writer *writer, const struct result *itself)
{
    const struct check **checks = memory_array(itself->check_count, sizeof(const struct check *));
    size_t count = 0;
    for (size_t i = 0; i < itself->check_count; i++)
        if (check_is_change(&itself->checks[i]))
            checks[count++] = &itself->checks[i];
    qsort(checks, count, sizeof(const struct check *), compare_checks);
    for (size_t i = 0; i < count; i++)
        put_summary(writer, checks[i], itself->alpha);
    free(checks);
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

static void put_metric_traits(struct json_writer *writer, const struct column *column)
{
    put_name(writer, "unit", column->unit);
    if (column->better != BETTER_SAME)
        json_put_string(writer, "better", better_name(column->better));
    if (column->exactness != EXACT_NEVER)
        json_put_string(writer, "exact", stored_exactness[column->exactness]);
    put_name(writer, "count_column", column->count_column);
    put_name(writer, "sd_column", column->sd_column);
}

static void put_column(struct json_writer *writer, const struct stored_column *chosen)
{
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    put_name(writer, "name", chosen->column->name);
    json_open_array(writer, "types", LAYOUT_ONE_LINE);
    for (size_t type = 0; stored_types[type]; type++)
        if (chosen->column->types >> type & 1)
            json_put_string(writer, NULL, stored_types[type]);
    json_close_array(writer);
    json_put_if_set(writer, "stored", chosen->keep ? stored_keeps[chosen->keep] : NULL);
    json_put_if_set(writer, "role", chosen->role != ROLE_NONE ? stored_roles[chosen->role] : NULL);
    if (chosen->keep & KEEP_NUMBERS)
        put_metric_traits(writer, chosen->column);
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

/* A plain row is passed as a group with no aggregates. */
static void put_row(struct json_writer *writer, const struct new_baseline *stored,
                    struct stored_group group)
{
    json_open_array(writer, NULL, LAYOUT_ONE_LINE);
    for (size_t i = 0; i < stored->table->column_count; i++) {
        const struct stored_column *chosen = &stored->columns[i];
        const double *numbers = chosen->column->numbers;
        bool both = chosen->keep == (KEEP_NUMBERS | KEEP_LABELS);
        if (both)
            json_open_array(writer, NULL, LAYOUT_ONE_LINE);
        if (chosen->keep & KEEP_NUMBERS && group.aggregates)
            put_aggregate(writer, group.aggregates++);
        else if (chosen->keep & KEEP_NUMBERS && table_applies(numbers[group.first_row]))
            json_put_number(writer, NULL, numbers[group.first_row]);
        else if (chosen->keep & KEEP_NUMBERS)
            json_put_string(writer, NULL, STORED_NOT_APPLICABLE);
        if (chosen->keep & KEEP_LABELS)
            put_label(writer, chosen->column, group.first_row);
        if (both)
            json_close_array(writer);
    }
    json_close_array(writer);
}

static void put_file(struct json_writer *writer, const struct new_baseline *stored, size_t first,
                     size_t count)
{
    if (!count)
        return;
    json_open_object(writer, NULL, LAYOUT_INDENTED);
    json_open_array(writer, "rows", LAYOUT_INDENTED);
    for (size_t i = first; i < first + count; i++)
        put_row(writer, stored,
                stored->groups ? stored->groups[i] : (struct stored_group){.first_row = i});
    json_close_array(writer);
    json_close_object(writer);
}

static void put_files(struct json_writer *writer, const struct new_baseline *stored)
{
    const struct table *table = stored->table;
    json_open_array(writer, "files", LAYOUT_INDENTED);
    put_file(writer, stored, 0, stored->group_count);
    for (size_t i = 0, first = 0; !stored->groups && i < table->file_count; i++) {
        put_file(writer, stored, first, table->files[i].rows);
        first += table->files[i].rows;
    }
    json_close_array(writer);
}

/* Fills in the checksum, which is the last string of the text. */
static bool fill_checksum(struct buffer *out, struct error *error)
{
    struct json *document = json_read((struct span){out->bytes, out->length},
                                      (struct place){.file = "the new baseline"}, error);
    if (!document)
        return false;
    memcpy(strrchr(out->bytes, '"') - DIGEST_LENGTH, stored_checksum(document).text, DIGEST_LENGTH);
    free(document);
    return true;
}

bool baseline_write(struct buffer *out, const struct new_baseline *stored,
                    const struct result *itself, struct error *error)
{
    struct json_writer writer = {.out = out, .filter = redactor_json_filter(stored->redactor)};
    table_learn_secrets(stored->table, stored->redactor);
    json_open_object(&writer, NULL, LAYOUT_INDENTED);
    json_put_count(&writer, STORED_MARK, STORED_VERSION);
    put_sentence(&writer, "note", stored->recording.note);
    json_put_string(&writer, "contents", stored->recording.summary ? "summary" : "values");
    json_put_string(&writer, "format", stored->recording.format);
    put_dependencies(&writer, &stored->recording);
    put_names(&writer, "remarks", &stored->table->notes, LAYOUT_INDENTED);
    put_omissions(&writer, stored->table);
    json_open_array(&writer, "summary", LAYOUT_INDENTED);
    put_summaries(&writer, itself);
    json_close_array(&writer);
    put_design(&writer, stored->defaults);
    json_open_array(&writer, "columns", LAYOUT_INDENTED);
    for (size_t i = 0; i < stored->table->column_count; i++)
        put_column(&writer, &stored->columns[i]);
    json_close_array(&writer);
    put_files(&writer, stored);
    json_put_string(&writer, "checksum", digest_of_bytes("", 0).text);
    json_close_object(&writer);
    return fill_checksum(out, error);
}
