/* What the readers of load tests have in common. */
#ifndef STOCHGATE_FORMATS_LOAD_TESTS_REQUESTS_H
#define STOCHGATE_FORMATS_LOAD_TESTS_REQUESTS_H

#include "formats/common/tool.h"

#define ENDPOINT_COLUMN "endpoint"

struct request_counts {
    size_t total, failed;
};

/* Appends a name. A URL loses its user, password and query, which may be secret and would split one
 * endpoint into many. */
void requests_add_url(struct buffer *endpoint, struct span url);

/* What stands for the time of a failed request, which is often short and would pass for an
 * improvement. Where the failure rate `rate` is gated the time does not apply; else it is missing,
 * so that failures still reach the verdict. `rate` may be NULL. */
double requests_failed_time(const struct reading *reading, const char *rate);

/* Says how many of a file's requests failed. */
void requests_report(const struct reading *reading, struct request_counts counts);

#endif
