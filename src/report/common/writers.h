/* The writers behind the table in report.c. Each appends one whole report. */
#ifndef STOCHGATE_REPORT_COMMON_WRITERS_H
#define STOCHGATE_REPORT_COMMON_WRITERS_H

#include "base/memory/buffer.h"
#include "gate/result/result.h"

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

#endif
