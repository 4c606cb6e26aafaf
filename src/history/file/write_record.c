/* One line of a history file. Neighbouring series that differ only in their labels share a group.
 */
#include "history/file/history_file.h"

#include "base/json/writer.h"

static bool same_text(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static bool share_group(const struct series *left, const struct series *right)
{
    if (!same_text(left->metric, right->metric) || !same_text(left->stat, right->stat) ||
        !same_text(left->unit, right->unit) || left->better != right->better ||
        left->exact != right->exact || left->slice.count != right->slice.count)
        return false;
    for (size_t i = 0; i < left->slice.count; i++)
        if (!same_text(left->slice.columns[i], right->slice.columns[i]))
            return false;
    return true;
}

static void open_strings(struct json_writer *writer, const char *key, const char **strings,
                         size_t count)
{
    json_open_array(writer, key, LAYOUT_ONE_LINE);
    for (size_t i = 0; i < count; i++)
        json_put_string(writer, NULL, strings[i]);
}

static void open_group(struct json_writer *writer, const struct series *series)
{
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    json_put_string(writer, "metric", series->metric);
    json_put_string(writer, "stat", series->stat);
    if (series->unit)
        json_put_string(writer, "unit", series->unit);
    json_put_string(writer, "better", better_name(series->better));
    if (series->exact)
        json_put_boolean(writer, "exact", true);
    open_strings(writer, "by", series->slice.columns, series->slice.count);
    json_close_array(writer);
    json_open_array(writer, "values", LAYOUT_ONE_LINE);
}

static void close_group(struct json_writer *writer, const struct series *first)
{
    if (!first)
        return;
    json_close_array(writer);
    json_close_object(writer);
}

static void put_checks(struct json_writer *writer, const struct history *history, size_t run)
{
    const struct series *first = NULL; /* of the open group */
    json_open_array(writer, "checks", LAYOUT_ONE_LINE);
    for (size_t i = 0; i < history->series_count; i++) {
        const struct series *series = &history->series[i];
        if (isnan(series->values[run]))
            continue;
        if (!first || !share_group(first, series)) {
            close_group(writer, first);
            open_group(writer, first = series);
        }
        open_strings(writer, NULL, series->slice.values, series->slice.count);
        json_put_number(writer, NULL, series->values[run]);
        json_close_array(writer);
    }
    close_group(writer, first);
    json_close_array(writer);
}

void record_write(struct buffer *out, const struct record *record, const struct history *history,
                  size_t run)
{
    struct json_writer writer = {.out = out, .compact = true};
    json_open_object(&writer, NULL, LAYOUT_ONE_LINE);
    json_put_count(&writer, HISTORY_MARK, HISTORY_VERSION);
    json_put_string(&writer, record_key(record->kind), record->name);
    json_put_string(&writer, "time", record->time);
    if (record->note)
        json_put_string(&writer, "note", record->note);
    if (history)
        put_checks(&writer, history, run);
    json_close_object(&writer);
    if (out->bytes[out->length - 1] != '\n')
        buffer_add_string(out, "\n");
}
