/* What k6's metrics mean. Its CSV does not say, and its JSON gives no directions. */
#ifndef STOCHGATE_FORMATS_LOAD_TESTS_K6_METRICS_H
#define STOCHGATE_FORMATS_LOAD_TESTS_K6_METRICS_H

#include "formats/common/tool.h"

#define K6_DROPPED "dropped_iterations"
#define K6_GRPC_FAILED "grpc_req_failed"

/* The tags that say what a point is about; each is empty if it is not there. */
struct k6_tags {
    struct span method, name, url, check, group, expected, status;
};

/* The protocol of a call that a metric times. */
enum k6_protocol { K6_NO_CALL, K6_HTTP, K6_GRPC, K6_WEBSOCKET, K6_BROWSER };

struct k6_meaning {
    struct metric_form form;
    enum k6_protocol protocol;
    bool counts_calls; /* it has one point for each call */
    bool is_custom;    /* a script or an extension made it */
};

/* `type` and `contains` are from the JSON's declaration, or empty. The name is borrowed. */
struct k6_meaning k6_meaning_of(const char *name, struct span type, struct span contains);

/* Whether a metric with this unit, which may be NULL, is a counter. */
bool k6_is_counter(const char *unit);

bool k6_call_failed(enum k6_protocol protocol, const struct k6_tags *tags);

/* The metric that counts such a failed call by default, or NULL. */
const char *k6_failure_rate(enum k6_protocol protocol, const struct k6_tags *tags);

/* Whether a tag says what was asked for, rather than how it went or what the endpoint says. */
bool k6_tag_tells_apart(struct span tag);

#endif
