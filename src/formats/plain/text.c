/* Bare numbers, and tables of delimited text. */
#include "formats/common/csv_table.h"
#include "read/csv/footer.h"
#include "read/csv/odd_ends.h"
#include "read/fast/plain_rows.h"
#include "read/stream/limits.h"

extern const struct format numbers_format, tsv_format;

/* A table's rows on their way into the builder. A nameless column has no field until it has a
 * value. */
struct text_rows {
    struct csv_table *table;
    enum decimal_mark *marks; /* by column */
    size_t corner;            /* the nameless columns before the header's first name */
    struct footer footer;
};

static void skip_rule(struct text_window *window)
{
    struct span rest = window->unread;
    struct line line;
    if (list_is_decoration(span_take_line(&rest)))
        window_line(window, &line);
}

/* Bare numbers can be nothing but the metric, so a bad one is an error at once. */
static struct field *list_field(struct reading *reading, const struct layout *layout)
{
    struct line header = {.span = span_of(VALUE_COLUMN)};
    if (layout->has_header && window_line(reading->window, &header))
        header.span = list_value(header.span);
    struct field *field = builder_field(reading->builder, header.span);
    if (!layout->has_header)
        builder_expect_numbers(reading->builder, field);
    skip_rule(reading->window);
    decimal_find_marks(reading->window->unread, layout, &field->mark, 1);
    return field;
}

static bool read_list(struct reading *reading, const struct layout *layout)
{
    struct field *field = list_field(reading, layout);
    struct plain_rows fast = {.builder = reading->builder};
    bool sound = true;
    for (struct line line; sound && window_line(reading->window, &line);) {
        struct span value = list_value(line.span);
        if (span_starts(value, "```") || (!value.length && !span_starts(line.span, "\"")))
            continue;
        field_put_untyped(field, value);
        sound = builder_row(reading->builder, line.number);
        if (sound && plain_rows_is_due(&fast))
            plain_rows_take_list(&fast, field, reading->window);
    }
    plain_rows_release(&fast);
    if (!sound)
        return false;
    builder_note_bare_sum(reading->builder, reading->path);
    builder_check_cut_end(reading->builder, field, reading->window, reading->window->line - 1);
    if (!layout->has_header)
        builder_check_zero_start(reading->builder, field, reading->path);
    return true;
}

static bool read_one_row(struct csv_table *table)
{
    struct reading *reading = table->reading;
    struct field *field = list_field(reading, table->layout);
    while (csv_next(&table->csv, reading->window, reading->error)) {
        for (size_t i = 0; i < table->csv.count; i++) {
            if (!table->csv.cells[i].length || list_is_decoration(table->csv.cells[i]))
                continue;
            field_put_untyped(field, table->csv.cells[i]);
            if (!builder_row(reading->builder, table->csv.line))
                return false;
        }
    }
    if (table->csv.failed)
        return false;
    builder_check_cut_end(reading->builder, field, reading->window, table->csv.line);
    return true;
}

static bool name_column(struct csv_table *table, size_t index, struct span name)
{
    struct field *field = builder_field(table->reading->builder, name);
    for (size_t i = 0; i < table->width; i++)
        if (table->fields[i] == field && *field->name)
            return reading_fail(table->reading, table->csv.line,
                                "columns %zu and %zu are both named '%s'; rename one", i + 1,
                                index + 1, cell_excerpt(name).text);
    table->fields[index] = field;
    return true;
}

/* pandas and R leave the corner above their row numbers empty, a cell for each level of them. */
static bool name_nameless(struct csv_table *table, size_t index)
{
    const char *name = arena_printf(table->reading->arena, "column%zu", index + 1);
    if (!index && (table->layout->has_header || table->named_width == 1))
        name = table->layout->has_header ? "#" : VALUE_COLUMN;
    return name_column(table, index, span_of(name));
}

/* Reads the first record, which is the header or else the first row. */
static bool start_table(struct csv_table *table)
{
    struct reading *reading = table->reading;
    struct csv *csv = &table->csv;
    csv->has_comments = !table->layout->has_header;
    if (!csv_next(csv, reading->window, reading->error))
        return !csv->failed;
    if (csv->count > MOST_COLUMNS)
        return reading_fail(reading, csv->line, "the limit is %d columns; write one sample a row",
                            MOST_COLUMNS);
    csv->has_comments = true;
    csv->width = table->width = csv->count;
    table->fields = arena_array(reading->arena, table->width, sizeof(struct field *));
    for (size_t i = 0; i < table->width; i++)
        if (csv->cells[i].length)
            table->named_width = i + 1;
    for (size_t i = 0; table->layout->has_header && i < table->width; i++)
        if (csv->cells[i].length && !name_column(table, i, csv->cells[i]))
            return false;
    return true;
}

static enum decimal_mark *find_marks(const struct csv_table *table)
{
    struct reading *reading = table->reading;
    enum decimal_mark *marks = arena_array(reading->arena, table->width, sizeof *marks);
    bool undecided =
        decimal_find_marks(reading->window->unread, table->layout, marks, table->width);
    for (size_t i = 0; i < table->width; i++)
        if (table->fields[i])
            table->fields[i]->mark = marks[i];
    if (undecided && table->layout->delimiter == ';')
        builder_note(reading->builder,
                     "took the point in numbers such as 1.234 in %s for a decimal point",
                     reading->path);
    return marks;
}

