#include "run/schedule/schedule.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/random.h"

struct schedule_builder {
    struct schedule *schedule;
    const struct schedule_config *config;
    struct dictionary seeds;
};

/* A case's seeds follow from its id, not its place, so a tape outlives the adding of a case. Tapes
 * are keyed by seed: what is drawn here can never change. */
static struct random stream_of_pair(uint64_t seed, const struct run_case *input, uint64_t repeat)
{
    for (const char *at = input ? input->tape_id : ""; *at; at++)
        seed = random_stream(seed, (unsigned char)*at).state;
    return random_stream(seed, repeat);
}

static uint32_t draw_new_seed(struct schedule_builder *builder, struct random *random)
{
    size_t known = builder->seeds.count;
    uint32_t seed;
    do
        seed = 1 + random_below(random, SCHEDULE_LARGEST_SEED);
    while (dictionary_add(&builder->seeds, &seed, sizeof seed) < known);
    return seed;
}

static void add_to_checksum(struct schedule *schedule, uint32_t seed)
{
    const Bytef bytes[] = {seed >> 24, seed >> 16 & 0xff, seed >> 8 & 0xff, seed & 0xff};
    schedule->checksum = (uint32_t)crc32(schedule->checksum, bytes, sizeof bytes);
}

/* A pair is one run of each command, in random order. Its seeds are drawn even where they are not
 * used, so that the candidate's are the same with or without a baseline command, in any shard. */
static void add_pair(struct schedule_builder *builder, struct run run, uint64_t repeat, bool wanted)
{
    struct schedule *schedule = builder->schedule;
    struct random random = stream_of_pair(builder->config->seed, run.input, repeat);
    uint32_t first = random_below(&random, RUN_SIDES), seeds[RUN_SIDES];
    for (size_t side = 0; side < RUN_SIDES; side++)
        seeds[side] = draw_new_seed(builder, &random);
    if (run.look)
        add_to_checksum(schedule, seeds[RUN_CANDIDATE]);
    for (uint32_t turn = 0; wanted && turn < RUN_SIDES; turn++) {
        run.side = (enum run_side)(first ^ turn);
        run.seed = seeds[builder->config->same_seeds ? RUN_CANDIDATE : run.side];
        if (run.side == RUN_CANDIDATE || builder->config->has_baseline)
            *ARRAY_APPEND(schedule->runs, schedule->count) = run;
    }
}

static const struct run_case *case_of_pair(const struct cases *cases, size_t pair)
{
    return cases->count ? &cases->items[pair % cases->count] : NULL;
}

static size_t width_of(const struct schedule_config *config)
{
    return config->cases->count ? config->cases->count : 1;
}

size_t schedule_rounds_by(const struct schedule_config *config, size_t look)
{
    size_t rounds = look ? config->repeats : 0;
    for (size_t later = 1; later < look; later++)
        rounds += config->grows ? (rounds + 1) / 2 : config->repeats;
    return rounds;
}

bool schedule_has_room(const struct schedule_config *config, size_t looks)
{
    return schedule_rounds_by(config, looks) <= SCHEDULE_MOST_RUNS / width_of(config);
}

bool schedule_make(struct schedule *schedule, const struct schedule_config *config,
                   struct error *error)
{
    size_t width = width_of(config);
    if (!schedule_has_room(config, config->looks))
        return error_set(error,
                         "-n, times the cases, times --looks is over the limit of %d runs a "
                         "command; ask for fewer",
                         SCHEDULE_MOST_RUNS);
    *schedule = (struct schedule){0};
    size_t batch = width * config->repeats;
    if (config->shards > batch)
        return error_set(error,
                         "--shard: %zu shards are more than the %zu runs, so some would be "
                         "empty; use fewer, or raise -n",
                         config->shards, batch);
    struct schedule_builder builder = {.schedule = schedule, .config = config};
    /* Warm-ups draw from streams and a set of their own, so their number moves no other seed. */
    for (size_t pair = 0; pair < config->warmups; pair++)
        add_pair(&builder, (struct run){.input = case_of_pair(config->cases, pair)},
                 UINT64_MAX - pair, true);
    dictionary_release(&builder.seeds);
    schedule->warmups = schedule->count;
    for (size_t look = 1, pair = 0; look <= config->looks; look++) {
        for (size_t end = width * schedule_rounds_by(config, look); pair < end; pair++) {
            struct run run = {.input = case_of_pair(config->cases, pair),
                              .look = look,
                              .round = 1 + pair / width};
            add_pair(&builder, run, pair / width, pair % config->shards == config->shard);
        }
    }
    dictionary_release(&builder.seeds);
    return true;
}

/* A longer schedule starts with the runs of a shorter one. */
void schedule_add_look(struct schedule *schedule, struct schedule_config *config)
{
    struct schedule shorter = *schedule;
    struct error impossible;
    config->looks++;
    if (!schedule_make(schedule, config, &impossible))
        return;
    memcpy(schedule->runs, shorter.runs, shorter.count * sizeof *shorter.runs);
    free(shorter.runs);
}
