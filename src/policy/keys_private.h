/* How YAML becomes a typed policy: each section has a table of keys, and each key a reader. */
#ifndef STOCHGATE_POLICY_KEYS_PRIVATE_H
#define STOCHGATE_POLICY_KEYS_PRIVATE_H

#include "base/text/names.h"
#include "base/yaml/loader.h"

/* One `key: value` of a policy, to be read into the typed policy. What is stored lives in the
 * arena. */
struct clause {
    const struct policy_key *key;
    const struct yaml_node *node;
    struct arena *arena;
    struct error *error;
};

/* A row of a table of keys. */
struct policy_key {
    const char *name;
    bool (*read)(const struct clause *clause, void *target);
    size_t offset, size;      /* of the target in its struct */
    const char *const *words; /* of an enum, by value; NULL for one that cannot be written */
    size_t word_count;
    size_t source; /* the offset of a place that takes where the key stood; 0 for none */
    bool cascades; /* it is one of setting_keys */
};

/* The `offset` and `size` of a key. */
#define KEY_MEMBER(type, member)                                                                   \
    .offset = offsetof(type, member), .size = sizeof(__typeof__(((type *)0)->member))

/* The `words` and `word_count` of a key. */
#define KEY_WORDS(array) .words = (array), .word_count = COUNT_OF(array)

/* A kind of map that a policy holds, with its table of keys. */
struct section {
    const char *position; /* for messages: "in a rule" */
    const struct policy_key *keys;
    size_t count;
    size_t settings; /* the offset of its struct settings; 0 if it takes no settings */
};

extern const struct section top_section, metric_section, slice_section, gap_section, rule_section,
    operand_section;

/* By enum setting. */
extern const struct policy_key setting_keys[];
extern const char *const action_words[3], *const overlap_words[2];

/* Reads every key of the clause's map into the section's struct. */
bool section_read(const struct section *section, const struct clause *clause, void *target);

/* Reads one entry of `metrics`. */
struct metric;
bool metric_read(const struct clause *metrics, struct yaml_entry entry, struct metric *metric);

/* Adds a metric for each score that --score names, in place of any of that name, and chooses it. */
struct policy;
bool policy_add_score_flags(struct policy *policy, struct error *error);

/* As section_read(), for one key and its value. */
bool section_set(const struct section *section, const struct clause *clause,
                 struct yaml_entry entry, void *target);

/* The section's own key or setting of this name, or NULL. */
const struct policy_key *section_find(const struct section *section, const char *name);

/* Wherever a list is taken, one value stands for a list of one. */
size_t clause_item_count(const struct clause *clause);
struct clause clause_item(const struct clause *clause, size_t index);

/* Reads each item into a new array of items of this size; NULL on an error. */
void *clause_list(const struct clause *clause, size_t *count, size_t size,
                  bool (*read)(const struct clause *item, void *target));

/* Says "'KEY' takes WANTED, not" what it was given, and gives false. */
bool clause_refuse(const struct clause *clause, const char *wanted);

/* Off, false or no, in any case: tools that rewrite YAML turn `off` into `false`. */
bool clause_is_off(const struct clause *clause);

/* The value of "0.95" or "95%"; false for any other text. `percent` may be NULL. */
bool amount_parse_plain(const char *text, double *value, bool *percent);

/* clause_refuse(), with advice on commas. */
bool clause_refuse_number(const struct clause *clause, const char *wanted);

/* The rest are values of a key's `read`. The second parameter is named for the type that it fills.
 * These are in plain_values.c. */
bool clause_choice(const struct clause *clause, void *an_enum);
bool clause_boolean(const struct clause *clause, void *a_bool);
bool clause_text(const struct clause *clause, void *a_string); /* never empty */
bool clause_texts(const struct clause *clause, void *names);   /* at least one */
bool clause_columns(const struct clause *clause, void *names); /* at least one, all distinct */

/* Numbers in every form that a policy writes them, such as 5, 5%, 2pp and 3ms, in amount.c. */
bool clause_amount(const struct clause *clause, void *amount);
bool clause_amount_or_off(const struct clause *clause, void *amount);
bool clause_limit(const struct clause *clause, void *limit);    /* `off` leaves no limit */
bool clause_share(const struct clause *clause, void *a_double); /* 0 to 1, or 0% to 100% */
bool clause_count(const struct clause *clause, void *a_size);

/* These are in slices.c, metrics.c and rules.c. */
bool clause_patterns(const struct clause *clause, void *operands);
bool clause_where(const struct clause *clause, void *where);
bool clause_slices(const struct clause *clause, void *overrides);
bool clause_metrics(const struct clause *clause, void *policy);
bool clause_rules(const struct clause *clause, void *policy);

#endif
