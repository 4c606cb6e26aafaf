/* The two trees of --against: the merge base, and the working tree or a commit. The user's files
 * and repository are only read; whatever the commands write is their own affair.
 *
 * During a merge, the commits being merged count as part of the branch. A fresh tree is a
 * repository of its own, and a submodule that the user has left empty stays empty in it. The
 * variables by which git tells a hook of its repository, such as GIT_DIR, are ignored and not
 * passed on. When a tape has every run, nothing is checked out or built. */
#ifndef STOCHGATE_RUN_TREES_TREES_H
#define STOCHGATE_RUN_TREES_TREES_H

#include "gate/result/result.h"
#include "run/process/launcher.h"
#include "run/trees/commits.h"
#include "run/trees/scratch.h"
#include "run/trees/working.h"

struct trees_config {
    struct revisions revisions;
    const char *command, *build, *shell; /* `build` may be NULL */
    struct names outputs;                /* the files that we write; the trees take the list over */
    bool taped;
    struct redactor *redactor;
    void (*announce)(void *context, const char *step); /* before a step that may be slow */
    void *context;
};

/* Zeroed ones are closed. */
struct trees {
    struct trees_config config;
    const char *top, *prefix; /* the working tree, and our directory in it: "" or "a/b/" */
    struct commits commits;
    struct result_trees report;
    const char *digest; /* if `taped`: it changes with either tree, the directory or the build */
    struct process_site sites[RUN_SIDES];
    struct scratch scratch;
    bool watching;
    struct working_state built; /* the working tree, once it is built */
    const char *build_log;      /* the end of what a failed build printed, redacted; or NULL */
    struct arena arena;
};

/* Finds the commits, and writes nothing. Call trees_close() whatever the outcome. In this and the
 * next, a signal that asks us to stop is a failure: ask signals_interruption(). */
bool trees_open(struct trees *trees, const struct trees_config *config, struct error *error);

/* Checks the trees out, builds them and fills in the sites. From now until trees_remove(), signals
 * are watched. */
bool trees_prepare(struct trees *trees, struct error *error);

/* Adds a warning for each reason to doubt that the two commits are what was compared. */
void trees_judge(struct trees *trees, struct result *result);

/* It may be called at any time, and again. */
bool trees_remove(struct trees *trees, struct error *error);
void trees_close(struct trees *trees);

#endif
