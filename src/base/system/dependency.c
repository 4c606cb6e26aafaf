#include "base/system/dependency.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sha2.h>

#include "base/system/file.h"
#include "base/system/folder.h"

enum { READ_SIZE = 64 * 1024 };

struct digest_text digest_of_bytes(const void *bytes, size_t length)
{
    struct digest_text digest;
    SHA256Data(bytes, length, digest.text);
    return digest;
}

bool digest_parse(struct digest_text *digest, const char *text)
{
    if (strlen(text) != DIGEST_LENGTH || strspn(text, "0123456789abcdef") != DIGEST_LENGTH)
        return false;
    memcpy(digest->text, text, sizeof digest->text);
    return true;
}

/* Gives NULL, or the reason for a failure. A pipe or a device is refused, as it might never end. */
static const char *digest_descriptor(int descriptor, struct digest_text *digest)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file; name each file that the samples depend on";
    SHA2_CTX context;
    SHA256Init(&context);
    uint8_t block[READ_SIZE];
    for (ssize_t size; (size = read(descriptor, block, sizeof block)) != 0;) {
        if (size > 0)
            SHA256Update(&context, block, (size_t)size);
        else if (errno != EINTR)
            return strerror(errno);
    }
    SHA256End(&context, digest->text);
    return NULL;
}

static const char *digest_file(const char *path, struct digest_text *digest)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return strerror(errno);
    const char *failure = digest_descriptor(descriptor, digest);
    close(descriptor);
    return failure;
}

/* If the owner is a link, this is the directory of the file that it points to. */
static const char *owner_directory(const char *owner, struct arena *arena)
{
    struct stat status;
    char target[PATH_MAX];
    if (stat(owner, &status) == 0 && !S_ISREG(status.st_mode))
        return "";
    bool linked = lstat(owner, &status) == 0 && S_ISLNK(status.st_mode) && realpath(owner, target);
    return folder_prefix(linked ? target : owner, arena);
}

/* Absolute, with no links, and ending in a slash; NULL if there is no such directory. */
static const char *real_directory(const char *directory, struct arena *arena)
{
    char text[PATH_MAX];
    if (!realpath(*directory ? directory : ".", text))
        return NULL;
    return arena_printf(arena, "%s/", text[1] ? text : "");
}

/* Drops each ".", and each ".." with the name before it, without looking at the disk. */
static const char *tidy(const char *path, struct arena *arena)
{
    char *tidied = arena_string(arena, path), *end = tidied + (*path == '/'), *fixed = end;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        bool dots = strspn(path, ".") == length, up = dots && length == 2;
        if (up && end > fixed) {
            for (end--; end > fixed && end[-1] != '/';)
                end--;
        } else if (!dots || length > 1) {
            size_t size = length + (path[length] == '/');
            end = (char *)memcpy(end, path, size) + size;
            fixed = up ? end : fixed;
        }
    }
    *end = '\0';
    return tidied;
}

static const char *relative_to(const char *directory, const char *path, struct arena *arena)
{
    size_t shared = 0;
    for (size_t i = 0; directory[i] && directory[i] == path[i]; i++)
        shared = directory[i] == '/' ? i + 1 : shared;
    const char *relative = arena_string(arena, path + shared);
    for (const char *slash = directory + shared; (slash = strchr(slash, '/')); slash++)
        relative = arena_printf(arena, "../%s", relative);
    return relative;
}

static bool lies_under(const char *path, const char *directory)
{
    return directory[1] && strncmp(path, directory, strlen(directory)) == 0;
}

/* The links that a relative path goes through are kept where they can be: `data/` may point
 * elsewhere on another machine. */
static const char *stored_path(const char *path, const char *owner, struct arena *arena)
{
    const char *directory = folder_prefix(path, arena), *real = real_directory(directory, arena);
    const char *home = real_directory(owner_directory(owner, arena), arena);
    const char *here = real_directory("", arena);
    if (!real || !home || !here)
        return arena_string(arena, path);
    const char *full = arena_printf(arena, "%s%s", real, path + strlen(directory));
    const char *written = tidy(arena_printf(arena, "%s%s", *path == '/' ? "" : here, path), arena);
    if (file_same(written, path) && (*path != '/' || lies_under(written, here)))
        return relative_to(home, written, arena);
    if (*path != '/' || lies_under(full, here) || lies_under(full, home))
        return relative_to(home, full, arena);
    return arena_string(arena, path);
}

bool dependency_make(struct dependency *dependency, const char *path, const char *owner,
                     struct arena *arena, struct error *error)
{
    const char *failure = digest_file(path, &dependency->sha256);
    if (failure)
        return error_at(error, (struct place){.file = path}, "cannot depend on it: %s", failure);
    dependency->path = stored_path(path, owner, arena);
    return true;
}

const char *dependency_locate(const struct dependency *dependency, const char *owner,
                              struct arena *arena)
{
    const char *home = *dependency->path == '/' ? "" : owner_directory(owner, arena);
    const char *path = arena_printf(arena, "%s%s", home, dependency->path);
    const char *tidied = tidy(path, arena);
    bool both_gone = access(path, F_OK) != 0 && access(tidied, F_OK) != 0;
    return both_gone || file_same(path, tidied) ? tidied : path;
}

enum dependency_state dependency_check(const struct dependency *dependency, const char *owner)
{
    struct arena arena = {0};
    struct digest_text now;
    bool gone = digest_file(dependency_locate(dependency, owner, &arena), &now) != NULL;
    arena_release(&arena);
    if (gone)
        return DEPENDENCY_GONE;
    return strcmp(now.text, dependency->sha256.text) == 0 ? DEPENDENCY_CURRENT : DEPENDENCY_CHANGED;
}
