/* The first rows are split by each delimiter in turn, and the one that gives most of them the same
 * number of cells wins. The header is then the row whose cells are unlike those below it. */
#include "read/csv/layout.h"

#include "base/text/number.h"

/* A record that holds more than decoration. One with a fault holds the cells before the fault. */
struct sampled_row {
    struct span text, comment_above;
    size_t count, filled; /* of its cells, and of those that are not empty */
    size_t vote;          /* the number of columns that it suggests */
    bool starts_empty;
    bool counts_up;        /* it starts empty, and goes on with 0, 1, 2 and so on */
    enum cell_kind *kinds; /* by cell */
};

/* The first rows of a file under one delimiter. */
struct sampled_rows {
    struct span head;
    bool complete; /* the head is all of the file */
    struct arena *arena;
    struct layout layout;
    struct sampled_row *rows;
    size_t count;
    size_t agreeing;             /* rows that vote for `layout.width` */
    size_t numbers;              /* rows of several cells that are also one number, as 12,5 is */
    enum cell_kind *usual_kinds; /* by column; this and the next are set by survey_columns() */
    size_t most_filled;
};

/* The columns that a row suggests. It is one where the split only cut a number from its unit or
 * comment, or where blanks follow another delimiter, as in "a, b". */
static size_t count_columns(const struct csv *csv, struct span text)
{
    struct span whole = span_trim(text), value = list_value(whole);
    if (csv->count == 1 || !value.length)
        return 1;
    bool has_suffix = csv->delimiter == ' ' && !byte_is_digit(value.text[value.length - 1]);
    if ((has_suffix || value.length < whole.length) && cell_kind_of(value) == KIND_NUMBER)
        return 1;
    for (size_t i = 0; csv->delimiter == ' ' && i + 1 < csv->count; i++)
        if (csv->cells[i].length && strchr(",;|", csv->cells[i].text[csv->cells[i].length - 1]))
            return 1;
    return csv->count;
}

/* For a row whose first cell is empty. */
static bool counts_up(const struct csv *csv)
{
    size_t filled = csv_filled(csv);
    for (size_t i = 0; i < filled; i++)
        if (!span_is(csv->cells[i + 1], number_exact((double)i).text))
            return false;
    return filled;
}

/* Adds the row and counts its vote. Of two widths, the first to get the most votes wins. */
static void add_row(struct sampled_rows *split, const struct csv *csv, struct span text,
                    struct span comment)
{
    struct sampled_row *row = &split->rows[split->count++];
    *row = (struct sampled_row){.text = text,
                                .comment_above = comment,
                                .count = csv->count,
                                .filled = csv_filled(csv),
                                .vote = count_columns(csv, text),
                                .starts_empty = !csv->cells->length,
                                .counts_up = !csv->cells->length && counts_up(csv),
                                .kinds = arena_array(split->arena, csv->count, sizeof *row->kinds)};
    for (size_t i = 0; i < csv->count; i++)
        row->kinds[i] = cell_kind_of(csv->cells[i]);
    split->numbers += row->vote > 1 && cell_kind_of(text) == KIND_NUMBER;
    size_t agreeing = 0;
    for (size_t i = 0; row->vote > 1 && i < split->count; i++)
        agreeing += split->rows[i].vote == row->vote;
    if (agreeing > split->agreeing) {
        split->agreeing = agreeing;
        split->layout.width = row->vote;
    }
}

/* The rows of `rest`, which runs to the end of the head of `file`. */
static struct sampled_rows split_rows(const struct sampled_rows *file, struct span rest,
                                      struct layout layout)
{
    struct sampled_rows split = {file->head, file->complete, file->arena, .layout = layout};
    split.rows = arena_array(split.arena, LAYOUT_SAMPLE_ROWS, sizeof *split.rows);
    struct csv csv = {
        .delimiter = layout.delimiter, .wide_gaps = layout.wide_gaps, .has_comments = true};
    for (struct span comment = {0}; rest.length && split.count < LAYOUT_SAMPLE_ROWS;) {
        struct csv_extent extent = csv_split(&csv, rest.text);
        struct span text = {rest.text, extent.size};
        rest = span_after(rest, extent.outcome == CSV_RECORD ? extent.size : rest.length);
        if (!rest.length && !split.complete && split.count)
            break; /* the head may have cut this record short */
        if (!csv.count)
            comment = text;
        else if (extent.outcome != CSV_RECORD || (csv_filled(&csv) && !list_is_decoration(text)))
            add_row(&split, &csv, text, comment);
    }
    csv_release(&csv);
    return split;
}

