#include "formats/input_files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory/memory.h"
#include "base/system/folder.h"
#include "read/stream/limits.h"

struct search {
    struct shards *shards;
    const struct format *format, *const *extra;
    struct error *error;
};

static bool add_path(struct search *search, const char *path, size_t depth);

static bool add_shard(struct search *search, struct shard shard)
{
    if (search->shards->count == MOST_SHARDS)
        return error_at(search->error, (struct place){.file = shard.name},
                        "the limit is %d files a side; join some of them", MOST_SHARDS);
    shard.label = shard.name;
    *ARRAY_APPEND(search->shards->items, search->shards->count) = shard;
    return true;
}

static const struct format *find_claimant(const struct search *search, const char *path)
{
    const struct format *format;
    for (size_t i = 0; (format = format_at(search->extra, i)); i++)
        if (format->claims_directory && (!search->format || search->format == format) &&
            format->claims_directory(path))
            break;
    return format;
}

static bool add_directory(struct search *search, const char *path, size_t depth)
{
    struct place place = {.file = path};
    if (depth > DEEPEST_NESTING)
        return error_at(search->error, place, "directories nest deeper than the limit of %d",
                        DEEPEST_NESTING);
    struct names entries = {0};
    size_t before = search->shards->count;
    bool sound = folder_list(path, &entries, &search->shards->arena, search->error);
    for (size_t i = 0; sound && i < entries.count; i++)
        sound = add_path(search, entries.items[i], depth + 1);
    names_release(&entries);
    if (sound && !depth && search->shards->count == before)
        return error_at(search->error, place,
                        "this directory has no files; check the step that should have filled it");
    return sound;
}

static bool check_new(struct search *search, const char *path, const struct stat *status)
{
    struct shards *shards = search->shards;
    uint64_t identity[] = {(uint64_t)status->st_dev, (uint64_t)status->st_ino};
    uint32_t code = dictionary_add(&shards->identities, identity, sizeof identity);
    if (code < shards->seen.count)
        return error_at(search->error, (struct place){.file = path},
                        "this is the same as %s, so its rows would count twice; give it once",
                        shards->seen.items[code]);
    names_add(&shards->seen, path);
    return true;
}

static bool add_path(struct search *search, const char *path, size_t depth)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        return add_shard(search, (struct shard){.path = path, .name = "stdin"});
    if (stat(path, &status) != 0)
        return error_at(search->error, (struct place){.file = path}, "cannot open it: %s",
                        strerror(errno));
    struct shard shard = {.path = path, .name = path};
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return depth ? error_at(search->error, (struct place){.file = path},
                                "this is no ordinary file; move it out of the directory")
                     : add_shard(search, shard);
    if (!check_new(search, path, &status))
        return false;
    if (S_ISREG(status.st_mode))
        shard.size = (uint64_t)status.st_size;
    else if (!(shard.directory_format = find_claimant(search, path)))
        return add_directory(search, path, depth);
    return add_shard(search, shard);
}

bool shards_find(struct shards *shards, const struct names *paths, const struct format *format,
                 const struct format *const *extra, struct error *error)
{
    struct search search = {.shards = shards, .format = format, .extra = extra, .error = error};
    for (size_t i = 0; i < paths->count; i++)
        if (!add_path(&search, paths->items[i], 0))
            return false;
    for (size_t i = 0; paths->count == 1 && i < shards->count; i++) {
        struct shard *shard = &shards->items[i];
        if (shard->path != paths->items[0]) {
            shard->label += strlen(paths->items[0]);
            shard->label += *shard->label == '/';
        }
    }
    return true;
}

void shards_release(struct shards *shards)
{
    free(shards->items);
    dictionary_release(&shards->identities);
    names_release(&shards->seen);
    arena_release(&shards->arena);
}
