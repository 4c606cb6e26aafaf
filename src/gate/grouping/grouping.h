/* How the rows are grouped: slices, pairs, clusters and runs, from the policy or the format. */
#ifndef STOCHGATE_GATE_GROUPING_GROUPING_H
#define STOCHGATE_GATE_GROUPING_GROUPING_H

#include "gate/grouping/group_index.h"
#include "policy/policy.h"
#include "table/request.h"

/* One way to cut the rows. With no columns, it has the one slice of all rows. */
struct slicing {
    struct names columns;
    struct group_index keys;
    struct slice *slices; /* by key */
    size_t slice_count;
    bool gated; /* false for all rows under `overall: false` */
    /* The format cut each identity by a second column, in case its rows are unlike. */
    bool of_variants;
};

struct grouping {
    const struct table *tables[SIDE_COUNT]; /* the baseline's is NULL if there is none */
    const struct table_defaults *defaults;
    struct slicing *slicings; /* the first is all rows */
    size_t slicing_count;

    const struct names *pair_by, *cluster_by;
    struct group_index ids, clusters;
    bool paired, clustered;
    bool crossed;    /* an id recurs in several clusters, so the clusters cannot be paired */
    bool pairs_runs; /* the format pairs whole clusters, so the rows of an id are no repeats */

    /* Each row's position in its run, from 0. NULL until grouping_number_runs(). */
    uint32_t *positions[SIDE_COUNT];
};

/* The slices' strings go to `arena`. Release the grouping whatever the outcome. */
bool grouping_make(struct grouping *grouping, const struct policy *policy,
                   const struct table *const tables[SIDE_COUNT], struct arena *arena,
                   struct error *error);

/* A run is a cluster, or else a file; each benchmark has runs of its own. */
void grouping_number_runs(struct grouping *grouping);

/* Whether the row is past the first `warmup` of its run. */
static inline bool grouping_keeps(const struct grouping *grouping, enum side_index side, size_t row,
                                  size_t warmup)
{
    return !warmup || grouping->positions[side][row] >= warmup;
}

static inline uint32_t slicing_key(const struct slicing *slicing, enum side_index side, size_t row)
{
    return slicing->columns.count ? group_index_of_row(&slicing->keys, side, row) : 0;
}

/* What a test counts, in the singular: "value", "pair", "case" or "cluster". */
const char *grouping_unit_name(const struct grouping *grouping);

void grouping_release(struct grouping *grouping);

/* NULL unless there is such a table and column, kept as `keep`: KEEP_NUMBERS or KEEP_LABELS. */
const struct column *columns_find(const struct table *table, const char *name, unsigned keep);

/* "baseline" or "candidate". */
const char *side_name(enum side_index side);

/* The path of a table's first file. */
const char *side_path(const struct table *table);

/* Adds the nearest column name, or a list of them, to the error, and gives false. Either table may
 * be NULL. */
bool columns_suggest(const struct table *const tables[SIDE_COUNT], const char *wrong,
                     struct error *error);

/* Checks that each side has all the columns as labels. `key` is the policy key that wants them. */
bool columns_require_labels(const struct table *const tables[SIDE_COUNT], const struct names *names,
                            const char *key, struct place place, struct error *error);

#endif
