/* Names of columns, keys and slices: lists of them, and how they match. */
#ifndef STOCHGATE_BASE_TEXT_NAMES_H
#define STOCHGATE_BASE_TEXT_NAMES_H

#include "base/error.h"
#include "base/memory/arena.h"
#include "base/memory/multimap.h"

/* Owns the list, not the strings. */
struct names {
    const char **items;
    size_t count;
};

void names_add(struct names *names, const char *name);
/* By name_same(). */
bool names_contain(const struct names *names, const char *name);
void names_release(struct names *names);

const char *names_join(const struct names *names, const char *separator, struct arena *arena);

/* Whether two column names differ only as people retype them: in ASCII case, in spaces around
 * them, in a space for an underscore, or as text_composed() does. */
bool name_same(const char *left, const char *right);

/* For looking names up among many. What is found includes the position of every name that is
 * name_same(), and now and then one that is not, so the caller still compares. */
void name_index_add(struct multimap *index, const char *name, size_t position);
struct positions name_index_find(const struct multimap *index, const char *name);

/* Names that are not name_same(). It borrows them. Zeroed, it is empty. */
struct name_set {
    struct names names;
    struct multimap index;
};

/* Says whether the name was new. */
bool name_set_add(struct name_set *set, const char *name);
void name_set_release(struct name_set *set);

/* Whether `value` is `pattern` itself, or fits it as a shell glob in which * crosses slashes.
 * Both are composed first. */
bool name_matches(const char *pattern, const char *value);

/* The name that `wrong` most likely meant, or NULL if none is near. */
const char *name_nearest(const char *wrong, const char *const *names, size_t count);

/* Adds "; did you mean 'x'?" if one of `names` is near `wrong`, else the first of the names as
 * "; the PLURAL are a, b, c". Gives false. */
bool error_suggest(struct error *error, const char *wrong, const char *plural,
                   const char *const *names, size_t count);

#endif
