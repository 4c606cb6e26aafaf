/* Calls to git, and to any other program that is waited for. Signals must be watched meanwhile. */
#ifndef STOCHGATE_RUN_TREES_GIT_H
#define STOCHGATE_RUN_TREES_GIT_H

#include "run/process/process.h"

struct child_end {
    bool succeeded;
    int status;         /* its exit status; negative if it was killed */
    struct span output; /* ends with a NUL */
    const char *diagnostics;
};

/* False if it cannot be started, or if a signal asks us to stop, which ends it too. */
bool child_run(struct process_config config, struct child_end *end, struct arena *arena,
               struct error *error);

/* Adds the settings that take away what git tells a hook about its repository. */
void git_forget_repository(struct names *settings);

struct git {
    const char *tree;       /* where it runs; NULL for our own directory */
    const char *repository; /* its git directory; NULL for the one that git finds from `tree` */
    const char *index;      /* NULL for the repository's own, which is only read */
    struct arena *arena;    /* for all that it prints */
    struct error *error;
};

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Gives whether git succeeded; if not, the error holds its own words. No hook runs. `end` may be
 * NULL, and has a negative status if git did not get as far as an answer. */
bool git_call(const struct git *git, const char *const *words, struct child_end *end);

/* What git printed, without the last line end; NULL if it failed. */
const char *git_text(const struct git *git, const char *const *words);

/* Takes the first item off output that NULs divide. */
const char *git_take_item(struct span *rest);

/* The absolute path of a file of the repository, such as "objects"; NULL if git failed. */
const char *git_path(const struct git *git, const char *name);

#endif
