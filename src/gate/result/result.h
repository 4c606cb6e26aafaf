/* What the gate found. Every report is drawn from this alone.
 *
 * A number that does not exist is NaN, and a string NULL; a bound may be infinite. Any string may
 * hold users' bytes as they came, so each report must escape all of them. */
#ifndef STOCHGATE_GATE_RESULT_RESULT_H
#define STOCHGATE_GATE_RESULT_RESULT_H

#include <stdint.h>

#include "base/text/quantity.h"
#include "gate/result/check_kind.h"
#include "policy/policy.h"
#include "table/table.h"

/* From best to worst. */
enum status {
    STATUS_PASS,
    STATUS_IMPROVED,
    STATUS_SKIPPED, /* not compared, and the policy allows that; it is no pass */
    STATUS_UNSURE,
    STATUS_WARN,
    STATUS_FAIL,
    STATUS_COUNT,
};

enum layer { LAYER_DISTRIBUTION, LAYER_SCHEMA, LAYER_INVARIANT };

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
    bool fail_off, warn_off;
    double fail_size, warn_size; /* on the scale of `change`, never negative */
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

/* What a check is about. */
struct subject {
    const char *name; /* of a rule, or of another check that is about no one metric */
    const char *metric;
    struct slice slice;
};

enum stat_form {
    FORM_OTHER, /* a spread, a distance, or a score such as F1 */
    FORM_MEAN,
    FORM_POSITION, /* another place among the values: a quantile, or a mean error */
    FORM_RATE,     /* the share of ones among zeros and ones */
};

/* The statistic that is compared or limited. */
struct check_stat {
    const char *name; /* "mean", "median", "p99", "sd", "rate", "distance", a score */
    const char *unit; /* for base/text/quantity.h */
    enum stat_form form;
    enum better better;
};

struct check_test {
    enum method method;
    const char *why;                 /* for people: "heavy tail: L-kurtosis 0.41" */
    double statistic, p, p_adjusted; /* at the `fail` tolerance; twice the one-sided p */
};

/* Why a check is unsure. Reports tell the checks of one cause in one sentence. */
enum doubt_cause {
    DOUBT_OTHER, /* only its own message can say */
    DOUBT_NOISE, /* its interval reaches across its limit */
    DOUBT_TOO_FEW,
};

/* What the evidence leaves open. */
struct doubt {
    bool unsure;           /* nothing was settled, even if a key raised the status from that */
    bool spared;           /* it would be worse but for the correction over all checks */
    bool one_sitting;      /* it is an alarm or an improvement that may be drift between sittings */
    size_t samples_needed; /* a side, to settle an unsure check; 0 if unknown */

    /* The parts of an unsure check's message that others can share. Neither holds users' text. */
    enum doubt_cause cause;
    const char *enough; /* "about 40 values a side", if those would settle it and are in reach */
    const char *advice; /* whatever else would help */
};

/* The rows or paired cases behind a check: how they matched, and which are at fault. */
struct check_cases {
    struct pairing pairing;
    size_t violations;
    struct example *examples;
    size_t example_count;
};

/* The past runs that a check was judged against, for a chart. All are in the check's unit. */
struct trend {
    const char *const *names; /* of the past runs, oldest first, and then of the candidate's */
    const double *values;     /* as measured, by run; NaN where a run lacks the check */
    const double *adjusted;   /* the same, less what each whole run shared: these are judged */
    size_t past_count, count;
    double level;     /* what the candidate is compared with; NaN if there is nothing */
    double low, high; /* the band of noise round it; NaN if there are too few runs to know */
};

struct check {
    const struct check_kind *kind;
    struct subject subject;
    size_t position; /* in the order of the policy and the input, before the worst were put first */
    enum layer layer;
    enum status status;
    const char *raised_by; /* the key that set the status, such as "too_few" */

    struct check_stat stat;
    struct side baseline, candidate;
    struct change change;
    struct threshold threshold;
    struct check_test test;
    struct doubt doubt;
    struct check_cases cases;
    const struct trend *trend; /* NULL unless it was judged against a history */

