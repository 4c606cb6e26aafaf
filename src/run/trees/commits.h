/* Which two states of the code are compared. Nothing here writes. */
#ifndef STOCHGATE_RUN_TREES_COMMITS_H
#define STOCHGATE_RUN_TREES_COMMITS_H

#include "run/trees/git.h"

/* As the user wrote them. */
struct revisions {
    const char *against;
    const char *commit; /* NULL for the working tree */
};

struct commits {
    const char *baseline;  /* the merge base */
    const char *candidate; /* for the working tree, HEAD */
    bool same_files;
    bool against_itself; /* the candidate is the baseline, and no new branch that starts there */
};

/* `git` runs at the top of the working tree. */
bool commits_find(struct commits *commits, const struct git *git, struct revisions revisions);

#endif
