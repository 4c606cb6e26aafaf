/* The parts of the text report, and the page that they write on. */
#ifndef STOCHGATE_REPORT_TEXT_TERMINAL_H
#define STOCHGATE_REPORT_TEXT_TERMINAL_H

#include "report/common/writers.h"

struct terminal {
    struct buffer *out;
    const struct report_style *style;
    size_t width;
    struct arena *arena;
};

/* An ink is the parameters of an ANSI colour sequence. */
#define INK_PLAIN NULL
#define INK_FAINT "2"

const char *terminal_ink(enum status status);

/* Adds the text, in that ink if colour is on. */
void terminal_paint(const struct terminal *terminal, const char *ink, const char *text);

/* Adds spaces to fill a column of `width` that holds `text`. */
void terminal_pad(const struct terminal *terminal, const char *text, size_t width);

/* Adds the text to a line that already holds `indent` columns, wraps it to that indent, and ends
 * the line. A word is never split, so names and paths can be copied and searched for. */
void terminal_wrap(const struct terminal *terminal, size_t indent, const char *text);

/* Ends the line, without its trailing spaces. */
void terminal_end_line(const struct terminal *terminal);

/* Leaves one blank line after whatever came before. */
void terminal_separate(const struct terminal *terminal);

enum { GRID_MOST_COLUMNS = 8, GRID_GAP = 2 };

/* Text in aligned columns. The owner frees `rows`. */
struct grid {
    struct grid_row {
        const char *cells[GRID_MOST_COLUMNS], *inks[GRID_MOST_COLUMNS];
    } * rows;
    size_t count, indent;
    size_t widths[GRID_MOST_COLUMNS]; /* a column of width 0 is left out */
    bool flush_right[GRID_MOST_COLUMNS];
    bool wraps; /* after a cell that is too wide, the row goes on in a new line */
};

/* Widens the column to hold each of its cells that is no wider than `widest`. */
void grid_widen(struct grid *grid, size_t column, size_t widest);
void grid_write(const struct terminal *terminal, const struct grid *grid);

/* The entries that have a row. Returns sentences on what was left out of every row. */
const char *terminal_check_table(const struct terminal *terminal, const struct digest *digest);

/* Whether the check has enough different values for a picture. */
bool terminal_can_draw(const struct check *check);
void terminal_picture(const struct terminal *terminal, const struct check *check);

#endif
