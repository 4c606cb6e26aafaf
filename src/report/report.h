/* A result as text for people and for programs. */
#ifndef STOCHGATE_REPORT_REPORT_H
#define STOCHGATE_REPORT_REPORT_H

#include "base/memory/buffer.h"
#include "gate/result/result.h"

enum verbosity { VERBOSITY_QUIET = -1, VERBOSITY_NORMAL, VERBOSITY_VERBOSE };

struct report_style {
    enum verbosity verbosity;
    bool color;
    bool unicode; /* the locale is UTF-8 */
    size_t width; /* of the terminal; 0 if the report goes elsewhere */
};

struct report_format {
    const char *name;
    void (*write)(struct buffer *out, const struct result *result,
                  const struct report_style *style);
};

/* NULL, with the nearest name in the error, if there is no such format. */
const struct report_format *report_format_find(const char *name, struct error *error);

/* The formats' names by index; NULL past the last. */
const char *report_format_name(size_t index);

#endif
