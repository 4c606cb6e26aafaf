/* Which runs there are, their seeds and their order. None of it depends on how they are run. */
#ifndef STOCHGATE_RUN_SCHEDULE_SCHEDULE_H
#define STOCHGATE_RUN_SCHEDULE_SCHEDULE_H

#include "base/redaction/redactor.h"
#include "base/system/dependency.h"
#include "table/request.h"

struct run_case {
    const char *id, *real_id; /* the first is distinct too, with stand-ins for its secrets */
    bool id_is_number;        /* as it was written */
    const char *former_id; /* the digest by which the first release named one that has a secret */
    const char *tape_id;   /* the one of the three that its seeds follow from, and a tape has */
    struct span input;     /* the line, with its line end */
    struct digest_text sha256, real_sha256; /* of the line, with stand-ins and without */
    size_t line;
    const char *columns, *real_columns; /* the members that the policy names, as compact JSON */
};

/* The file of --cases: one JSON value a line. A zeroed list is empty. */
struct cases {
    struct run_case *items;
    size_t count;
};

struct cases_source {
    const char *path;
    const struct request *request; /* says which members to keep as columns */
    struct redactor *redactor;
    struct arena *arena; /* for the cases' texts */
};

/* The caller frees `items` whatever the outcome. */
bool cases_load(struct cases *cases, const struct cases_source *source, struct error *error);

/* Seeds are from 1 to this. They fit a signed 32-bit integer, and none is 0 modulo 2^31 - 1, which
 * would stall a Lehmer generator. */
#define SCHEDULE_LARGEST_SEED UINT32_C(2147483646)

/* For each command, over all looks and shards. */
enum { SCHEDULE_MOST_RUNS = 1000000 };

enum run_side { RUN_BASELINE, RUN_CANDIDATE, RUN_SIDES };

struct run {
    enum run_side side;
    uint32_t seed;
    const struct run_case *input; /* NULL without cases */
    size_t look;                  /* from 1; 0 for a warm-up */
    size_t round;                 /* from 1: which repeat it is, of its case and command */

    /* Once it is taken. */
    bool taken, ok, replayed, wrote_file;
    struct span rows, stored_rows; /* the second have stand-ins, if they are to be written */
    size_t first_line;             /* of its rows among all, once they are joined */
};

struct schedule_config {
    uint64_t seed;
    size_t repeats; /* of each case, for each command and look */
    size_t looks, warmups;
    size_t shard, shards; /* `shard` counts from 0 */
    bool has_baseline;
    bool same_seeds; /* the baseline gets the candidate's */
    bool grows;      /* `repeats` is of the first look, and each later one adds half again */
    const struct cases *cases;
};

/* By look, so the warm-ups come first. The caller frees `runs`. */
struct schedule {
    struct run *runs;
    size_t count, warmups;
    uint32_t checksum; /* of the seeds of all shards: equal only for shards of the same plan */
};

bool schedule_make(struct schedule *schedule, const struct schedule_config *config,
                   struct error *error);

/* The rounds that have been taken by the end of a look. */
size_t schedule_rounds_by(const struct schedule_config *config, size_t look);

/* Whether that many looks stay within SCHEDULE_MOST_RUNS. */
bool schedule_has_room(const struct schedule_config *config, size_t looks);

/* Adds a look, for which there must be room. The runs keep their indexes, but not their addresses.
 */
void schedule_add_look(struct schedule *schedule, struct schedule_config *config);

#endif
