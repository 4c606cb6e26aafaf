/* The files that a new baseline depends on. */
#include "base/memory/memory.h"
#include "baseline/record.h"

/* Gives the dependency, which may be one that was there already, or NULL on an error. */
static struct dependency *add_dependency(struct new_baseline *stored, const char *path,
                                         struct error *error)
{
    struct recording *recording = &stored->recording;
    struct dependency added;
    if (!dependency_make(&added, path, recording->path, &stored->arena, error))
        return NULL;
    for (size_t i = 0; i < recording->dependency_count; i++)
        if (strcmp(recording->dependencies[i].path, added.path) == 0)
            return &recording->dependencies[i];
    *ARRAY_APPEND(recording->dependencies, recording->dependency_count) = added;
    return &recording->dependencies[recording->dependency_count - 1];
}

bool baseline_inherit_dependencies(struct new_baseline *stored, struct error *error)
{
    for (const struct recording *from = stored->table->recording; from; from = from->next) {
        for (size_t i = 0; i < from->dependency_count; i++) {
            const struct dependency *old = &from->dependencies[i];
            struct dependency *kept =
                add_dependency(stored, dependency_locate(old, from->path, &stored->arena), error);
            if (!kept)
                return error_append(error, "; %s depends on it", from->path);
            kept->sha256 = old->sha256;
        }
    }
    return true;
}

bool baseline_set_dependencies(struct new_baseline *stored, const struct names *named,
                               const struct recording *replaced, struct error *error)
{
    const struct recording *old = named->count ? NULL : replaced;
    size_t count = old ? old->dependency_count : named->count;
    for (size_t i = 0; i < count; i++) {
        const char *path = old ? dependency_locate(&old->dependencies[i], old->path, &stored->arena)
                               : named->items[i];
        if (!add_dependency(stored, path, error))
            return old && error_append(error, "; name the files anew with --depends, or remove "
                                              "the old baseline to depend on none");
    }
    return true;
}
