/* What a tape holds, and its YAML. */
#ifndef STOCHGATE_RUN_TAPE_TAPE_FILE_H
#define STOCHGATE_RUN_TAPE_TAPE_FILE_H

#include <stdint.h>

#include "base/system/dependency.h"
#include "run/records/response.h"

enum { TAPE_VERSION = 1, TAPE_MOST_BYTES = 1 << 30 };

#define TAPE_VERSION_KEY "stochgate_tape"

/* One run and its response. Strings are valid UTF-8, and "" where there is nothing. */
struct tape_entry {
    const char *command, *case_id, *case_sha256;
    uint32_t seed;
    struct response response;
    size_t line; /* where it was read; else 0 */
    bool fresh;  /* it was recorded by this process */
};

/* A zeroed one is empty. */
struct tape_file {
    const char *note; /* or NULL */
    struct dependency *depends;
    size_t depend_count;
    struct tape_entry *entries;
    size_t entry_count;
    struct arena arena;
};

/* An empty file is an empty tape. The caller frees both lists and the arena whatever the outcome.
 */
bool tape_file_read(struct tape_file *file, const char *path, struct error *error);

/* Replaces the file in one step. */
bool tape_file_write(const struct tape_file *file, const char *path, struct error *error);

#endif