/* A tie goes to the earlier, as a comma is likelier than a tab to be inside a cell. */
static struct sampled_rows choose_delimiter(const struct sampled_rows *file, char named)
{
    static const struct layout choices[] = {{.delimiter = '\t'},
                                            {.delimiter = ';'},
                                            {.delimiter = '|'},
                                            {.delimiter = ','},
                                            {.delimiter = ' ', .wide_gaps = true},
                                            {.delimiter = ' '}};
    if (named != ANY_DELIMITER)
        return split_rows(file, file->head, (struct layout){.delimiter = named});
    struct sampled_rows best = {.count = 1};
    for (size_t i = 0; i < COUNT_OF(choices) && best.agreeing < best.count; i++) {
        if (!memchr(file->head.text, choices[i].delimiter, file->head.length))
            continue;
        struct sampled_rows split = split_rows(file, file->head, choices[i]);
        bool is_prose = split.layout.delimiter == ' ' && 2 * split.agreeing <= split.count;
        if (!is_prose && split.agreeing * best.count > best.agreeing * split.count)
            best = split;
    }
    return best.agreeing ? best : split_rows(file, file->head, (struct layout){.delimiter = ','});
}

/* Finds the commonest kind of cell in each column, and gives the number of columns of text. */
static size_t survey_columns(struct sampled_rows *split)
{
    size_t texts = 0, width = split->layout.width;
    split->usual_kinds = arena_array(split->arena, width, sizeof *split->usual_kinds);
    for (size_t column = 0; column < width; column++) {
        size_t counts[KIND_COUNT] = {0}, most = 1;
        for (const struct sampled_row *row = split->rows; row < split->rows + split->count; row++) {
            if (row->count == width && row->filled > split->most_filled)
                split->most_filled = row->filled;
            if (row->count == width)
                counts[row->kinds[column]]++;
        }
        for (enum cell_kind kind = KIND_TEXT; kind < KIND_COUNT; kind++) {
            if (counts[kind] >= most) {
                most = counts[kind];
                split->usual_kinds[column] = kind;
            }
        }
        texts += split->usual_kinds[column] == KIND_TEXT;
    }
    return texts;
}

/* Whether, in some column of numbers or booleans, the row has a cell that is `usual`, or not. */
static bool has_cell(const struct sampled_rows *split, const struct sampled_row *row, bool usual)
{
    for (size_t i = 0; i < row->count && i < split->layout.width; i++)
        if (split->usual_kinds[i] > KIND_TEXT && row->kinds[i] != KIND_EMPTY &&
            (row->kinds[i] == split->usual_kinds[i]) == usual)
            return true;
    return false;
}

static struct layout start_at(const struct sampled_rows *split, const struct sampled_row *row,
                              size_t titles, bool is_header)
{
    struct layout layout = split->layout;
    layout.start = (size_t)(row->text.text - split->head.text);
    layout.titles = titles;
    layout.has_header = is_header;
    return layout;
}

/* Starts at a row that names most columns, if there is one above the first row of data. */
static bool find_full_header(const struct sampled_rows *split, struct layout *layout)
{
    for (size_t i = 0; i < split->count; i++) {
        const struct sampled_row *row = &split->rows[i];
        /* A header above rows that end in a delimiter is a cell short. */
        if (row->count != split->layout.width &&
            (row->count < 2 || row->count != split->most_filled))
            continue;
        bool is_data = has_cell(split, row, true);
        /* A header may leave the first column, of row names, unnamed. */
        if (2 * (row->filled + (!is_data && row->starts_empty)) > split->most_filled) {
            *layout = start_at(split, row, i, true);
            return !is_data;
        }
    }
    return false;
}

/* Only a lone cell of text is passed over, so that a ragged row is refused rather than lost. */
static struct layout start_at_first_row(const struct sampled_rows *split)
{
    for (size_t i = 0; i < split->count; i++) {
        const struct sampled_row *row = &split->rows[i];
        if (split->most_filled > 1 && row->filled == 1 && row->kinds[0] == KIND_TEXT)
            continue;
        bool is_header = has_cell(split, row, false) || !has_cell(split, row, true);
        if (is_header || !row->comment_above.length)
            return start_at(split, row, i, is_header);
        /* NumPy and gnuplot put the header in a comment. */
        struct span names =
            span_between(row->comment_above.text + 1, split->head.text + split->head.length);
        const struct sampled_row *header = split_rows(split, names, split->layout).rows;
        is_header = header->text.text == names.text && header->count == split->layout.width &&
                    !has_cell(split, header, true);
        return start_at(split, is_header ? header : row, i, is_header);
    }
    struct layout layout = split->layout;
    layout.has_header = true;
    return layout;
}

/* pandas heads a table that has no names with ",0,1,2", and numbers each row below. */
static bool find_numbered_header(const struct sampled_rows *split, struct layout *layout)
{
    size_t first = 0;
    while (first < split->count && split->rows[first].filled == 1 &&
           split->rows[first].kinds[0] == KIND_TEXT)
        first++;
    if (first == split->count || !split->rows[first].counts_up)
        return false;
    for (size_t i = first + 1; i < split->count; i++)
        if (split->rows[i].starts_empty)
            return false;
    *layout = start_at(split, &split->rows[first], first, true);
    return true;
}

