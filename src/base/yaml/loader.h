/* YAML text to a tree in which aliases are resolved and `<<` is merged. */
#ifndef STOCHGATE_BASE_YAML_LOADER_H
#define STOCHGATE_BASE_YAML_LOADER_H

#include "base/error.h"
#include "base/memory/arena.h"
#include "base/text/span.h"

enum node_kind { NODE_NULL, NODE_TEXT, NODE_LIST, NODE_MAP };

/* An item of a list, which has no key, or of a map, whose keys are distinct scalars. */
struct yaml_entry {
    const struct yaml_node *key, *value;
};

struct yaml_node {
    enum node_kind kind;
    struct place place;
    const char *text; /* of a scalar, null included; "" otherwise */
    bool quoted;      /* so it is text, whatever it looks like */
    const struct yaml_entry *entries;
    size_t count;
    size_t weight; /* roughly its size in bytes with every alias written out */
};

struct yaml_source {
    struct span text; /* UTF-8, with a NUL after it */
    const char *name; /* the `file` of every place; it must outlive the tree */
    bool is_flag;     /* places have no line */
};

/* The root, which lives in the arena and is a null node for an empty text; NULL on an error. */
const struct yaml_node *yaml_load(struct yaml_source source, struct arena *arena,
                                  struct error *error);

/* The value of a map's key, or NULL. */
const struct yaml_node *yaml_find(const struct yaml_node *map, const char *key);

#endif
