#include "formats/run/run_shards.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"

static void add_key(struct buffer *key, const struct shard_claim *claim, size_t part)
{
    buffer_printf(key, "%zu/%zu %s", part, claim->parts, claim->plan);
}

void run_shards_count_run(struct run_shards *run_shards, const struct shard_claim *claim,
                          const char *path)
{
    struct buffer key = {0};
    add_key(&key, claim, claim->part);
    size_t index = dictionary_add(&run_shards->keys, key.bytes, key.length);
    buffer_release(&key);
    if (index == run_shards->count) {
        *ARRAY_APPEND(run_shards->shards, run_shards->count) = (struct run_shard){*claim, "", 0};
        run_shards->shards[index].claim.plan = arena_string(&run_shards->arena, claim->plan);
    }
    struct run_shard *shard = &run_shards->shards[index];
    if (strcmp(shard->path, path) != 0)
        shard->path = arena_string(&run_shards->arena, path);
    shard->counted++;
}

static bool has_part(const struct run_shards *run_shards, const struct shard_claim *claim,
                     size_t part)
{
    struct buffer key = {0};
    add_key(&key, claim, part);
    bool found = dictionary_find(&run_shards->keys, key.bytes, key.length) != NO_CODE;
    buffer_release(&key);
    return found;
}

/* Each shard checks that the next is there, and the last checks the first, which covers all. */
static bool check_shard(const struct run_shards *run_shards, const struct run_shard *shard,
                        struct error *error)
{
    const struct shard_claim *claim = &shard->claim;
    struct place place = {.file = shard->path};
    if (shard->counted < claim->runs)
        return error_at(error, place, "shard %zu/%zu has only %zu of its %zu runs; take it again",
                        claim->part, claim->parts, shard->counted, claim->runs);
    if (shard->counted > claim->runs)
        return error_at(error, place,
                        "shard %zu/%zu is there more than once, so its runs would count twice; "
                        "remove the copy, or give a second sample another --seed",
                        claim->part, claim->parts);
    size_t next = claim->part % claim->parts + 1;
    return has_part(run_shards, claim, next) ||
           error_at(error, place,
                    "this is shard %zu/%zu, and shard %zu/%zu is missing; give all the shards, "
                    "taken with the same -n, --seed and cases",
                    claim->part, claim->parts, next, claim->parts);
}

bool run_shards_check(const void *state, struct error *error)
{
    const struct run_shards *run_shards = state;
    for (size_t i = 0; i < run_shards->count; i++)
        if (!check_shard(run_shards, &run_shards->shards[i], error))
            return false;
    return true;
}

void run_shards_release(void *state)
{
    struct run_shards *run_shards = state;
    dictionary_release(&run_shards->keys);
    free(run_shards->shards);
    arena_release(&run_shards->arena);
}
