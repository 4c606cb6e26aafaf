/* A rule: what must be true of a row, and how often. */
#ifndef STOCHGATE_POLICY_RULE_H
#define STOCHGATE_POLICY_RULE_H

#include "base/text/globs.h"
#include "policy/settings.h"

/* One key of a `where`, which picks rows or slices: the column's value must fit a glob. */
struct condition {
    const char *column;
    struct names patterns;
    struct globs globs; /* of the patterns */
    struct place place;
};

struct where {
    struct condition *conditions;
    size_t count;
};

/* Many a `where`, each listed under the patterns of one of its conditions. It lives in an arena. */
struct where_index {
    struct globs globs;
    size_t *owners; /* of each pattern */
};

/* Of `count` structs of `size` bytes, the first of which has `first` as a member. */
struct where_index where_index_make(const struct where *first, size_t count, size_t size,
                                    struct arena *arena);

/* Adds the position of each `where` that is listed under a pattern which the value fits. So the
 * values of a slice or a row find every `where` with conditions that it meets, and a few more. */
void where_index_find(const struct where_index *index, const char *value, struct positions *found);

enum operand_kind {
    OPERAND_LITERAL,
    OPERAND_COLUMN,   /* of the same row */
    OPERAND_BASELINE, /* a column of the paired row */
};

struct operand {
    enum operand_kind kind;
    const char *text; /* the literal as written, or the column's name */
    double number;    /* of a literal that reads as a number, or as true or false; else NaN */
    bool percent, boolean;
    struct place place;
};

struct operands {
    struct operand *items;
    size_t count;
};

/* What a rule can ask of a row's values, in the order in which it is asked. */
enum predicate {
    PREDICATE_MIN,
    PREDICATE_MAX,
    PREDICATE_ONE_OF,
    PREDICATE_NONE_OF,
    PREDICATE_MIN_LENGTH,
    PREDICATE_MAX_LENGTH,
    PREDICATE_CONTAINS,
    PREDICATE_NOT_CONTAINS,
    PREDICATE_MATCHES, /* the operands of these two are valid patterns */
    PREDICATE_NOT_MATCHES,
    PREDICATE_EQUALS,
    PREDICATE_SIMILAR_TO,
    PREDICATE_SUMS_TO,
    PREDICATE_COUNT,
};

enum value_type { TYPE_ANY, TYPE_NUMBER, TYPE_INTEGER, TYPE_STRING, TYPE_BOOLEAN, TYPE_JSON };

enum overlap { OVERLAP_F1, OVERLAP_ROUGE_L };

struct rule {
    const char *name; /* made from the rule's keys if none was given */
    struct place place;
    struct names columns; /* `unique`, `max_distinct` and `sums_to` take them together */
    struct where where;
    enum action severity;
    double mostly; /* NaN if the limit is `max_violations` */
    size_t max_violations;

    bool optional, unique;
    enum value_type type;
    size_t max_distinct; /* 0 for no limit */
    struct names by;     /* the groups in which values are counted; all rows if it is empty */

    struct operands operands[PREDICATE_COUNT]; /* empty for a predicate that is not asked */
    struct amount within;                      /* `text` is NULL if it was not given */
    double at_least;
    enum overlap overlap;
};

/* As a policy spells them. */
const char *predicate_name(enum predicate predicate);
const char *value_type_name(enum value_type type);

#endif
