/* The parts of the HTML report. The page has no script and loads nothing. */
#ifndef STOCHGATE_REPORT_HTML_HTML_H
#define STOCHGATE_REPORT_HTML_HTML_H

#include "report/common/writers.h"

/* The contents of the style element. */
void html_style(struct buffer *out);

/* All up to the body. `style` is added to the usual one. Here and below, texts must come from
 * phrases.h, and are escaped. */
void html_head(struct buffer *out, const char *verdict, const char *counts, const char *style);

/* A sign for each status, so that none rests on colour. */
const char *html_mark(enum status status);
void html_status(struct buffer *out, enum status status);

/* An entry of a description list; nothing if `meaning` is empty. */
void html_term(struct buffer *out, const char *term, const char *meaning);

/* A name whose line may break after a slash, where browsers would break it inside a word. */
void html_breakable(struct buffer *out, struct arena *arena, const char *text);

/* A check's line of the forest plot: its interval against its tolerance or limits. */
void html_forest(struct buffer *out, const struct check *check);

/* The labels above the forest plot. */
void html_forest_scale(struct buffer *out);

/* A section that lists the entries that are not drawn, until `out` is `end` bytes long. */
void html_list(struct buffer *out, const struct digest *digest, const bool *drawn, size_t end);

/* Figures of the two distributions and of the change by quantile, where there are values. */
void html_figures(struct buffer *out, struct arena *arena, const struct check *check);

#endif
