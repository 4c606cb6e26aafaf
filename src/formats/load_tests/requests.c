#include "formats/load_tests/requests.h"

void requests_add_url(struct buffer *endpoint, struct span url)
{
    const char *mark = tool_find(url, "://");
    const char *query = mark || span_starts(url, "http") ? memchr(url.text, '?', url.length) : NULL;
    const char *end = query ? query : url.text + url.length;
    const char *host = mark && mark < end ? mark + strlen("://") : end, *rest = host;
    for (const char *at = host; at < end && *at != '/'; at++)
        if (*at == '@')
            rest = at + 1;
    buffer_add(endpoint, url.text, (size_t)(host - url.text));
    buffer_add(endpoint, rest, (size_t)(end - rest));
}

double requests_failed_time(const struct reading *reading, const char *rate)
{
    const struct request *request = reading->request;
    bool gated = rate && (request->discover || tool_requested(request, rate) & KEEP_NUMBERS);
    return gated ? table_not_applicable() : NAN;
}

void requests_report(const struct reading *reading, struct request_counts counts)
{
    if (!counts.failed)
        return;
    builder_note(reading->builder,
                 "%zu of %zu request%s in %s failed; they count in the failure rate, and their "
                 "times are left out",
                 counts.failed, counts.total, text_plural(counts.total), reading->path);
    if (counts.failed == counts.total)
        table_omit(builder_table(reading->builder), NULL,
                   "every request in %s failed, so it has no times to compare; mend the test or "
                   "the service, and run it again",
                   reading->path);
}