static bool read_row(struct text_rows *rows)
{
    struct csv_table *table = rows->table;
    struct table_builder *builder = table->reading->builder;
    for (size_t i = 0; i < table->width && i < table->csv.count; i++) {
        if (table->fields[i] || !table->csv.cells[i].length)
            continue;
        if (!name_nameless(table, i))
            return false;
        table->fields[i]->mark = rows->marks[i];
        if (i && i < rows->corner && table->fields[0])
            builder_mark_identifier(table->fields[i]);
    }
    csv_table_put(table);
    size_t kept = builder_rows_kept(builder);
    if (!builder_row(builder, table->csv.line))
        return false;
    if (builder_rows_kept(builder) > kept)
        footer_watch(&rows->footer, &table->csv, table->fields, builder);
    return true;
}

static bool read_rows(struct text_rows *rows)
{
    struct csv_table *table = rows->table;
    struct reading *reading = table->reading;
    const struct csv *csv = &table->csv;
    struct plain_rows fast = {.builder = reading->builder};
    bool sound = table->layout->has_header || read_row(rows);
    while (sound && csv_table_next(table)) {
        bool is_plain = csv->count == table->width && csv->count > 1 && !csv->unquoted.length;
        if (is_plain && plain_rows_row(&fast, csv->cells, csv->line)) {
            footer_watch(&rows->footer, csv, table->fields, reading->builder);
            continue;
        }
        plain_rows_close(&fast);
        sound = read_row(rows);
        /* footer_watch() needs two rows counted, and the fast path counts only on closing. */
        if (sound && is_plain && builder_file_rows(reading->builder) > 1 &&
            plain_rows_is_due(&fast))
            plain_rows_open(&fast, table->fields, table->width, reading->window->line);
    }
    plain_rows_release(&fast);
    return table->ended;
}

static size_t count_corner(const struct csv_table *table)
{
    size_t corner = 0;
    while (table->layout->has_header && corner < table->width && !table->fields[corner])
        corner++;
    return corner;
}

static bool has_named_column(const struct csv_table *table)
{
    for (size_t i = 0; i < table->width; i++)
        if (table->fields[i] && builder_needs(table->reading->builder, table->fields[i]->name))
            return true;
    return false;
}

/* Any text can be taken for a table of one column, which only a rule on that column has use for. */
static bool check_guess(const struct csv_table *table)
{
    const struct layout *layout = table->layout;
    bool is_empty = layout->is_loose && !builder_file_rows(table->reading->builder);
    return table->reading->named || (!is_empty && !layout->is_wordy) || has_named_column(table) ||
           csv_table_refuse_guess(table, 0, "it has no column of numbers");
}

static bool read_table(struct csv_table *table)
{
    struct reading *reading = table->reading;
    if (!start_table(table))
        return false;
    if (!table->width)
        return true;
    if (table->layout->has_header)
        skip_rule(reading->window);
    else if (table->named_width > 1)
        builder_note(reading->builder, "%s has no header, so its columns are column1 to column%zu",
                     reading->path, table->named_width);
    struct text_rows rows = {
        .table = table, .marks = find_marks(table), .corner = count_corner(table)};
    if (!read_rows(&rows) || !check_guess(table) ||
        !footer_check(&rows.footer, reading->path, reading->error))
        return false;
    if (table->csv.comments)
        builder_note(reading->builder, "left out %zu line%s of %s starting with #",
                     table->csv.comments, text_plural(table->csv.comments), reading->path);
    builder_note_bare_sum(reading->builder, reading->path);
    builder_check_cut_end(reading->builder, table->fields[table->width - 1], reading->window,
                          table->csv.line);
    return true;
}

/* A header may be longer than a block. */
static struct span peek_rows(struct text_window *window)
{
    enum { FEWEST_LINES = 8 };
    while (span_count(window->unread, '\n') < FEWEST_LINES && window->unread.length < MEBIBYTE &&
           window_widen(window, LONGEST_RECORD, "line"))
        continue;
    return window->unread;
}

static bool read_text(struct reading *reading)
{
    struct text_window *window = reading->window;
    struct span head = peek_rows(window);
    char delimiter = ANY_DELIMITER;
    if (reading->named == &tsv_format)
        delimiter = '\t';
    if (reading->named == &numbers_format)
        delimiter = NO_DELIMITER;
    struct layout layout = layout_detect(head, reading->window->ended, delimiter);
    window_take(window, layout.start, span_count((struct span){head.text, layout.start}, '\n'));
    if (layout.titles)
        builder_note(reading->builder, "%s is read from line %zu, below %zu line%s of other text",
                     reading->path, window->line, layout.titles, text_plural(layout.titles));
    builder_discover(reading->builder);
    if (layout.ambiguous && !reading->named)
        return reading_fail(reading, reading->window->line,
                            "each line may be one number or several columns; add a header, or "
                            "pass --input-format numbers or --input-format csv");
    if (layout.delimiter == NO_DELIMITER)
        return read_list(reading, &layout);
    struct csv_table table = {.reading = reading,
                              .layout = &layout,
                              .csv = {.delimiter = layout.delimiter,
                                      .wide_gaps = layout.wide_gaps,
                                      .has_comments = true}};
    bool sound = layout.is_one_row ? read_one_row(&table) : read_table(&table);
    csv_table_finish(&table);
    return sound;
}

static struct layout layout_of(const struct reading *reading)
{
    return layout_detect(reading->head, reading->window->ended, ANY_DELIMITER);
}

static bool detect_numbers(const struct reading *reading)
{
    struct layout layout = layout_of(reading);
    return layout.is_one_row || (layout.delimiter == NO_DELIMITER && !layout.has_header);
}

static bool detect_tsv(const struct reading *reading)
{
    return memchr(reading->head.text, '\t', reading->head.length) &&
           layout_of(reading).delimiter == '\t';
}

const struct format numbers_format = {
    .name = "numbers", .detect = detect_numbers, .read = read_text};
const struct format tsv_format = {.name = "tsv", .detect = detect_tsv, .read = read_text};
const struct format csv_format = {.name = "csv", .read = read_text};
