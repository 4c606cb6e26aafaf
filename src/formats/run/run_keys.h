/* The keys of the rows that `stochgate run` writes.
 *
 * RUN_DETAILS holds the format's "version"; the "runs" that the file holds once this run's batch
 * is whole; "timed", "paired" and "same_seeds" where true; the "round" under a budget; the
 * number of the "record" among several; a failed run's "error" and "stderr"; and for a "shard"
 * its "part", "of" how many, and "plan", a checksum of all the shards' seeds.
 *
 * RUN_OK counts once a run, and neither --where nor `warmup` drops a failed run's row. When the
 * sampling ends, a regular file is put in the order in which the runs started. */
#ifndef STOCHGATE_FORMATS_RUN_RUN_KEYS_H
#define STOCHGATE_FORMATS_RUN_RUN_KEYS_H

enum {
    /* A row has the lowest version that can hold it, so that older releases read what they can. */
    RUN_PLAIN_VERSION = 1,
    RUN_FORMAT_VERSION = 2, /* its run has RUN_FORM */
    /* Of the digest that names a case with no id. 48 bits: two of a million cases share one with a
     * chance of 0.2%, and are then refused. */
    RUN_CASE_DIGITS = 12,
};

#define RUN_SIDE "side"
#define RUN_SEED "seed"
#define RUN_CASE "case"
#define RUN_OK "ok"
#define RUN_BASELINE_NAME "baseline"
#define RUN_CANDIDATE_NAME "candidate"

#define RUN_WALL_TIME "wall_time"
#define RUN_CPU_TIME "cpu_time"
#define RUN_PEAK_MEMORY "peak_memory"

/* No column: what the rules made of a row before its secrets were taken out. */
#define RUN_OUTCOMES "stochgate_rules"

/* No column: on the first row of a run whose output was in a tool's format; see form.h. */
#define RUN_FORM "stochgate_form"
#define RUN_FORM_START "{\"" RUN_FORM "\":" /* of the records of such a run */

/* Starts the name of a printed column that clashes with one of ours. */
#define RUN_RENAMED_PREFIX "printed_"

/* An object that is no column, and its keys. */
#define RUN_DETAILS "stochgate_run"
#define RUN_VERSION "version"
#define RUN_RUNS "runs"
#define RUN_TIMED "timed"
#define RUN_PAIRED "paired"
#define RUN_SAME_SEEDS "same_seeds"
#define RUN_ROUND "round"
#define RUN_RECORD "record"
#define RUN_ERROR "error"
#define RUN_STDERR "stderr"
#define RUN_SHARD "shard"

/* The column that the reader makes of RUN_ROUND. */
#define RUN_ROUND_COLUMN "stochgate_round"

/* The keys of RUN_SHARD. */
#define RUN_PART "part"
#define RUN_PARTS "of"
#define RUN_PLAN "plan"

#endif
