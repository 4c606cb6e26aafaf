#include "run/trees/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/folder.h"
#include "base/text/span.h"

#define PREFIX "stochgate-trees."

/* It is made once the folder is locked and is removed last, so a folder without it is not ours to
 * clear. */
static const char MARK[] = ".stochgate-scratch";

static int open_folder(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the folders. */
static void remove_entry(int parent, const char *name, dev_t device);

/* Closes the descriptor, and gives the number of entries that there were. */
static size_t empty_folder(int folder, dev_t device, const char *spared)
{
    size_t count = 0;
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (!listing)
        return 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, spared) == 0)
            continue;
        remove_entry(dirfd(listing), name, device);
        count++;
    }
    closedir(listing);
    return count;
}

/* What is mounted inside is not ours. */
static void remove_entry(int parent, const char *name, dev_t device)
{
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    if (S_ISDIR(status.st_mode) && status.st_dev == device &&
        fchmodat(parent, name, S_IRWXU, 0) == 0)
        empty_folder(open_folder(parent, name), device, "");
    unlinkat(parent, name, S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0);
}
/* NOLINTEND(misc-no-recursion) */

/* A listing may skip entries while others are removed, so it is read until it is empty. */
static bool remove_locked(int folder, const char *path)
{
    enum { MOST_PASSES = 8 };
    struct stat status;
    if (fstat(folder, &status) != 0)
        return false;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (empty_folder(open_folder(folder, "."), status.st_dev, MARK) == 0) {
            unlinkat(folder, MARK, 0);
            return rmdir(path) == 0 || errno == ENOENT;
        }
    }
    return false;
}

static void clear_if_abandoned(const char *path)
{
    struct stat status;
    int folder = open_folder(AT_FDCWD, path);
    if (folder < 0)
        return;
    if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
        faccessat(folder, MARK, F_OK, 0) == 0 && flock(folder, LOCK_EX | LOCK_NB) == 0)
        remove_locked(folder, path);
    close(folder);
}

static void clear_abandoned(const char *temporary)
{
    struct arena arena = {0};
    struct names paths = {0};
    struct error ignored;
    folder_list(temporary, &paths, &arena, &ignored);
    for (size_t i = 0; i < paths.count; i++)
        if (span_starts(span_of(folder_leaf(paths.items[i])), PREFIX))
            clear_if_abandoned(paths.items[i]);
    names_release(&paths);
    arena_release(&arena);
}

bool scratch_open(struct scratch *scratch, struct arena *arena, struct error *error)
{
    const char *named = getenv("TMPDIR");
    char temporary[PATH_MAX], *path = NULL;
    named = named && *named ? named : "/tmp";
    if (realpath(named, temporary)) {
        clear_abandoned(temporary);
        path = mkdtemp(arena_printf(arena, "%s/" PREFIX "XXXXXX", temporary));
    }
    int lock = path ? open_folder(AT_FDCWD, path) : -1;
    if (lock < 0)
        return error_at(error, (struct place){.file = named},
                        "cannot make a folder in it: %s; set TMPDIR", strerror(errno));
    *scratch = (struct scratch){path, lock};
    /* Where there are no locks, a folder stays unmarked, and only its owner removes it. */
    if (flock(lock, LOCK_EX) == 0)
        close(openat(lock, MARK, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR));
    return true;
}

void scratch_remove(const struct scratch *scratch, const char *name)
{
    struct stat status;
    if (fstat(scratch->lock, &status) == 0)
        remove_entry(scratch->lock, name, status.st_dev);
}

bool scratch_close(struct scratch *scratch, struct error *error)
{
    const char *path = scratch->path;
    if (!path)
        return true;
    bool removed = remove_locked(scratch->lock, path);
    close(scratch->lock);
    *scratch = (struct scratch){0};
    return removed || error_at(error, (struct place){.file = path},
                               "cannot remove all of it; remove what the commands left there");
}
