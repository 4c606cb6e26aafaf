/* The rows that `stochgate run` writes: JSON Lines, with its own keys beside those that the
 * command printed. run_keys.h describes them. */
#ifndef STOCHGATE_FORMATS_RUN_RUN_FILE_H
#define STOCHGATE_FORMATS_RUN_RUN_FILE_H

#include "base/text/span.h"
#include "formats/run/run_keys.h"

/* What each row of a shard says of it. The shards of one command line share a plan. */
struct shard_claim {
    const char *plan;
    size_t part, parts; /* `part` counts from 1 */
    size_t runs;        /* in this shard */
};

/* Whether the name is one of the format's own, however it is spelt. */
bool run_column_is_reserved(const char *name);

#endif
