/* The state of the working tree, read without changing it or its index. */
#ifndef STOCHGATE_RUN_TREES_WORKING_H
#define STOCHGATE_RUN_TREES_WORKING_H

#include "base/system/dependency.h"
#include "run/trees/git.h"

struct working_scope {
    bool untracked;       /* whether files that git neither tracks nor ignores count */
    struct names outputs; /* the files that we write ourselves, which never count */
    const char *baseline; /* a commit, or NULL; a submodule that lags at it is refused */
};

struct working_state {
    struct digest_text digest; /* of HEAD's files and each difference, in submodules too */
    bool modified;             /* some tracked file differs from HEAD */
    bool conflicted;
};

bool working_read(struct working_state *state, const struct git *git,
                  const struct working_scope *scope);

#endif
