/* A policy: what to check and how strictly, from a YAML file and from flags. */
#ifndef STOCHGATE_POLICY_POLICY_H
#define STOCHGATE_POLICY_POLICY_H

#include "policy/rule.h"

/* The rows that have these values; all rows if `count` is 0. */
struct slice {
    const char **columns, **values;
    size_t count;
};

/* An item of `slices`. It applies to the slices that have all its `where` values. */
struct override {
    struct where where;
    struct settings settings;
    struct place place;
};

struct overrides {
    struct override *items;
    size_t count;
    struct where_index index;
};

/* How a metric is computed from several columns. */
enum score_kind {
    SCORE_NONE, /* the metric is a plain column */
    SCORE_ACCURACY,
    SCORE_PRECISION,
    SCORE_RECALL,
    SCORE_F1,
    SCORE_AUC,
    SCORE_BRIER,
    SCORE_ECE,
    SCORE_MAE,
    SCORE_RMSE,
    SCORE_SIMILARITY, /* of `prediction` to the golden answer in `label` */
    SCORE_CATEGORIES, /* the shift in the mix of the metric's `column` */
    SCORE_LOG_LOSS,
    SCORE_AVERAGE_PRECISION,
    SCORE_MCC,
    SCORE_R2,
    SCORE_FALSE_POSITIVE_RATE,
};

/* AVERAGE_DEFAULT leaves it to the data; the reader has made it binary if `positive` was given. */
enum average { AVERAGE_DEFAULT, AVERAGE_BINARY, AVERAGE_MACRO };

/* The reader has refused every key that the kind does not use. */
struct score {
    enum score_kind kind;
    struct place place;
    const char *label, *prediction; /* columns; both are set, except for SCORE_CATEGORIES */
    const char *positive;           /* the positive class as written, or NULL */
    enum average average;
    double cutoff;              /* a probability of this or more counts as positive */
    struct place cutoff_source; /* `file` is NULL for the default */
    enum overlap overlap;
};

/* `max_gap`: a limit on a metric's spread over groups. */
struct gap {
    const char *by; /* the column of the groups; NULL if there is no such limit */
    struct amount limit;
    struct place place;
};

/* As a policy spells it; NULL for SCORE_NONE. */
const char *score_name(enum score_kind kind);
enum better score_better(enum score_kind kind); /* not for SCORE_NONE */

struct metric {
    const char *name;
    const char *column; /* the name, unless `column` was given */
    struct place place;
    struct settings settings;
    struct overrides slices;
    struct score score;
    struct gap gap;
};

/* A metric that is just the column of its name. */
struct metric metric_plain(const char *name, struct place place);

/* Columns that together make a key. `place.file` is NULL if none was set; an empty list with a
 * place turns a format's default off. */
struct key_columns {
    struct names names;
    struct place place;
};

struct policy {
    const char *path; /* NULL with flags alone */
    double alpha;
    size_t window; /* how many of a history's runs the candidate is judged against */

    struct key_columns *slicings; /* the items of `slice_by`; several columns are crossed */
    size_t slicing_count;
    struct place slice_by_source; /* `file` is NULL if `slice_by` was not set */
    bool overall;
    struct place overall_source; /* the same for `overall` */
    struct key_columns pair_by, cluster_by;
    struct names rename; /* each is OLD=NEW */
    struct place rename_source;
    const struct yaml_node *slice_by_flags, *pair_by_flags, *cluster_by_flags; /* given so far */

    struct metric *metrics; /* with none, see policy_discovers() */
    size_t metric_count;
    struct place metrics_source;
    struct names chosen;                     /* by --metric; policy_finish() applies them */
    const struct yaml_node *score_flags;     /* the scores that --score names; or NULL */
    const struct yaml_node *score_key_flags; /* the keys that --label and the like give them */
    struct settings top, flags;
    struct overrides slices;

    struct rule *rules;
    size_t rule_count;
    struct place rules_source;
    enum action shape, stale;
    struct place shape_source, stale_source; /* `file` is NULL for the default */
    struct names redact;                     /* patterns that pattern_open() takes */
    struct arena arena;
};

/* Of a file: room for some ten thousand metrics or rules. */
enum { POLICY_MOST_BYTES = 1 << 20 };

/* The built-in defaults. Call policy_load() if there is a file, then policy_set_flag() for each
 * flag, then policy_finish(); call policy_release() whatever the outcome. */
void policy_init(struct policy *policy);
bool policy_load(struct policy *policy, const char *path, struct error *error);

/* `flag` is a policy key as an option: "--fail", "--slice-by". "--metric" repeats, and narrows a
 * policy to the metrics named, adding those that it lacks. */
bool policy_set_flag(struct policy *policy, const char *flag, const char *value,
                     struct error *error);

/* Checks what only the whole policy can show. */
bool policy_finish(struct policy *policy, struct error *error);
void policy_release(struct policy *policy);

/* Whether the input's own metrics are gated: none is named, and there are no rules either. */
bool policy_discovers(const struct policy *policy);

/* Those whose `where` values the slice has, in order. The caller frees the list. */
struct positions overrides_matching(const struct overrides *overrides, const struct slice *slice);

/* The slice that a `where` names, with a list of patterns as one value: "eu|us". */
struct slice where_slice(const struct where *where, struct arena *arena);

/* The cascade for one check: built-in, the format's direction, top level, a score's direction,
 * metric, top-level `slices`, the metric's `slices`, flags. Safe to call from several threads. */
struct settings policy_resolve(const struct policy *policy, const struct metric *metric,
                               enum better format_better, const struct slice *slice);

#endif
