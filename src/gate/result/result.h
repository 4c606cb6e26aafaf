/* What the gate found. Every report is drawn from this alone.
 *
 * A number that does not exist is NaN, and a string NULL; a bound may be infinite. Any string may
 * hold users' bytes as they came, so each report must escape all of them. */
#ifndef STOCHGATE_GATE_RESULT_RESULT_H
#define STOCHGATE_GATE_RESULT_RESULT_H

#include <stdint.h>

#include "policy/policy.h"
#include "table/table.h"

/* From best to worst. */
enum status { STATUS_PASS, STATUS_IMPROVED, STATUS_UNSURE, STATUS_WARN, STATUS_FAIL, STATUS_COUNT };

enum layer { LAYER_DISTRIBUTION, LAYER_SCHEMA, LAYER_INVARIANT };

enum check_kind {
    KIND_CHANGE,   /* the candidate against the baseline */
    KIND_LIMIT,    /* the candidate against `min` or `max`, or the distance against its limit */
    KIND_ENVELOPE, /* the far tail alone */
    KIND_GAP,      /* the groups of a column against each other */
    KIND_RULE,
    KIND_MISSING, /* a slice, metric, case or value that one side lacks */
    KIND_SHAPE,
    KIND_STALE,
};

enum { SKETCH_MOST_POINTS = 201 };

struct side {
    bool present;
    size_t n;       /* what the test counts: values, ids or clusters */
    size_t rows;    /* the values behind those */
    size_t missing; /* rows with no value */
    double value;   /* the check's `stat` */
    double mean, sd, median;

    /* For pictures: rising, evenly spaced quantiles from the least of the n values to the
     * greatest; the values themselves where they fit. Empty for summary-only input. */
    const double *sketch;
    size_t sketch_count;
};

/* Candidate less baseline, as a share of the baseline if `relative`, with its 1 - alpha interval.
 * In a limit check, the estimate is the value that is limited, and the bounds are its own. */
struct change {
    bool relative;
    double estimate, low, high;
};

struct threshold {
    const char *fail, *warn, *min, *max; /* as a policy writes them */
    double fail_size, warn_size;         /* on the scale of `change`, never negative */
    double min_value, max_value;
    struct place source; /* `file` is NULL for a default */
};

/* A row that broke a rule, or a paired case that got worse or was lost. */
struct example {
    struct place place;
    const char *id, *seed;
    const char *text; /* what was found, short: "0.92 to 0.05" */
};

struct pairing {
    bool used;
    size_t matched, baseline_only, candidate_only;
};

struct check {
    enum layer layer;
    enum check_kind kind;
    enum status status;
    const char *name; /* of a rule */
    const char *metric;
    struct slice slice;
    const char *unit; /* for base/quantity.h */
    enum better better;

    enum method test;
    const char *why;  /* why that test: "heavy tail: L-kurtosis 0.41" */
    const char *stat; /* "mean", "geomean", "median", "p99", "sd", "rate", "distance", a score */
    struct side baseline, candidate;
    struct change change;
    double statistic, p, p_adjusted; /* at the `fail` tolerance; twice the one-sided p */
    struct threshold threshold;

    bool unsure;           /* nothing was settled, even if a key raised the status from that */
    bool spared;           /* it would be worse but for the correction over all checks */
    const char *raised_by; /* the key that set the status, such as "too_few" */
    size_t samples_needed; /* a side, to settle an unsure check; 0 if unknown */

    struct pairing pairing;
    size_t violations;
    struct example *examples;
    size_t example_count;

    /* What moved, by how much, against which limit, and what to do. It starts in lower case, has
     * no final stop, and repeats neither the metric, the slice, `why` nor the source. */
    const char *message;
};

/* The geometric mean of one metric over the benchmarks that both sides have. It is not tested. */
struct geomean {
    const char *metric, *unit;
    size_t count;
    double baseline, candidate;
};

struct result_input {
    struct table_file *files;
    size_t count;
};

struct result_tape {
    const char *path; /* NULL if there is no tape */
    const char *mode, *note;
    size_t replayed, recorded; /* runs */
};

/* How `stochgate run` took the samples. Commands are redacted. */
struct result_run {
    const char *baseline, *candidate; /* the commands */
    const char *shell, *cases, *platform;
    size_t runs, failed, jobs;
    bool timed;
    size_t look, looks; /* the result is of this look, and its `alpha` is that look's */
    double total_alpha;
    struct result_tape tape;
    const char *replay; /* one line of shell that repeats the worst run */
};

/* A zeroed result is empty. It owns all that it points to, but for the policy's strings. */
struct result {
    enum status verdict; /* pass, warn or fail */
    int exit_code;       /* set by the command, after remapping */
    double alpha;
    uint64_t seed;
    const char *policy_path;
    struct result_input baseline, candidate;
    const struct result_run *run; /* borrowed; NULL unless the command took the samples */

    /* Worst first: fail, warn, spared, unsure, improved, pass. */
    struct check *checks;
    size_t check_count;
    size_t status_counts[STATUS_COUNT];

    struct geomean *geomeans;
    size_t geomean_count;
    struct names skipped; /* numeric columns taken for identifiers */
    struct names notes;   /* sentences about the whole run, in the style of a check's message */
    struct arena arena;
};

/* The words of the JSON report. */
const char *status_name(enum status status);
const char *layer_name(enum layer layer);
const char *check_kind_name(enum check_kind kind);
const char *method_name(enum method method);

/* A passing check in which no number exists yet. */
struct check check_blank(enum check_kind kind);

/* Appends a blank check. Its address holds until the next one is added. */
struct check *result_add_check(struct result *result, enum check_kind kind);

/* Adds a note, unless the result already has the same. */
void result_note(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Orders the checks, counts them and sets the verdict. */
void result_conclude(struct result *result);
void result_release(struct result *result);

#endif
