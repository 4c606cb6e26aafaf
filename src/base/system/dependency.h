/* Files on which a stored baseline or tape, the owner, depends.
 *
 * A path is stored relative to the owner's directory, so that it holds in another checkout and from
 * any working directory. An absolute path outside both that and the working directory stays
 * absolute. An owner that is a pipe or "-" counts as lying in the working directory. */
#ifndef STOCHGATE_BASE_SYSTEM_DEPENDENCY_H
#define STOCHGATE_BASE_SYSTEM_DEPENDENCY_H

#include "base/error.h"
#include "base/memory/arena.h"

enum { DIGEST_LENGTH = 64 };

/* A SHA-256 in lower-case hexadecimal, as sha256sum prints it. */
struct digest_text {
    char text[DIGEST_LENGTH + 1];
};

struct dependency {
    const char *path; /* as it is stored */
    struct digest_text sha256;
};

enum dependency_state {
    DEPENDENCY_CURRENT,
    DEPENDENCY_CHANGED,
    DEPENDENCY_GONE, /* or no longer a file that can be read */
};

struct digest_text digest_of_bytes(const void *bytes, size_t length);

/* False if `text` is not a digest. */
bool digest_parse(struct digest_text *digest, const char *text);

/* Reads the regular file at `path`, as the user gave it. The owner need not exist yet. */
bool dependency_make(struct dependency *dependency, const char *path, const char *owner,
                     struct arena *arena, struct error *error);

/* The path by which this process reaches the file, and names it in a message. */
const char *dependency_locate(const struct dependency *dependency, const char *owner,
                              struct arena *arena);

enum dependency_state dependency_check(const struct dependency *dependency, const char *owner);

#endif
