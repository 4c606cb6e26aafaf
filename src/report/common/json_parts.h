/* What the JSON documents that list checks have in common. */
#ifndef STOCHGATE_REPORT_COMMON_JSON_PARTS_H
#define STOCHGATE_REPORT_COMMON_JSON_PARTS_H

#include "base/json/writer.h"
#include "policy/policy.h"

static inline void json_put_names(struct json_writer *writer, const char *key,
                                  const struct names *names, enum json_layout layout)
{
    json_open_array(writer, key, layout);
    for (size_t i = 0; i < names->count; i++)
        json_put_string(writer, NULL, names->items[i]);
    json_close_array(writer);
}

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
