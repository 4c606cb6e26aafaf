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

#endif
