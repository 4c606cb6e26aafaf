/* Counts the runs in the shards of `stochgate run --shard`, so that a gate never passes on a part
 * of them because a job died or its file did not arrive. */
#ifndef STOCHGATE_FORMATS_RUN_RUN_SHARDS_H
#define STOCHGATE_FORMATS_RUN_RUN_SHARDS_H

#include "base/error.h"
#include "base/memory/buffer.h"
#include "base/memory/dictionary.h"

/* What each row of a shard says of it. The shards of one command line share a plan. */
struct shard_claim {
    const char *plan;
    size_t part, parts; /* `part` counts from 1 */
    size_t runs;        /* in this shard */
};

struct run_shard {
    struct shard_claim claim;
    const char *path; /* where it was last seen */
    size_t counted;
};

/* Starts zeroed. */
struct run_shards {
    struct dictionary keys;
    struct run_shard *shards; /* by code in `keys` */
    size_t count;
    struct arena arena;
};

void run_shards_count_run(struct run_shards *run_shards, const struct shard_claim *claim,
                          const char *path);

/* These two take a struct run_shards. The first fails unless each plan that was seen has all its
 * shards, each whole and once. */
bool run_shards_check(const void *state, struct error *error);

void run_shards_release(void *state);

#endif
