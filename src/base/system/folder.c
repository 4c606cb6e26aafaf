#include "base/system/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *join(const char *folder, const char *name, struct arena *arena)
{
    bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    return arena_printf(arena, "%s%s%s", folder, has_slash ? "" : "/", name);
}

/* stochgate leaves LC_COLLATE alone, so alphasort() goes by bytes. */
bool folder_list(const char *folder, struct names *paths, struct arena *arena, struct error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return error_at(error, (struct place){.file = folder}, "cannot list it: %s",
                        strerror(errno));
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            names_add(paths, join(folder, entries[i]->d_name, arena));
        free(entries[i]);
    }
    free(entries);
    return true;
}

const char *folder_find(const char *folder, const char *name, struct arena *arena)
{
    const char *path = join(folder, name, arena);
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? path : NULL;
}

const char *folder_of(const char *path, struct arena *arena)
{
    size_t length = (size_t)(folder_leaf(path) - path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length ? arena_text(arena, path, length) : ".";
}

const char *folder_prefix(const char *path, struct arena *arena)
{
    return arena_text(arena, path, (size_t)(folder_leaf(path) - path));
}

const char *folder_leaf(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