/* Whether the row's cells are a few words each, and no values. */
static bool has_only_names(const struct sampled_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (row->kinds[i] >= KIND_TRUTH)
            return false;
    return span_count(row->text, ' ') <= 2 * row->count;
}

/* Under a header on the first line, ragged rows are slips in a table. Blanks divide any text. */
static bool is_loose(const struct sampled_rows *split, const struct layout *layout, size_t texts)
{
    if (layout->delimiter == ' ' || !split->count)
        return split->count;
    if (layout->has_header && !layout->titles && has_only_names(split->rows))
        return false;
    size_t ragged = 0;
    for (size_t i = layout->titles; i < split->count; i++)
        ragged += split->rows[i].count != layout->width;
    return ragged > 1 || texts == layout->width || 2 * split->agreeing < split->count;
}

static struct layout lay_out_table(struct sampled_rows *split)
{
    struct layout layout;
    split->layout.width += !split->layout.width;
    size_t texts = survey_columns(split);
    if (!find_numbered_header(split, &layout) && !find_full_header(split, &layout))
        layout = start_at_first_row(split);
    /* A header with no rows may have a column named `passed`. */
    layout.has_header |= split->count == 1 && texts && has_only_names(split->rows);
    layout.is_one_row = split->count == 1 && !layout.has_header && !texts;
    layout.is_loose = is_loose(split, &layout, texts);
    layout.is_wordy = texts == layout.width && (layout.delimiter == ' ' || layout.width == 1) &&
                      memchr(split->head.text, ' ', split->head.length);
    /* Text split at single spaces, with no column of numbers, is one column of sentences. */
    if (layout.delimiter == ' ' && !layout.wide_gaps && texts == layout.width)
        return (struct layout){
            .delimiter = ',', .width = 1, .has_header = true, .is_loose = true, .is_wordy = true};
    return layout;
}

static bool starts_with_plain_number(struct span rest)
{
    struct span value = {0};
    double number;
    /* The tab may end an empty cell, as in pandas' header, rather than indent a list. */
    const char *line_end = memchr(rest.text, '\n', rest.length);
    if (span_starts(rest, "\t0") && line_end && line_end[1] > ' ')
        return false;
    while (rest.length && !value.length)
        value = list_value(span_take_line(&rest));
    return value.length && number_scan(value.text, value.length, &number) == value.length;
}

/* Excel's way to name the delimiter. Returns the size of the line, or 0. */
static size_t read_separator_line(struct span head, char *delimiter)
{
    static const char start[] = "sep=";
    struct span rest = head, line = span_take_line(&rest);
    if (span_starts(line, "\"") && line.length > 1)
        line = (struct span){line.text + 1, line.length - 2};
    if (line.length < sizeof start || strncasecmp(line.text, start, strlen(start)) != 0 ||
        !strchr(",;|:\t ", line.text[strlen(start)]))
        return 0;
    *delimiter = line.text[strlen(start)];
    return head.length - rest.length;
}

/* Whether a list's header is really a table's, such as "a,b", under which a lone value is a ragged
 * row. With a blank after the delimiter, as in "Time, ms", it may be one name. */
static bool has_delimited_header(struct span head, const struct layout *list, char delimiter)
{
    struct span rest = span_after(head, list->start);
    struct span name = list_value(span_take_line(&rest));
    const char *found = list->has_header ? memchr(name.text, delimiter, name.length) : NULL;
    return found && delimiter != ' ' && found[1] != ' ';
}

static struct layout lay_out(const struct sampled_rows *file, char delimiter)
{
    struct layout list;
    bool is_list = list_lay_out(file->head, &list);
    if (delimiter == NO_DELIMITER || starts_with_plain_number(file->head))
        return list;
    struct sampled_rows split = choose_delimiter(file, delimiter);
    if (is_list && 2 * split.agreeing <= split.count &&
        !has_delimited_header(file->head, &list, split.layout.delimiter))
        return list;
    struct layout table = lay_out_table(&split);
    if (table.has_header || delimiter != ANY_DELIMITER || split.numbers < split.agreeing)
        return table;
    table.ambiguous = true;
    return split.agreeing < split.count ? list : table;
}

struct layout layout_detect(struct span head, bool complete, char delimiter)
{
    struct arena arena = {0};
    size_t skipped = read_separator_line(head, &delimiter);
    struct sampled_rows file = {span_after(head, skipped), complete, .arena = &arena};
    struct layout layout = lay_out(&file, delimiter);
    layout.start += skipped;
    arena_release(&arena);
    return layout;
}
