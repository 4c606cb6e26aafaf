#include "read/csv/layout.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/number.h"
#include "read/csv/list.h"

struct sample {
    struct span head;
    bool complete;
};

/* The sample's records under one delimiter. */
struct walk {
    struct csv csv;
    struct sample sample;
    struct span record, comment; /* the latest of each */
    size_t offset, count;
};

static struct walk walk_start(struct sample sample, const struct layout *layout)
{
    return (struct walk){.sample = sample,
                         .csv = {.delimiter = layout->delimiter,
                                 .wide_gaps = layout->wide_gaps,
                                 .has_comments = true}};
}

/* Releases the walk at its end. A faulty record counts as the cells before the fault. */
static bool walk_next(struct walk *walk)
{
    struct span head = walk->sample.head;
    while (walk->offset < head.length && walk->count < LAYOUT_SAMPLE_ROWS) {
        struct span rest = span_after(head, walk->offset);
        struct csv_extent extent = csv_split(&walk->csv, rest.text);
        walk->record = (struct span){rest.text, extent.size};
        if (extent.outcome != CSV_RECORD)
            extent.size = rest.length;
        walk->offset += extent.size;
        if (walk->offset == head.length && !walk->sample.complete && walk->count)
            break;
        if (!walk->csv.count)
            walk->comment = walk->record;
        else if (extent.outcome != CSV_RECORD ||
                 (csv_filled(&walk->csv) && !list_is_decoration(walk->record)))
            return ++walk->count;
    }
    csv_release(&walk->csv);
    return false;
}

static size_t offset_of(struct sample sample, struct span part)
{
    return (size_t)(part.text - sample.head.text);
}

/* Blanks do not part 12 from its unit or its comment, nor the cells of "a, b". */
static size_t count_cells(const struct walk *walk)
{
    struct span whole = span_trim(walk->record), value = list_value(whole);
    if (walk->csv.count == 1 || !value.length)
        return 1;
    bool has_suffix = walk->csv.delimiter == ' ' && !byte_is_digit(value.text[value.length - 1]);
    if ((has_suffix || value.length < whole.length) && kind_of(value) == KIND_NUMBER)
        return 1;
    for (size_t i = 0; walk->csv.delimiter == ' ' && i + 1 < walk->csv.count; i++) {
        struct span cell = walk->csv.cells[i];
        if (cell.length && strchr(",;|", cell.text[cell.length - 1]))
            return 1;
    }
    return walk->csv.count;
}

/* How well a delimiter fits. */
struct vote {
    struct layout layout;
    size_t records, agreeing;
    size_t numbers; /* agreeing records that are also one number */
};

static struct vote hold_vote(struct sample sample, struct layout layout)
{
    struct vote vote = {.layout = layout};
    size_t widths[LAYOUT_SAMPLE_ROWS];
    for (struct walk walk = walk_start(sample, &layout); walk_next(&walk);) {
        size_t width = widths[vote.records++] = count_cells(&walk), agreeing = 0;
        vote.numbers += width > 1 && kind_of(walk.record) == KIND_NUMBER;
        for (size_t i = 0; width > 1 && width != vote.layout.width && i < vote.records; i++)
            agreeing += widths[i] == width;
        if (width == vote.layout.width) {
            vote.agreeing++;
        } else if (agreeing > vote.agreeing) {
            vote.agreeing = agreeing;
            vote.layout.width = width;
        }
    }
    return vote;
}

/* A tie goes to the earlier, as a comma is likelier than a tab to be inside a cell. */
static struct vote choose_delimiter(struct sample sample, char named)
{
    static const struct layout choices[] = {{.delimiter = '\t'},
                                            {.delimiter = ';'},
                                            {.delimiter = '|'},
                                            {.delimiter = ','},
                                            {.delimiter = ' ', .wide_gaps = true},
                                            {.delimiter = ' '}};
    if (named != ANY_DELIMITER)
        return hold_vote(sample, (struct layout){.delimiter = named});
    struct vote best = {.layout.delimiter = ',', .records = 1};
    for (size_t i = 0; i < COUNT_OF(choices) && best.agreeing < best.records; i++) {
        if (!memchr(sample.head.text, choices[i].delimiter, sample.head.length))
            continue;
        struct vote vote = hold_vote(sample, choices[i]);
        bool is_prose = vote.layout.delimiter == ' ' && 2 * vote.agreeing <= vote.records;
        if (!is_prose && vote.agreeing * best.records > best.agreeing * vote.records)
            best = vote;
    }
    return best;
}

/* What most of the sample's rows hold. */
struct body {
    enum kind *kinds; /* by column */
    size_t width, filled;
};

static struct body survey_body(struct sample sample, const struct layout *layout)
{
    struct body body = {memory_zeroed(layout->width, sizeof *body.kinds), layout->width, 0};
    uint16_t(*counts)[KIND_COUNT] = memory_zeroed(body.width, sizeof *counts);
    for (struct walk walk = walk_start(sample, layout); walk_next(&walk);) {
        if (walk.csv.count != body.width)
            continue;
        for (size_t i = 0; i < body.width; i++)
            counts[i][kind_of(walk.csv.cells[i])]++;
        if (csv_filled(&walk.csv) > body.filled)
            body.filled = csv_filled(&walk.csv);
    }
    for (size_t i = 0; i < body.width; i++) {
        counts[i][KIND_EMPTY] = 0;
        for (enum kind kind = KIND_TEXT; kind < KIND_COUNT; kind++)
            if (counts[i][kind] && counts[i][kind] >= counts[i][body.kinds[i]])
                body.kinds[i] = kind;
    }
    free(counts);
    return body;
}

