/* New values made from JSON that has been read. The caller frees each result with free(), and a
 * tree with json_decref(). */
#ifndef STOCHGATE_READ_JSON_COPY_H
#define STOCHGATE_READ_JSON_COPY_H

#include "base/memory/arena.h"
#include "read/json/value.h"

/* NULL for NULL. */
struct json *json_clone(const struct json *value);

/* A copy that the arena owns. `value` is not NULL. */
const struct json *json_clone_in(struct arena *arena, const struct json *value);

NEVER_NULL struct json *json_of_text(struct span text);

/* An array. An item that is NULL becomes null. */
NEVER_NULL struct json *json_of_items(const struct json *const *items, size_t count);

struct json_pair {
    const char *key;
    const struct json *value;
};

/* A copy in which each key, of which none comes twice, has the new value, or is gone if that is
 * NULL. New keys come last. `object` may be NULL, for an empty one; what is no object is cloned. */
NEVER_NULL struct json *json_changed(const struct json *object, const struct json_pair *changes,
                                     size_t count);

/* As jansson's tree, which can be changed and written; NULL for NULL. */
json_t *json_tree(const struct json *value);

/* As text, by the flags of json_dumps(). `value` is not NULL. */
NEVER_NULL char *json_written(const struct json *value, size_t flags);

#endif
