#include "read/csv/decimal_marks.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/csv/list.h"

/* A fraction such as 12,5 may be rare among whole numbers, so this looks further than the layout.
 */
enum { SAMPLE_ROWS = 500 };

struct tally {
    size_t points, commas, open, texts;
};

static void count_cell(struct tally *tally, struct span text)
{
    struct meaning meaning = cell_interpret(text, MARK_POINT);
    tally->points += meaning.mark == MARK_POINT;
    tally->commas += meaning.mark == MARK_COMMA;
    tally->texts += meaning.type == CELL_TEXT;
    tally->open += meaning.type == CELL_NUMBER && !meaning.mark && span_count(text, '.');
}

static void count_rows(struct span rows, const struct layout *layout, struct tally *tallies,
                       size_t width)
{
    struct csv csv = {
        .delimiter = layout->delimiter, .wide_gaps = layout->wide_gaps, .has_comments = true};
    for (size_t row = 0; rows.length && row < SAMPLE_ROWS; row++) {
        if (layout->delimiter == NO_DELIMITER) {
            count_cell(tallies, list_value(span_take_line(&rows)));
            continue;
        }
        struct csv_extent extent = csv_split(&csv, rows.text);
        if (extent.outcome != CSV_RECORD)
            break;
        for (size_t i = 0; i < csv.count && (i < width || layout->is_one_row); i++)
            count_cell(&tallies[layout->is_one_row ? 0 : i], csv.cells[i]);
        rows = span_after(rows, extent.size);
    }
    csv_release(&csv);
}

static enum decimal_mark prevailing(struct tally tally)
{
    return tally.commas > tally.points ? MARK_COMMA : tally.points ? MARK_POINT : MARK_UNKNOWN;
}

/* Between commas, a quoted "1,2" is too likely a list to speak for other columns. */
static enum decimal_mark common_mark(const struct tally *tallies, size_t width, char delimiter)
{
    struct tally all = {0};
    for (size_t i = 0; i < width; i++) {
        if (tallies[i].points + tallies[i].commas > tallies[i].texts) {
            all.points += tallies[i].points;
            all.commas += tallies[i].commas;
        }
    }
    return all.commas && (all.points || delimiter == ',') ? MARK_UNKNOWN : prevailing(all);
}

bool decimal_find_marks(struct span rows, const struct layout *layout, enum decimal_mark *marks,
                        size_t width)
{
    struct tally *tallies = memory_zeroed(width, sizeof *tallies);
    count_rows(rows, layout, tallies, width);
    enum decimal_mark common = common_mark(tallies, width, layout->delimiter);
    bool open = false;
    for (size_t i = 0; i < width; i++) {
        marks[i] = prevailing(tallies[i]) ? prevailing(tallies[i]) : common;
        open |= !marks[i] && tallies[i].open;
    }
    free(tallies);
    return open;
}
