/* The files of one side. */
#ifndef STOCHGATE_FORMATS_INPUT_FILES_H
#define STOCHGATE_FORMATS_INPUT_FILES_H

#include "formats/registry.h"

struct shard {
    const char *path;
    const struct span *bytes; /* read instead of `path`, unless NULL */
    const char *name;         /* for messages */
    const char *label; /* in the column `file`: the path below the side's only directory, if any */
    const struct format *directory_format; /* NULL for a file */
    uint64_t size;                         /* 0 if unknown */
};

/* A zeroed list is empty. */
struct shards {
    struct shard *items;
    size_t count;
    struct dictionary identities; /* device and inode, of directories too */
    struct names seen;            /* their paths, by code */
    struct arena arena;
};

/* Lists the paths in their order, and a directory's files at any depth in byte order, but for
 * hidden ones. Only `format` may claim a directory, or if it is NULL any, `extra` ones too. */
bool shards_find(struct shards *shards, const struct names *paths, const struct format *format,
                 const struct format *const *extra, struct error *error);

void shards_release(struct shards *shards);

#endif
