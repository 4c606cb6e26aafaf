/* One check on its way from a series to a status and a sentence. */
#ifndef STOCHGATE_HISTORY_JUDGE_TRIAL_PRIVATE_H
#define STOCHGATE_HISTORY_JUDGE_TRIAL_PRIVATE_H

#include "history/judge/band.h"
#include "history/judge/case.h"

enum trial_basis {
    TRIAL_BY_NOISE,
    TRIAL_EXACT,    /* against the last run */
    TRIAL_OBSERVED, /* against the level */
    TRIAL_TOO_FEW,
};

/* Why a move beyond the band is no alarm. */
enum excuse {
    EXCUSE_NONE,
    EXCUSE_EARLIER,  /* the history's last run had it already */
    EXCUSE_RELATIVE, /* it moved only against the one other series, which may be what moved */
};

struct trial {
    const struct task *task;
    struct series form;
    struct settings settings;
    struct tolerance fail, warn;
    enum trial_basis basis;
    bool is_counted;      /* TRIAL_BY_NOISE, with a band from outcomes.c */
    const char *old_unit; /* the history's, if that does not convert to the candidate's */

    const char *const *run_names;
    const double *measured; /* by run, in the unit; NULL for a whole run */
    struct track track;
    double sign; /* -1 where higher is better, so that on the track it is worse */

    size_t followers;          /* if this is the check of a whole run: the series behind it */
    const struct trial *whole; /* else that check, if this series follows it */

    /* From trial_decide(). */
    double level; /* on the track; NaN with no past value */
    enum excuse excuse;
    bool may_be_other; /* it is one of two, and the other may be the one that moved */
    bool beyond_noise; /* either way, and with no excuse */
};

/* A number on the track, in the check's unit. */
static inline double trial_value(const struct trial *trial, double on_track)
{
    return trial->track.logarithmic ? exp(trial->sign * on_track) : trial->sign * on_track + 0.0;
}

/* Whether it is the pass rate of a test in a suite. */
static inline bool trial_is_of_test(const struct trial *trial)
{
    return trial->task->bound->rate && trial->task->bound->exactness == EXACT_WHEN_CONSTANT;
}

static inline size_t trial_past_runs(const struct trial *trial)
{
    return count_present(trial->track.values, trial->track.past);
}

static inline size_t trial_new_runs(const struct trial *trial)
{
    const struct track *track = &trial->track;
    return trial->is_counted
               ? trial->task->sides[CANDIDATE].values
               : count_present(track->values + track->past, track->count - track->past);
}

/* In trial_check.c. Sets `level`, `excuse` and `beyond_noise`, for a trial with a past value. */
void trial_decide(struct trial *trial);

/* Fills a blank check from a decided trial, but for its message and any too_few. */
void trial_fill(const struct trial *trial, struct check *check, struct arena *arena);

/* The size on the check's scale of a worsening by this much on the track. */
double trial_size(const struct trial *trial, const struct check *check, double distance);

/* In sentences.c. */
const char *trial_message(const struct trial *trial, struct check *check, struct arena *arena);
void trial_note_whole_run(const struct trial *whole, const struct check *check,
                          struct result *result);

struct trials {
    struct trial *items; /* those of one metric in one slicing are neighbours */
    size_t count;
    struct trial *wholes; /* a metric has at most one */
    size_t whole_count;
};

/* In trials.c. Decides every item that has a past value, and adds the wholes. */
void trials_decide(struct trials *trials, const struct plan *plan, struct arena *arena);

/* In outcomes.c. Sets the level and the band of each fitted trial that is counted. */
void outcomes_set_bands(struct trials *trials, double alpha);

/* All that one judgement works with. */
struct hearing {
    const struct history_case *sides;
    const struct plan *plan;
    struct result *result;
    size_t first, past, count; /* the window's first run in the history; its runs; and all runs */
    const char **run_names;
    bool *matched;               /* by series of the history */
    struct names stats;          /* all that the candidate has */
    const char *unit_is_guessed; /* a metric for which only one side gives a unit; or NULL */
    struct trials trials;
    struct arena arena;
};

/* In checks.c. Adds a check for each trial, and the notes. */
void checks_add(struct hearing *hearing);

/* In absent.c. Adds a finding for each series that the history's newest run has, and the candidate
 * should have had. */
void absent_add_checks(const struct hearing *hearing);

/* In listed.c. Adds a finding if the candidate is a list of benchmarks that is not sliced. */
void listed_add_check(const struct hearing *hearing);

#endif
