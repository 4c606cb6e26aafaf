/* The parts of the text report, and the page that they write on. */
#ifndef STOCHGATE_REPORT_TEXT_TERMINAL_H
#define STOCHGATE_REPORT_TEXT_TERMINAL_H

#include "report/report.h"

struct terminal {
    struct buffer *out;
    const struct report_style *style;
    size_t width;
    struct arena *arena;
};

/* SGR parameters. */
#define INK_PLAIN ""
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

/* A row for each check that has numbers; the rows past a screenful are counted instead. */
void terminal_table(const struct terminal *terminal, const struct result *result);

/* Whether the check has enough different values for a picture. */
bool terminal_can_draw(const struct check *check);
void terminal_picture(const struct terminal *terminal, const struct check *check);

#endif