/* In how many columns of numbers or booleans a record is like the body, and in how many not. */
struct likeness {
    size_t alike, unlike;
};

static struct likeness compare_to_body(const struct csv *csv, const struct body *body)
{
    struct likeness likeness = {0};
    for (size_t i = 0; i < csv->count && i < body->width; i++) {
        enum kind kind = kind_of(csv->cells[i]);
        likeness.alike += body->kinds[i] > KIND_TEXT && kind == body->kinds[i];
        likeness.unlike +=
            body->kinds[i] > KIND_TEXT && kind != body->kinds[i] && kind != KIND_EMPTY;
    }
    return likeness;
}

/* Looks above the first row of data for a record that names most columns. The corner may be empty.
 */
static bool find_full_header(struct sample sample, const struct body *body, struct layout *layout)
{
    struct walk walk = walk_start(sample, layout);
    while (walk_next(&walk)) {
        const struct csv *csv = &walk.csv;
        /* A header above rows that end in a delimiter is a cell short. */
        if (csv->count != body->width && (csv->count < 2 || csv->count != body->filled))
            continue;
        bool alike = compare_to_body(csv, body).alike;
        bool full = !alike && 2 * (csv_filled(csv) + !csv->cells->length) > body->filled;
        if (full || (alike && 2 * csv_filled(csv) > body->filled)) {
            layout->has_header = full;
            layout->start = offset_of(sample, walk.record);
            layout->titles = walk.count - 1;
            csv_release(&walk.csv);
            return full;
        }
    }
    return false;
}

/* NumPy and gnuplot put the header in a comment. */
static void adopt_comment(struct sample sample, struct span comment, const struct body *body,
                          struct layout *layout)
{
    struct walk walk = walk_start(sample, layout);
    walk.offset = offset_of(sample, comment) + 1;
    if (!walk_next(&walk))
        return;
    if (walk.record.text == comment.text + 1 && walk.csv.count == body->width &&
        !compare_to_body(&walk.csv, body).alike) {
        layout->has_header = true;
        layout->start = offset_of(sample, walk.record);
    }
    csv_release(&walk.csv);
}

/* Only a lone cell of text is passed over, so that a ragged row is refused rather than lost. */
static void start_at_first_row(struct sample sample, const struct body *body, struct layout *layout)
{
    struct walk walk = walk_start(sample, layout);
    layout->start = layout->titles = 0;
    layout->has_header = true;
    while (walk_next(&walk)) {
        const struct csv *csv = &walk.csv;
        if (body->filled > 1 && csv_filled(csv) == 1 && kind_of(*csv->cells) == KIND_TEXT)
            continue;
        struct likeness likeness = compare_to_body(csv, body);
        layout->has_header = likeness.unlike || !likeness.alike;
        layout->start = offset_of(sample, walk.record);
        layout->titles = walk.count - 1;
        if (!layout->has_header && walk.comment.length)
            adopt_comment(sample, walk.comment, body, layout);
        csv_release(&walk.csv);
        return;
    }
}

static struct layout lay_out_table(struct sample sample, struct vote vote)
{
    struct layout layout = vote.layout;
    layout.width += !layout.width;
    struct body body = survey_body(sample, &layout);
    if (!find_full_header(sample, &body, &layout))
        start_at_first_row(sample, &body, &layout);
    size_t texts = 0;
    for (size_t i = 0; i < body.width; i++)
        texts += body.kinds[i] == KIND_TEXT;
    free(body.kinds);
    layout.is_one_row = vote.records == 1 && !layout.has_header && !texts;
    /* Words alone are one column of sentences. */
    if (layout.delimiter == ' ' && !layout.wide_gaps && texts == body.width)
        return (struct layout){.delimiter = ',', .width = 1, .has_header = true};
    return layout;
}

static bool starts_with_plain_number(struct span rest)
{
    struct span value = {0};
    double number;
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

/* Under "a,b" a lone value is a ragged row. "Time, ms" may be one name. */
static bool has_delimited_header(struct sample sample, const struct layout *list, char delimiter)
{
    struct span rest = span_after(sample.head, list->start);
    struct span name = list_value(span_take_line(&rest));
    const char *found = list->has_header ? memchr(name.text, delimiter, name.length) : NULL;
    return found && delimiter != ' ' && found[1] != ' ';
}

static struct layout lay_out(struct sample sample, char delimiter)
{
    struct layout list;
    bool is_list = list_lay_out(sample.head, &list);
    if (delimiter == NO_DELIMITER || starts_with_plain_number(sample.head))
        return list;
    struct vote vote = choose_delimiter(sample, delimiter);
    if (is_list && 2 * vote.agreeing <= vote.records &&
        !has_delimited_header(sample, &list, vote.layout.delimiter))
        return list;
    struct layout table = lay_out_table(sample, vote);
    if (table.has_header || delimiter != ANY_DELIMITER || vote.numbers < vote.agreeing)
        return table;
    table.ambiguous = true;
    return vote.agreeing < vote.records ? list : table;
}

struct layout layout_detect(struct span head, bool complete, char delimiter)
{
    size_t skipped = read_separator_line(head, &delimiter);
    struct layout layout = lay_out((struct sample){span_after(head, skipped), complete}, delimiter);
    layout.start += skipped;
    return layout;
}
