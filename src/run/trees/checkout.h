/* A commit's files in a new folder, with its submodules, from what is on this machine. */
#ifndef STOCHGATE_RUN_TREES_CHECKOUT_H
#define STOCHGATE_RUN_TREES_CHECKOUT_H

#include "run/trees/git.h"

/* `source` runs at the top of the working tree, and its repository is only read. The folder, which
 * must be absolute, becomes a repository of its own that borrows the objects and has the tags, so
 * that a build can ask git for its version. */
bool checkout_make(const struct git *source, const char *commit, const char *folder);

#endif
