/* Directories, and the parts of a path. A result lives in the arena, if one is given. */
#ifndef STOCHGATE_BASE_SYSTEM_FOLDER_H
#define STOCHGATE_BASE_SYSTEM_FOLDER_H

#include "base/text/names.h"

/* Adds the paths of a directory's entries that are not hidden, in byte order. */
bool folder_list(const char *folder, struct names *paths, struct arena *arena, struct error *error);

/* The path of a regular file in the directory, or NULL if there is none. */
const char *folder_find(const char *folder, const char *name, struct arena *arena);

/* The directory that holds `path`. */
const char *folder_of(const char *path, struct arena *arena);

/* All up to and including the last slash; "" if there is none. */
const char *folder_prefix(const char *path, struct arena *arena);

/* What follows the last slash. */
const char *folder_leaf(const char *path);

#endif
