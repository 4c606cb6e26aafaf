/* A temporary folder that is locked while its owner lives, so that a later process can tell what a
 * kill left behind from what is in use. */
#ifndef STOCHGATE_RUN_TREES_SCRATCH_H
#define STOCHGATE_RUN_TREES_SCRATCH_H

#include "base/error.h"
#include "base/memory/arena.h"

/* A zeroed one is closed. */
struct scratch {
    const char *path; /* absolute, with no links */
    int lock;
};

/* Makes one in TMPDIR, and first removes those of this user's dead processes there. */
bool scratch_open(struct scratch *scratch, struct arena *arena, struct error *error);

/* Removes one of its entries in the same way as scratch_close(), if that is there. */
void scratch_remove(const struct scratch *scratch, const char *name);

/* Removes it with all that it holds, read-only or not. No link is followed. */
bool scratch_close(struct scratch *scratch, struct error *error);

#endif
