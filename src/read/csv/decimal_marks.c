/* Whether each column of a text table has decimal points or decimal commas. */
#include "read/csv/layout.h"

#include <stdlib.h>

#include "base/memory/memory.h"

/* More than LAYOUT_SAMPLE_ROWS, as a fraction such as 12,5 may be rare among whole numbers. */
enum { SAMPLE_ROWS = 500 };

struct mark_counts {
    size_t points, commas, undecided, texts;
};

static void count_cell(struct mark_counts *counts, struct span text)
{
    struct meaning meaning = cell_interpret(text, MARK_POINT);
    counts->points += meaning.mark == MARK_POINT;
    counts->commas += meaning.mark == MARK_COMMA;
    counts->texts += meaning.type == CELL_TEXT;
    counts->undecided += meaning.type == CELL_NUMBER && !meaning.mark && span_count(text, '.');
}

static void count_rows(struct span rows, const struct layout *layout, struct mark_counts *columns,
                       size_t width)
{
    struct csv csv = {
        .delimiter = layout->delimiter, .wide_gaps = layout->wide_gaps, .has_comments = true};
    for (size_t row = 0; rows.length && row < SAMPLE_ROWS; row++) {
        if (layout->delimiter == NO_DELIMITER) {
            count_cell(columns, list_value(span_take_line(&rows)));
            if (columns->points > SAMPLE_ROWS / 2)
                break; /* the rest cannot outvote them */
            continue;
        }
        struct csv_extent extent = csv_split(&csv, rows.text);
        if (extent.outcome != CSV_RECORD)
            break;
        for (size_t i = 0; i < csv.count && (i < width || layout->is_one_row); i++)
            count_cell(&columns[layout->is_one_row ? 0 : i], csv.cells[i]);
        rows = span_after(rows, extent.size);
    }
    csv_release(&csv);
}

static enum decimal_mark prevailing(struct mark_counts counts)
{
    return counts.commas > counts.points ? MARK_COMMA : counts.points ? MARK_POINT : MARK_UNKNOWN;
}

/* The mark that the columns of numbers agree on. In a comma-separated file a quoted "1,2" is
 * likely a list, so there a comma proves nothing about the other columns. */
static enum decimal_mark common_mark(const struct mark_counts *columns, size_t width,
                                     char delimiter)
{
    struct mark_counts all = {0};
    for (size_t i = 0; i < width; i++) {
        if (columns[i].points + columns[i].commas > columns[i].texts) {
            all.points += columns[i].points;
            all.commas += columns[i].commas;
        }
    }
    return all.commas && (all.points || delimiter == ',') ? MARK_UNKNOWN : prevailing(all);
}

bool decimal_find_marks(struct span rows, const struct layout *layout, enum decimal_mark *marks,
                        size_t width)
{
    struct mark_counts *columns = memory_zeroed(width, sizeof *columns);
    count_rows(rows, layout, columns, width);
    enum decimal_mark common = common_mark(columns, width, layout->delimiter);
    bool undecided = false;
    for (size_t i = 0; i < width; i++) {
        marks[i] = prevailing(columns[i]) ? prevailing(columns[i]) : common;
        undecided |= !marks[i] && columns[i].undecided;
    }
    free(columns);
    return undecided;
}
