/* The files of one side. */
#ifndef STOCHGATE_FORMATS_INPUT_FILES_H
#define STOCHGATE_FORMATS_INPUT_FILES_H

#include "formats/registry.h"

struct input_file {
    const char *path;
    const struct span *bytes; /* read instead of `path`, unless NULL */
    const char *name;         /* for messages */
    const char *label; /* in the column `file`: the path below the side's only directory, if any */
    const struct format *directory_format; /* NULL for a file */
    uint64_t size;                         /* 0 if unknown */
};

struct input_files {
    /* The caller sets these three, and zeroes the rest. Only `format` may claim a directory, or if
     * it is NULL any, `extra` ones too. */
    const struct format *format, *const *extra;
    struct error *error;
    struct input_file *items;
    size_t count;
    struct dictionary identities; /* device and inode, of directories too */
    struct names seen;            /* their paths, by code */
    struct arena arena;
};

/* Lists the paths in their order, and a directory's files at any depth in byte order, but for
 * hidden ones. */
bool input_files_find(struct input_files *files, const struct names *paths);
void input_files_release(struct input_files *files);

#endif
