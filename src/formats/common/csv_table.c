#include "formats/common/csv_table.h"

struct csv_table csv_table_start(const struct reading *reading)
{
    struct csv_table table = {.reading = (struct reading *)reading, .csv.delimiter = ','};
    size_t at = strcspn(reading->first_line.text, ",\t;|\n");
    if (at < reading->first_line.length)
        table.csv.delimiter = reading->first_line.text[at];
    return table;
}

bool csv_table_peek(struct csv_table *table)
{
    const struct reading *reading = table->reading;
    return !reading->first &&
           csv_split(&table->csv, reading->first_line.text).outcome == CSV_RECORD;
}

static void take_names(struct csv_table *table)
{
    for (size_t i = 0; i < table->csv.count; i++)
        dictionary_add(&table->names, table->csv.cells[i].text, table->csv.cells[i].length);
    table->width = table->names.count;
}

bool csv_table_has_column(const struct csv_table *table, const char *name)
{
    return dictionary_find(&table->names, name, strlen(name)) != NO_CODE;
}

static const char *find_lacking(const struct csv_table *table, const char *const *names)
{
    while (*names && csv_table_has_column(table, *names))
        names++;
    return *names;
}

bool csv_table_has_header(const struct reading *reading, const char *const *names)
{
    struct csv_table table = csv_table_start(reading);
    if (csv_table_peek(&table))
        take_names(&table);
    bool found = !find_lacking(&table, names);
    csv_table_finish(&table);
    return found;
}

bool csv_table_read_header(struct csv_table *table, const char *const *names)
{
    struct reading *reading = table->reading;
    if (csv_next(&table->csv, reading->window, reading->error))
        take_names(table);
    if (table->csv.failed)
        return false;
    const char *lacking = find_lacking(table, names);
    if (lacking)
        return reading_fail(reading, table->csv.line,
                            "the header has no column '%s'; have the tool save it, or check "
                            "--input-format",
                            lacking);
    if (table->names.count != table->csv.count)
        return reading_fail(reading, table->csv.line,
                            "the header names a column twice; remove or rename one");
    return true;
}

NOT_INLINE static bool is_filler(const struct csv_table *table)
{
    const struct csv *csv = &table->csv;
    if (table->layout)
        return csv->count == 1 && list_is_decoration(*csv->cells);
    size_t same = 0;
    while (csv->count == table->width && same < csv->count &&
           span_is(csv->cells[same], table->names.entries[same].text))
        same++;
    return same == csv->count;
}

bool csv_table_refuse_guess(const struct csv_table *table, size_t line, const char *sign)
{
    return reading_fail(table->reading, line,
                        "this text is " NOT_A_FORMAT ", as %s; have the tool write CSV or JSON, or "
                        "pipe in one number a line: awk '/Latency/ { print $2 }' FILE gives the "
                        "second word of each line that has Latency%s",
                        sign,
                        table->reading->head.length < STREAM_BLOCK / 2
                            ? ""
                            : "; if it is a log that holds Go's benchmarks, say --input-format go");
}

NOT_INLINE static bool check_width(const struct csv_table *table)
{
    const struct csv *csv = &table->csv;
    size_t used = csv->count;
    if (!table->layout)
        return reading_fail(table->reading, csv->line,
                            "this row has %zu cell%s and the first has %zu; if the run was "
                            "stopped, remove the row or run it again",
                            used, text_plural(used), table->width);
    while (used > table->width && !csv->cells[used - 1].length)
        used--;
    if (used <= table->width && used >= table->named_width)
        return true;
    if (table->layout->is_loose && !table->reading->named)
        return csv_table_refuse_guess(table, csv->line, "its lines do not have the same columns");
    return reading_fail(table->reading, csv->line,
                        "this row has %zu cell%s, but the %s has %zu; %s", used, text_plural(used),
                        table->layout->has_header ? "header" : "first row", table->width,
                        used > table->width ? "quote any cell that holds the delimiter"
                                            : "complete the row or delete it");
}

bool csv_table_next(struct csv_table *table)
{
    while (csv_next(&table->csv, table->reading->window, table->reading->error)) {
        bool fits = table->csv.count == table->width;
        if ((fits && table->layout && table->width > 1) || !is_filler(table))
            return fits || check_width(table);
    }
    table->ended = !table->csv.failed;
    return false;
}

struct span csv_table_cell(const struct csv_table *table, const char *name)
{
    uint32_t code = dictionary_find(&table->names, name, strlen(name));
    return code == NO_CODE ? span_of("") : table->csv.cells[code];
}

void csv_table_put(struct csv_table *table)
{
    if (!table->fields) {
        table->fields = arena_array(table->reading->arena, table->width, sizeof(struct field *));
        for (size_t i = 0; i < table->names.count; i++)
            table->fields[i] =
                builder_field(table->reading->builder, span_of(table->names.entries[i].text));
    }
    for (size_t i = 0; i < table->width && i < table->csv.count; i++)
        if (table->fields[i] && table->fields[i]->wanted &&
            (table->layout || table->csv.cells[i].length))
            field_put_untyped(table->fields[i], table->csv.cells[i]);
}

bool csv_table_each(const struct reading *reading, const char *const *names,
                    bool (*see)(void *context, struct csv_table *table), void *context)
{
    struct csv_table table = csv_table_start(reading);
    if (csv_table_read_header(&table, names))
        while (csv_table_next(&table) && see(context, &table))
            continue;
    return csv_table_finish(&table);
}

bool csv_table_finish(struct csv_table *table)
{
    csv_release(&table->csv);
    dictionary_release(&table->names);
    return table->ended;
}
