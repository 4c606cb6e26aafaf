/* The keys that cascade, and the values that they take. */
#ifndef STOCHGATE_POLICY_SETTINGS_H
#define STOCHGATE_POLICY_SETTINGS_H

#include "base/better.h"
#include "base/error.h"
#include "base/text/unit.h"
#include "stats/numeric/question.h"

/* A tolerance. A list means the larger, so only the largest of each form is held; a form that was
 * not given is NaN. Zero is a value. */
struct amount {
    const char *text; /* as written: "5%", "[20%, 5]", "off" */
    bool off;
    double relative;         /* 5% is 0.05 */
    double points;           /* 2pp is 0.02 */
    double absolute;         /* a bare number, in the metric's unit */
    double measured;         /* 3ms is 3, in `unit` */
    const struct unit *unit; /* of `measured` */
};

/* An amount in which no form is given. */
struct amount amount_blank(const char *text);

/* A `min` or `max`. */
struct limit {
    const char *text;        /* as written; NULL if there is no limit */
    double value;            /* 95% is 0.95 */
    bool percent;            /* it was written with % */
    const struct unit *unit; /* NULL unless it was written with one */
};

enum action { ACTION_PASS, ACTION_WARN, ACTION_FAIL };

/* JUDGE_DEFAULT is `proven` for changes and gaps, and `observed` for limits. */
enum judge { JUDGE_DEFAULT, JUDGE_PROVEN, JUDGE_OBSERVED };

/* Whether paired cases stand for others like them, or are themselves what is asked about. */
enum case_kind { CASES_SAMPLED, CASES_FIXED };

/* How the repeats of a case become one value. */
enum repeats_rule { REPEATS_MEAN, REPEATS_ALL, REPEATS_ANY };

enum setting {
    SETTING_BETTER,
    SETTING_FAIL,
    SETTING_WARN,
    SETTING_MIN,
    SETTING_MAX,
    SETTING_MAX_DISTANCE,
    SETTING_JUDGE,
    SETTING_CASES,
    SETTING_REPEATS,
    SETTING_STAT,
    SETTING_TEST,
    SETTING_WARMUP,
    SETTING_BATCHES,
    SETTING_MIN_SAMPLES,
    SETTING_IGNORE,
    SETTING_UNSURE,
    SETTING_TOO_FEW,
    SETTING_MISSING_SLICE,
    SETTING_NEW_SLICE,
    SETTING_MISSING_VALUES,
    SETTING_ENVELOPE,
    SETTING_COUNT,
};

struct settings {
    /* Where each key was set. `file` is NULL for a key that this layer leaves alone, and, after
     * the cascade, for one that has its default. */
    struct place source[SETTING_COUNT];

    enum better better;
    struct amount fail;
    struct amount warn; /* means nothing unless it has a source: the default is half of `fail` */
    struct limit min, max;
    double max_distance; /* NaN if there is no limit */
    enum judge judge;
    enum case_kind cases;
    enum repeats_rule repeats;
    struct question stat;
    enum method test;
    size_t warmup, min_samples;
    bool batches, ignore;
    enum action unsure, too_few, missing_slice, new_slice, missing_values, envelope;
};

/* The key as a policy spells it. */
const char *setting_name(enum setting setting);

/* The built-in values, with no sources. */
struct settings settings_default(void);

/* Copies the keys that `layer` sets, with their sources. */
void settings_overlay(struct settings *settings, const struct settings *layer);

/* Refuses keys that contradict each other: a `test` that cannot answer the `stat`, or `min` above
 * `max`. They may come from different layers, so call it on what policy_resolve() gives. */
bool settings_check(const struct settings *settings, struct error *error);

#endif
