/* A result as text for people and for programs. */
#ifndef STOCHGATE_REPORT_REPORT_H
#define STOCHGATE_REPORT_REPORT_H

#include "report/common/writers.h"

struct report_format {
    const char *name;
    report_writer *write;
};

/* NULL, with the nearest name in the error, if there is no such format. */
const struct report_format *report_format_find(const char *name, struct error *error);

/* The formats' names by index; NULL past the last. */
const char *report_format_name(size_t index);

#endif
