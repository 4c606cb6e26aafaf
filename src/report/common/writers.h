/* The writers behind the table in report.c, each of which appends a report, and what they share. */
#ifndef STOCHGATE_REPORT_COMMON_WRITERS_H
#define STOCHGATE_REPORT_COMMON_WRITERS_H

#include "report/common/phrases.h"

enum verbosity { VERBOSITY_QUIET = -1, VERBOSITY_NORMAL, VERBOSITY_VERBOSE };

struct report_style {
    enum verbosity verbosity;
    bool color;
    bool unicode; /* the locale is UTF-8 */
    size_t width; /* of the terminal; 0 if the report goes elsewhere */
};

typedef void report_writer(struct buffer *out, const struct result *result,
                           const struct report_style *style);

report_writer report_write_text, report_write_json, report_write_markdown, report_write_junit,
    report_write_github, report_write_html;

/* Appends `pattern` with each "%s" replaced by the next string, escaped for the text or a quoted
 * attribute of XML or HTML. No other conversion exists. The strings must come from phrases.h, which
 * removes the characters that XML cannot hold. */
void markup_add(struct buffer *out, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* Which findings a short report explains, when there are too many to read. Starts zeroed. */
struct top_findings {
    size_t measured[STATUS_COUNT], unmeasured[STATUS_COUNT];
    size_t left_out;
};

/* How many checks from `first` on can share one sentence, as when a slice is gone from every
 * metric; at least 1. */
size_t top_findings_count_alike(const struct result *result, size_t first);

/* Whether to explain this check and those like it, `count` in all. Offer them in the result's
 * order. */
bool top_findings_admit(struct top_findings *top, const struct check *check, size_t count);

#endif
