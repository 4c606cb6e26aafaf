/* The keys that name a check, in any JSON that lists checks. */
#ifndef STOCHGATE_REPORT_JSON_SLICE_H
#define STOCHGATE_REPORT_JSON_SLICE_H

#include "base/json/writer.h"
#include "policy/policy.h"

static inline void json_put_metric_and_slice(struct json_writer *writer, const char *metric,
                                             const struct slice *slice)
{
    json_put_string(writer, "metric", metric);
    json_open_object(writer, "slice", LAYOUT_ONE_LINE);
    for (size_t i = 0; i < slice->count; i++)
        json_put_string(writer, slice->columns[i], slice->values[i]);
    json_close_object(writer);
}

#endif
