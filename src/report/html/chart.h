/* One series over its runs, as inline SVG. */
#ifndef STOCHGATE_REPORT_HTML_CHART_H
#define STOCHGATE_REPORT_HTML_CHART_H

#include "history/result/review.h"

enum { CHART_MOST_COLUMNS = 1000 };

struct chart {
    const char *const *names; /* of the runs */
    const double *values, *adjusted;
    size_t count;
    const char *unit;

    const struct plateau *plateaus;
    size_t plateau_count;
    const struct step *steps; /* between the plateaus */
    const size_t *spikes;
    size_t spike_count;
    const struct accepted_level *accepted;
    const struct plateau *reference; /* its level is carried on to the end; or NULL */

    size_t marked;          /* the runs from this one on stand out, in the colour of the status */
    const char *marked_are; /* what they are, for the legend */

    /* These bound its size. */
    size_t columns;  /* runs that share one are drawn as their range */
    bool names_each; /* pointing at a run shows its name and value */
};

/* Writes a figure; nothing if there is no value. */
void html_chart(struct buffer *out, struct arena *arena, const struct chart *chart);

/* The chart of a check that was judged against a history, on a page with `charts` of them. */
void html_trend(struct buffer *out, struct arena *arena, const struct check *check, size_t charts);

/* Sets `columns` and `names_each` so that a page of `charts` stays within a few megabytes. */
void chart_fit_page(struct chart *chart, size_t charts);

#endif
