/* The parts of the HTML report. The page has no script and loads nothing. */
#ifndef STOCHGATE_REPORT_HTML_HTML_H
#define STOCHGATE_REPORT_HTML_HTML_H

#include "report/common/writers.h"

/* The contents of the style element. */
void html_style(struct buffer *out);

/* A check's line of the forest plot: its interval against its tolerance or limits. */
void html_forest(struct buffer *out, const struct check *check);

/* The labels above the forest plot. */
void html_forest_scale(struct buffer *out);

/* Figures of the two distributions and of the change by quantile, where there are values. */
void html_figures(struct buffer *out, struct arena *arena, const struct check *check);

#endif
