#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/folder.h"

enum {
    READ_SIZE = 64 * 1024,
    MOST_LINKS = 40,             /* as Linux allows in one path */
    MOST_TEMPORARY_NAMES = 1000, /* containers that share a volume also share process ids */
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777,
};

static bool read_all(int descriptor, const char *path, size_t most, struct buffer *contents,
                     struct error *error)
{
    struct place place = {.file = path};
    for (size_t total = 0; total <= most;) {
        char block[READ_SIZE];
        ssize_t size = read(descriptor, block, sizeof block);
        if (size == 0)
            return true;
        if (size < 0 && errno != EINTR)
            return error_at(error, place, "cannot read: %s", strerror(errno));
        if (size > 0) {
            buffer_add(contents, block, (size_t)size);
            total += (size_t)size;
        }
    }
    return error_at(error, place, "larger than the limit of %zu bytes; is it the right file?",
                    most);
}

bool file_read(const char *path, size_t most, struct buffer *contents, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_at(error, (struct place){.file = path}, "cannot open: %s", strerror(errno));
    bool ok = read_all(descriptor, path, most, contents, error);
    close(descriptor);
    return ok;
}

static bool same_inode(const struct stat *left, const struct stat *right)
{
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

bool file_same(const char *left, const char *right)
{
    struct stat one, other;
    return stat(left, &one) == 0 && stat(right, &other) == 0 && same_inode(&one, &other);
}

static bool is_open_as(const char *path, int descriptor)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 &&
           same_inode(&named, &opened);
}

/* The two streams often share a terminal or a pipe, and then only the name tells them apart. */
bool file_is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 ||
           (strcmp(path, "/dev/stderr") != 0 && is_open_as(path, STDOUT_FILENO));
}

/* The descriptor that the shell has already opened on this path, or -1. Writing through it keeps
 * the meaning of ">>". */
static int inherited_descriptor(const char *path)
{
    static const char prefix[] = "/dev/fd/";
    if (file_is_standard_output(path))
        return STDOUT_FILENO;
    if (is_open_as(path, STDERR_FILENO))
        return STDERR_FILENO;
    if (strncmp(path, prefix, sizeof prefix - 1) != 0)
        return -1;
    int descriptor = (int)strtol(path + sizeof prefix - 1, NULL, 10);
    return is_open_as(path, descriptor) ? descriptor : -1;
}

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static const char *beside(struct arena *arena, const char *path, const char *name)
{
    return arena_printf(arena, "%s%s", folder_prefix(path, arena), name);
}

/* The absolute name that a write would create or replace, or NULL with errno set. realpath()
 * alone cannot follow a link to a file that does not exist yet. */
static const char *final_name(struct arena *arena, const char *path)
{
    char text[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        ssize_t length = readlink(path, text, sizeof text - 1);
        if (length < 0) {
            if (!realpath(beside(arena, path, "."), text))
                return NULL;
            return arena_printf(arena, "%s/%s", text[1] ? text : "", folder_leaf(path));
        }
        text[length] = '\0';
        path = text[0] == '/' ? arena_string(arena, text) : beside(arena, path, text);
    }
    errno = ELOOP;
    return NULL;
}

/* This and the writers below give 0 or an errno value. Some CI runners hand over a pipe that
 * does not block. */
static int write_all(int descriptor, const struct buffer *contents)
{
    for (size_t done = 0; done < contents->length;) {
        ssize_t size = write(descriptor, contents->bytes + done, contents->length - done);
        if (size >= 0)
            done += (size_t)size;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static int close_after(int descriptor, int failure)
{
    return close(descriptor) != 0 && !failure ? errno : failure;
}

static int write_in_place(const char *path, const struct buffer *contents)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return descriptor < 0 ? errno : close_after(descriptor, write_all(descriptor, contents));
}

static int open_temporary(struct arena *arena, const char *target, const char **name)
{
    for (int i = 0; i < MOST_TEMPORARY_NAMES; i++) {
        *name = beside(arena, target, arena_printf(arena, ".stochgate-%ld-%d", (long)getpid(), i));
        int descriptor = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

static int fill_temporary(int descriptor, const char *target, const struct buffer *contents)
{
    /* A file system that has no permissions, or cannot sync, is no reason to lose the file. */
    struct stat old;
    if (stat(target, &old) == 0)
        fchmod(descriptor, old.st_mode & PERMISSION_BITS);
    int failure = write_all(descriptor, contents);
    if (!failure && fsync(descriptor) != 0 && errno != EINVAL && errno != ENOTSUP)
        failure = errno;
    return close_after(descriptor, failure);
}

static int replace_file(struct arena *arena, const char *path, const struct buffer *contents)
{
    const char *target = final_name(arena, path), *temporary = NULL;
    int descriptor = target ? open_temporary(arena, target, &temporary) : -1;
    if (descriptor < 0)
        return errno;
    int failure = fill_temporary(descriptor, target, contents);
    if (!failure && rename(temporary, target) != 0)
        failure = errno;
    if (failure)
        unlink(temporary);
    return failure;
}

static bool explain_write_failure(const char *path, int failure, struct error *error)
{
    struct place place = {.file = strcmp(path, "-") == 0 ? "standard output" : path};
    if (failure == ENOENT)
        return error_at(error, place, "cannot write: its directory does not exist; create it");
    return !failure || error_at(error, place, "cannot write: %s", strerror(failure));
}

static int foresee_failure(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return EISDIR;
        if (access(path, W_OK) != 0)
            return errno;
        if (!S_ISREG(status.st_mode))
            return 0;
    }
    const char *target = final_name(arena, path);
    return target && access(beside(arena, target, "."), W_OK) == 0 ? 0 : errno;
}

bool file_check_writable(const char *path, struct error *error)
{
    struct arena arena = {0};
    int failure = inherited_descriptor(path) < 0 ? foresee_failure(&arena, path) : 0;
    arena_release(&arena);
    return explain_write_failure(path, failure, error);
}

bool file_write(const char *path, const struct buffer *contents, struct error *error)
{
    int descriptor = inherited_descriptor(path);
    if (descriptor >= 0)
        return explain_write_failure(path, write_all(descriptor, contents), error);
    struct arena arena = {0};
    int failure = foresee_failure(&arena, path);
    if (!failure)
        failure = is_special(path) ? write_in_place(path, contents)
                                   : replace_file(&arena, path, contents);
    arena_release(&arena);
    return explain_write_failure(path, failure, error);
}

/* Whether the absolute `name`, or any directory above it, is `other`. */
static bool lies_in(struct arena *arena, const char *name, const char *other)
{
    char *rest = arena_string(arena, name);
    for (char *slash; (slash = strrchr(rest, '/')); *slash = '\0')
        if (file_same(rest, other))
            return true;
    return false;
}

static bool overlaps(struct arena *arena, const char *target, const char *other)
{
    struct stat status;
    if (strcmp(other, "-") == 0)
        return is_open_as(target, STDIN_FILENO);
    if (stat(other, &status) == 0)
        return lies_in(arena, target, other);
    const char *other_target = final_name(arena, other);
    return other_target && strcmp(target, other_target) == 0;
}

bool file_would_change(const char *path, const char *other)
{
    if (strcmp(path, "-") == 0 || is_special(path))
        return false;
    struct arena arena = {0};
    const char *target = final_name(&arena, path);
    bool changes = target && overlaps(&arena, target, other);
    arena_release(&arena);
    return changes;
}
