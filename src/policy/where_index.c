/* Each `where` is listed under the condition whose patterns the fewest others share: under its
 * route, say, and not under a region that thousands have. */
#include <stdlib.h>
#include <string.h>

#include "policy/rule.h"

static const struct where *where_at(const struct where *first, size_t index, size_t size)
{
    return (const struct where *)(const void *)((const char *)first + index * size);
}

static const struct names *rarest_patterns(const struct where *where, const struct multimap *uses)
{
    const struct names *rarest = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < where->count; i++) {
        const struct names *patterns = &where->conditions[i].patterns;
        size_t count = 0;
        for (size_t j = 0; j < patterns->count; j++)
            count += multimap_find(uses, patterns->items[j], strlen(patterns->items[j])).count;
        if (count < fewest) {
            fewest = count;
            rarest = patterns;
        }
    }
    return rarest;
}

static void count_uses(struct multimap *uses, const struct where *where)
{
    for (size_t i = 0; i < where->count; i++) {
        const struct names *patterns = &where->conditions[i].patterns;
        for (size_t j = 0; j < patterns->count; j++)
            multimap_add(uses, patterns->items[j], strlen(patterns->items[j]), i);
    }
}

struct where_index where_index_make(const struct where *first, size_t count, size_t size,
                                    struct arena *arena)
{
    struct multimap uses = {0};
    struct names listed = {0};
    struct positions owners = {0};
    for (size_t i = 0; i < count; i++)
        count_uses(&uses, where_at(first, i, size));
    for (size_t i = 0; i < count; i++) {
        const struct names *patterns = rarest_patterns(where_at(first, i, size), &uses);
        for (size_t j = 0; patterns && j < patterns->count; j++) {
            names_add(&listed, patterns->items[j]);
            positions_add(&owners, i);
        }
    }
    struct where_index index = {globs_make(&listed, arena),
                                arena_array(arena, owners.count, sizeof *index.owners)};
    for (size_t i = 0; i < owners.count; i++)
        index.owners[i] = owners.items[i];
    free(owners.items);
    names_release(&listed);
    multimap_release(&uses);
    return index;
}

void where_index_find(const struct where_index *index, const char *value, struct positions *found)
{
    size_t first = found->count;
    globs_find(&index->globs, value, found);
    for (size_t i = first; i < found->count; i++)
        found->items[i] = index->owners[found->items[i]];
}
