#include "formats/load_tests/k6_metrics.h"

static const char COUNT_RATE[] = "/s", DATA_RATE[] = "B/s";

static const struct k6_meaning built_in[] = {
    {{"http_req_duration", "ms", .better = BETTER_LOWER}, K6_HTTP, .counts_calls = true},
    {{"grpc_req_duration", "ms", .better = BETTER_LOWER}, K6_GRPC, .counts_calls = true},
    {{"ws_connecting", "ms", .better = BETTER_LOWER}, K6_WEBSOCKET, .counts_calls = true},
    {.form = {"http_req_failed", .better = BETTER_LOWER}},
    {.form = {K6_GRPC_FAILED, .better = BETTER_LOWER}},
    {.form = {"checks", .better = BETTER_HIGHER}},
    {.form = {"browser_web_vital_cls", .better = BETTER_LOWER}},
    {.form = {"browser_web_vital_fcp", "ms", .better = BETTER_LOWER}},
    {.form = {"browser_web_vital_fid", "ms", .better = BETTER_LOWER}},
    {.form = {"browser_web_vital_inp", "ms", .better = BETTER_LOWER}},
    {.form = {"browser_web_vital_lcp", "ms", .better = BETTER_LOWER}},
    {.form = {"browser_web_vital_ttfb", "ms", .better = BETTER_LOWER}},

    {{"http_req_blocked", "ms", BETTER_LOWER, .on_request = true}, .protocol = K6_HTTP},
    {{"http_req_connecting", "ms", BETTER_LOWER, .on_request = true}, .protocol = K6_HTTP},
    {{"http_req_tls_handshaking", "ms", BETTER_LOWER, .on_request = true}, .protocol = K6_HTTP},
    {{"http_req_sending", "ms", BETTER_LOWER, .on_request = true}, .protocol = K6_HTTP},
    {{"http_req_waiting", "ms", BETTER_LOWER, .on_request = true}, .protocol = K6_HTTP},
    {{"http_req_receiving", "ms", BETTER_LOWER, .on_request = true}, .protocol = K6_HTTP},
    {{"browser_http_req_duration", "ms", BETTER_LOWER, .on_request = true}, .protocol = K6_BROWSER},
    {.form = {"browser_http_req_failed", NULL, BETTER_LOWER, .on_request = true}},
    {.form = {"iteration_duration", "ms", BETTER_LOWER, .on_request = true}},
    {.form = {"group_duration", "ms", BETTER_LOWER, .on_request = true}},
    {.form = {"ws_ping", "ms", BETTER_LOWER, .on_request = true}},
    /* A short session may be a dropped one. */
    {.form = {"ws_session_duration", "ms", .on_request = true}},
    {.form = {"vus", .on_request = true}},
    {.form = {"vus_max", .on_request = true}},

    /* More calls a second may be retries or fast errors, so most counters have no direction. */
    {.form = {K6_DROPPED, COUNT_RATE, BETTER_LOWER, .on_request = true}},
    {.form = {"iterations", COUNT_RATE, .on_request = true}},
    {.form = {"http_reqs", COUNT_RATE, .on_request = true}},
    {.form = {"ws_sessions", COUNT_RATE, .on_request = true}},
    {.form = {"ws_msgs_sent", COUNT_RATE, .on_request = true}},
    {.form = {"ws_msgs_received", COUNT_RATE, .on_request = true}},
    {.form = {"grpc_streams", COUNT_RATE, .on_request = true}},
    {.form = {"grpc_streams_msgs_sent", COUNT_RATE, .on_request = true}},
    {.form = {"grpc_streams_msgs_received", COUNT_RATE, .on_request = true}},
    {.form = {"data_sent", DATA_RATE, .on_request = true}},
    {.form = {"data_received", DATA_RATE, .on_request = true}},
    {.form = {"browser_data_sent", DATA_RATE, .on_request = true}},
    {.form = {"browser_data_received", DATA_RATE, .on_request = true}},
};

struct k6_meaning k6_meaning_of(const char *name, struct span type, struct span contains)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (name_same(name, built_in[i].form.name))
            return built_in[i];
    struct k6_meaning meaning = {{name, .on_request = true}, .is_custom = true};
    if (span_is(type, "counter")) {
        meaning.form.unit = span_is(contains, "data") ? DATA_RATE : COUNT_RATE;
    } else if (span_is(contains, "time")) {
        meaning.form.unit = "ms";
        meaning.form.better = BETTER_LOWER;
    }
    return meaning;
}

bool k6_is_counter(const char *unit)
{
    return unit && (strcmp(unit, COUNT_RATE) == 0 || strcmp(unit, DATA_RATE) == 0);
}

/* The status 0 is success in gRPC, and no answer in HTTP. A socket with no answer has no status. */
bool k6_call_failed(enum k6_protocol protocol, const struct k6_tags *tags)
{
    struct span status = tags->status;
    switch (protocol) {
    case K6_HTTP:
        return tags->expected.length ? span_is(tags->expected, "false")
                                     : span_is(status, "0") || span_starts(status, "5");
    case K6_GRPC:
        return status.length && !span_is(status, "0");
    case K6_WEBSOCKET:
        return (status.length || tags->url.length) && !span_is(status, "101");
    case K6_BROWSER:
        return status.length && !span_starts(status, "2") && !span_starts(status, "3");
    default:
        return false;
    }
}

/* A script that says http.setResponseCallback(null) has no expectation and no failure rate. */
const char *k6_failure_rate(enum k6_protocol protocol, const struct k6_tags *tags)
{
    if (protocol == K6_HTTP && tags->expected.length)
        return "http_req_failed";
    return protocol == K6_GRPC ? K6_GRPC_FAILED : NULL;
}

bool k6_tag_tells_apart(struct span tag)
{
    static const char *const others[] = {
        "check",       "error",       "error_code", "expected_response",
        "extra_tags",  "file",        "from_cache", "from_prefetch_cache",
        "ip",          "iter",        "metadata",   "from_service_worker",
        "method",      "metric_name", "name",       "metric_value",
        "ocsp_status", "proto",       "rating",     "resource_type",
        "service",     "status",      "subproto",   "timestamp",
        "tls_version", "url",         "vu"};
    return !span_among(tag, others, COUNT_OF(others));
}
