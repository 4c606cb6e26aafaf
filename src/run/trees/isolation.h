/* Keeps a command in one tree from running the code of another, since the two sides would then be
 * the same, and any change would pass. */
#ifndef STOCHGATE_RUN_TREES_ISOLATION_H
#define STOCHGATE_RUN_TREES_ISOLATION_H

#include "run/process/process.h"

struct isolation {
    const char *working; /* the top of the working tree */
    const char *command;
    struct arena *arena;
    struct error *error;
};

/* Adds the settings that turn search paths, and the like, from the working tree to `tree`. */
void isolation_redirect(const struct isolation *isolation, const char *tree,
                        struct names *settings);

/* Refuses a command, which may be NULL, with an absolute path into the working tree. */
bool isolation_check_paths(const struct isolation *isolation, const char *command);

/* Refuses a Python that has a package installed from `folder`, unless PYTHONPATH is set. */
bool isolation_check_python(const struct isolation *isolation, const char *folder);

/* A text that changes when a program does that the command names, and that lies outside `tree`. */
const char *isolation_stamp_programs(const struct isolation *isolation, const char *tree,
                                     const struct process_site *site);

/* Refuses a command whose first word is a relative path that is missing at the site, or that leads
 * back into the working tree. `name` is for the message. */
bool isolation_check_program(const struct isolation *isolation, const struct process_site *site,
                             const char *name);

/* What follows `folder` in an absolute path that leads through it by any name; else NULL. */
const char *path_within(const char *path, const char *folder, struct arena *arena);

#endif
