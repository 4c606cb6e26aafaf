/* The studies. Each prints Markdown tables, and says whether its promises held. */
#ifndef STOCHGATE_CALIBRATION_STUDY_H
#define STOCHGATE_CALIBRATION_STUDY_H

#include <stdbool.h>
#include <stddef.h>

struct study_options {
    bool quick;
    bool small;          /* false alarms with up to 30 values a side only */
    bool verbose;        /* a line for every cell, on standard error */
    const char *shape;   /* only the shapes whose names hold this; NULL for all */
    const char *forks;   /* the path of real fork means, or NULL */
    const char *timings; /* the path of hyperfine.csv */
    size_t threads;
};

bool study_alarms(const struct study_options *study);
bool study_power(const struct study_options *study);
bool study_coverage(const struct study_options *study);
bool study_hard_cases(const struct study_options *study);
bool study_forks(const struct study_options *study);
bool study_golden(const struct study_options *study);
bool study_steps(const struct study_options *study);
bool study_looks(const struct study_options *study);
bool study_budget(const struct study_options *study);
bool study_scores(const struct study_options *study);

/* Some runs, and how many of them went one way. */
struct share {
    size_t hits, runs;
};

static inline double share_percent(struct share share)
{
    return share.runs ? 100 * (double)share.hits / (double)share.runs : 0;
}

static inline void share_add(struct share *share, bool hit)
{
    share->hits += hit;
    share->runs++;
}

/* Whether the share's true value is above, or below, `chance`, beyond Monte Carlo error. */
bool share_is_above(struct share share, double chance);
bool share_is_below(struct share share, double chance);

/* Whether a cell needs more runs: it has not had `most`, and may be above `chance`. */
bool share_is_open(struct share share, double chance, size_t most);

bool study_includes(const struct study_options *study, const char *shape);

/* Reports a broken promise on standard error, and gives false. */
bool study_broken(const char *what, const char *where, struct share share);

#endif
