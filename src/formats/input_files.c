#include "formats/input_files.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/system/folder.h"
#include "read/stream/limits.h"

static bool add_path(struct input_files *files, const char *path, size_t depth);

static bool add_file(struct input_files *files, struct input_file file)
{
    if (files->count == MOST_SHARDS)
        return error_at(files->error, (struct place){.file = file.name},
                        "the limit is %d files a side; join some of them", MOST_SHARDS);
    file.label = file.name;
    *ARRAY_APPEND(files->items, files->count) = file;
    return true;
}

static const struct format *find_claimant(const struct input_files *files, const char *path)
{
    const struct format *format;
    struct arena scratch = {0};
    for (size_t i = 0; (format = format_at(files->extra, i)); i++)
        if (format->claims_directory && (!files->format || files->format == format) &&
            format->claims_directory(path, &scratch))
            break;
    arena_release(&scratch);
    return format;
}

static bool add_directory(struct input_files *files, const char *path, size_t depth)
{
    struct place place = {.file = path};
    if (depth > DEEPEST_NESTING)
        return error_at(files->error, place, "directories nest deeper than the limit of %d",
                        DEEPEST_NESTING);
    struct names entries = {0};
    size_t before = files->count;
    bool sound = folder_list(path, &entries, &files->arena, files->error);
    for (size_t i = 0; sound && i < entries.count; i++)
        sound = add_path(files, entries.items[i], depth + 1);
    names_release(&entries);
    if (sound && !depth && files->count == before)
        return error_at(files->error, place,
                        "this directory has no files; check the step that should have filled it");
    return sound;
}

static bool check_new(struct input_files *files, const char *path, const struct stat *status)
{
    uint64_t identity[] = {(uint64_t)status->st_dev, (uint64_t)status->st_ino};
    uint32_t code = dictionary_add(&files->identities, identity, sizeof identity);
    if (code < files->seen.count)
        return error_at(files->error, (struct place){.file = path},
                        "this is the same as %s, so its rows would count twice; give it once",
                        files->seen.items[code]);
    names_add(&files->seen, path);
    return true;
}

static bool add_path(struct input_files *files, const char *path, size_t depth)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        return add_file(files, (struct input_file){.path = path, .name = "stdin"});
    if (stat(path, &status) != 0)
        return error_at(files->error, (struct place){.file = path}, "cannot open it: %s",
                        strerror(errno));
    struct input_file file = {.path = path, .name = path};
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return depth ? error_at(files->error, (struct place){.file = path},
                                "this is no ordinary file; move it out of the directory")
                     : add_file(files, file);
    if (!check_new(files, path, &status))
        return false;
    if (S_ISREG(status.st_mode))
        file.size = (uint64_t)status.st_size;
    else if (!(file.directory_format = find_claimant(files, path)))
        return add_directory(files, path, depth);
    return add_file(files, file);
}

bool input_files_find(struct input_files *files, const struct names *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!add_path(files, paths->items[i], 0))
            return false;
    for (size_t i = 0; paths->count == 1 && i < files->count; i++) {
        struct input_file *file = &files->items[i];
        if (file->path != paths->items[0]) {
            file->label += strlen(paths->items[0]);
            file->label += *file->label == '/';
        }
    }
    return true;
}

void input_files_release(struct input_files *files)
{
    free(files->items);
    dictionary_release(&files->identities);
    names_release(&files->seen);
    arena_release(&files->arena);
}