    /* What moved, by how much, against which limit, and what to do. It starts in lower case, has
     * no final stop, and repeats neither the subject, `test.why` nor the threshold's source. */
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
    bool blind;                /* to a change in the redacted part of a command */
};

/* The two trees of --against. */
struct result_trees {
    const char *against, *build;      /* as given */
    const char *baseline, *candidate; /* whole commit ids; the working tree has that of HEAD */
    bool working_tree, modified;      /* of the candidate; modified means in a tracked file */
    bool identical;                   /* no tracked file differs between the sides */
};

struct result_budget {
    double seconds; /* 0 without one */
    size_t rounds;
    bool spent; /* the sampling ended for want of time, so its last look had all the alpha left */
};

/* How `stochgate run` took the samples. Commands are redacted. */
struct result_run {
    const char *baseline, *candidate; /* the commands */
    const char *shell, *cases, *platform;
    size_t runs, failed, jobs;
    bool timed;
    size_t look, looks; /* the result is of this look, and its `alpha` is that look's */
    double total_alpha;
    struct result_budget budget;
    struct result_tape tape;
    struct result_trees trees; /* zeroed without --against */
    const char *replay;        /* one line of shell that repeats the worst run */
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

    /* Worst first: fail, warn, spared, unsure, skipped, improved, pass. */
    struct check *checks;
    size_t check_count;
    size_t status_counts[STATUS_COUNT];

    const char *confirm_with; /* what would confirm the checks with `one_sitting`; NULL if none */
    struct geomean *geomeans;
    size_t geomean_count;
    struct names skipped;  /* numeric columns taken for identifiers */
    struct names notes;    /* sentences about the whole run, in the style of a check's message */
    struct name_set noted; /* the same, for result_note() */
    struct arena arena;
};

/* The words of the JSON report. */
const char *status_name(enum status status);
const char *layer_name(enum layer layer);
const char *method_name(enum method method);

/* A check in which no number exists yet. It passes, unless its kind tells of an absence. */
struct check check_blank(const struct check_kind *kind);

/* Whether it is a metric's main comparison with the baseline. */
bool check_is_change(const struct check *check);

/* The tolerance that its tests were run at: `fail`, or `warn` where that is off. */
double check_tolerance(const struct check *check);

/* Its change, or its breach of a limit, as a share of what that is measured from, so that checks in
 * different units can be ranked. */
double check_relative_size(const struct check *check);

/* A size on the scale of its change, and the value that a limit is on. Each has enough digits to
 * show on which side of a limit it lies. */
struct number_text check_size_text(const struct check *check, double change);
struct number_text check_limited_text(const struct check *check, double value);

/* One side's value, with enough digits to tell it from the other's if the change shows. */
struct number_text check_side_text(const struct check *check, const struct side *side);

/* Whether it is an alarm that drift between two sittings could have raised. */
static inline bool check_may_be_drift(const struct check *check)
{
    return check->doubt.one_sitting && check->status >= STATUS_WARN;
}

/* Whether a change is only shown, and can neither warn nor fail. */
static inline bool threshold_is_off(const struct threshold *threshold)
{
    return threshold->fail_off && threshold->warn_off;
}

/* Whether a value is below `min` or above `max`. */
bool threshold_is_broken(const struct threshold *threshold, double value);

enum status action_status(enum action action);

/* The same for something that is gone or stale, which `pass` allows but does not make a pass. */
static inline enum status absence_status(enum action action)
{
    return action == ACTION_PASS ? STATUS_SKIPPED : action_status(action);
}

/* Raises the status to what a key such as `too_few` asks for; never lowers it. */
void check_raise(struct check *check, enum setting key, enum action action);

/* Makes a table's row the check's one example. */
void check_cite_row(struct check *check, struct place row, const char *text, struct arena *arena);

/* Appends a blank check. Its address holds until the next one is added. */
struct check *result_add_check(struct result *result, const struct check_kind *kind);

/* Adds a note, unless the result already has the same. */
void result_note(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Orders the checks, counts them and sets the verdict. */
void result_conclude(struct result *result);
void result_release(struct result *result);

#endif
