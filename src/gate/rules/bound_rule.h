/* One rule, bound to the cells of a request, and what it has found so far. */
#ifndef STOCHGATE_GATE_RULES_BOUND_RULE_H
#define STOCHGATE_GATE_RULES_BOUND_RULE_H

#include "base/redaction/marker.h"
#include "base/text/pattern.h"
#include "gate/result/result.h"
#include "gate/rules/shortlist.h"
#include "table/request.h"

/* Enough to see what the rows have in common, and few enough for a line each. */
enum { MOST_EXAMPLES = 5 };

/* Why a row breaks a rule: an enum predicate, or one of these, which are about the schema. */
enum cause {
    CAUSE_MISSING = PREDICATE_COUNT,
    CAUSE_TYPE,
    CAUSE_UNIQUE,
    CAUSE_MAX_DISTINCT,
    CAUSE_COUNT,
};

struct bound_operand {
    const struct operand *operand;
    size_t position;         /* of a column */
    struct cell literal;     /* of a literal */
    struct pattern *pattern; /* of `matches` and `not_matches` */
};

struct distinct_value {
    struct place first;
    uint32_t group, rows;
};

/* What `unique` and `max_distinct` remember of each distinct value. Zeroed, it is empty. */
struct distinct_values {
    struct dictionary values, groups;
    struct distinct_value *items; /* by code in `values` */
    uint32_t *group_sizes;        /* distinct values, by code in `groups` */
    size_t count, group_count;
};

/* The fewest rows that must go for no group to have over `most` distinct values. Row order does not
 * change it. A `most` of 0 is no limit. */
size_t distinct_surplus(const struct distinct_values *seen, size_t most);

/* A row counts once, under the first cause that it meets. Zeroed, it has found nothing. */
struct rule_counts {
    size_t rows, empty_rows;
    size_t undecided;           /* of the rows, as their secrets were taken out */
    size_t counts[CAUSE_COUNT]; /* but for `max_distinct`, which only all the rows can settle */
    struct example examples[MOST_EXAMPLES];
    size_t example_count;
    struct pairing pairing;
    bool ids_repeat;  /* in the baseline */
    const char *unit; /* that the numbers were written with */
    struct distinct_values seen;
    struct arena arena;
};

struct bound_rule {
    const struct rule *rule;
    bool paired; /* it has a {baseline: X}, so it waits until both sides are read */
    struct positions columns, by, where; /* among a row's cells */
    struct bound_operand *operands[PREDICATE_COUNT];
    struct shortlist one_of, none_of;
    struct rule_counts found;
    struct buffer scratch;
    struct arena arena;
};

struct rule_row {
    const struct cell *cells;
    const struct cell *baseline; /* the paired row's; NULL if there is none */
    struct place place;
    const char *outcomes; /* that were stored with it, or ""; NULL unless it is of a stored file */
    char recalled;        /* this rule's among them, or 0 */
};

/* How one row broke a rule. */
struct breach {
    size_t cause;
    size_t column;                       /* among the rule's */
    const struct cell *cell;             /* NULL if the breach is only recalled */
    const struct bound_operand *operand; /* NULL if the cause has none */
    const struct cell *other;            /* the operand's value */
    double figure;                       /* a length, sum or similarity; else NaN */
    bool not_numeric;
    struct place first; /* of a repeated value */
};

enum row_outcome { ROW_HOLDS, ROW_BROKEN, ROW_ERROR };

/* Fills a zeroed struct, which the caller releases whatever the outcome. */
bool bound_rule_open(struct bound_rule *bound, const struct rule *rule, struct request *request,
                     struct error *error);

/* Whether the cells meet the rule's `where`. */
bool bound_rule_selects(struct bound_rule *bound, const struct cell *cells);

/* Counts the row, and fills `breach` if it is broken. */
enum row_outcome bound_rule_row(struct bound_rule *bound, const struct rule_row *row,
                                struct breach *breach, struct error *error);

void bound_rule_restart(struct bound_rule *bound);
void bound_rule_release(struct bound_rule *bound);

struct row_test {
    struct bound_rule *bound;
    const struct rule_row *row;
    struct breach *breach; /* filled for ROW_BROKEN */
    struct error *error;   /* filled for ROW_ERROR */
    bool has_value;        /* set if any of the rule's columns has one */
    bool undecided;        /* set if the outcome hangs on a secret that was taken out */
};

/* Tries all that the rule asks of one row alone. */
enum row_outcome predicates_test(struct row_test *test);

/* hidden.c: rows of a stored file, which have markers for their secrets. */

/* To store with a row: the outcome of its real cells, after the key of its stored ones. There is
 * no key if the rule reads no marker. */
char hidden_outcome(struct bound_rule *bound, const struct cell *cells);
bool hidden_key(struct bound_rule *bound, const struct cell *cells, struct digest_text *key);

/* As bound_rule_selects(), for any row. It sets `recalled`, and counts a row that is undecided. */
bool hidden_selects(struct bound_rule *bound, struct rule_row *row);

/* In place of predicates_test(), where the row's outcome is recalled. */
enum row_outcome hidden_recall(struct row_test *test);

enum hiding hidden_in(const struct rule_row *row, const struct cell *cell);

/* In place of a predicate's own test, where the cell or the operand hides something. */
enum row_outcome hidden_test(struct row_test *test, enum predicate predicate);

#endif
