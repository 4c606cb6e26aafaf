/* Keys, and readers for the plain kinds of value that they take. */
#ifndef STOCHGATE_POLICY_KEY_TABLE_H
#define STOCHGATE_POLICY_KEY_TABLE_H

#include "base/text/names.h"
#include "base/yaml/loader.h"

/* A key's value on its way into the typed policy. What a reader stores lives in the arena. */
struct clause {
    const struct key *key;
    const struct node *node;
    struct arena *arena;
    struct error *error;
};

/* The words of an enum, by value. A value that cannot be written, such as a default, is NULL. */
struct choices {
    const char *const *words;
    size_t count;
};

struct key {
    const char *name;
    bool (*read)(const struct clause *clause, void *target);
    size_t offset, size; /* of the target in its struct */
    const struct choices *choices;
    size_t source; /* the offset of a place that takes where the key stood; 0 for none */
};

/* The `offset` and `size` of a key. */
#define KEY_MEMBER(type, member)                                                                   \
    .offset = offsetof(type, member), .size = sizeof(__typeof__(((type *)0)->member))

/* Wherever a list is taken, one value stands for a list of one. */
size_t clause_item_count(const struct clause *clause);
struct clause clause_item(const struct clause *clause, size_t index);

/* Says "'KEY' takes WANTED, not" what it was given, and gives false. */
bool clause_refuse(const struct clause *clause, const char *wanted);

/* Whether `text` is true, yes or on, or their opposites, in any case. */
bool word_is_boolean(const char *text, bool *value);

/* Readers, by the type of their target. */
bool clause_choice(const struct clause *clause, void *an_enum);
bool clause_boolean(const struct clause *clause, void *a_bool);
bool clause_text(const struct clause *clause, void *a_string); /* never empty */
bool clause_texts(const struct clause *clause, void *names);   /* at least one */
bool clause_columns(const struct clause *clause, void *names); /* at least one, all distinct */

#endif
