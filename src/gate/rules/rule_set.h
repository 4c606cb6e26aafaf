/* A policy's rules, tried on the candidate's rows as they are read. */
#ifndef STOCHGATE_GATE_RULES_RULE_SET_H
#define STOCHGATE_GATE_RULES_RULE_SET_H

#include "base/redaction/redactor.h"
#include "gate/grouping/group_index.h"
#include "gate/rules/bound_rule.h"

struct rule_set {
    const struct policy *policy;
    const struct request *request;
    struct bound_rule *bound_rules; /* one for each of the policy's rules */
    size_t rows_seen;
    const char *outcomes;      /* of the coming row, as in struct rule_row */
    struct positions ids;      /* all of `pair_by`, or else the usual names of an id column */
    size_t seed;               /* the index of the cell `seed` */
    struct redactor *redactor; /* for the values that examples quote */
    struct arena arena;

    /* To find the rules whose `where` a row might meet. With few of those, `where_cells` is empty.
     */
    struct where_index index;
    struct positions where_cells, unconditional, found;
    struct buffer scratch;

    /* A table keeps a key of a reply that does not parse as any other missing value. So for the
     * rules that read the baseline, this has each such cell's row and index, as two size_t. */
    struct dictionary unparsed;
    bool has_paired;
};

/* Adds what the rules need to the request, which must outlive them, and observes its rows. Do not
 * move the set until it is released, which it must be whatever the outcome. */
bool rule_set_open(struct rule_set *rules, const struct policy *policy, struct request *request,
                   struct error *error);

/* Refuses rules that do not fit the tables, and tries those that need the baseline. Each of the
 * candidate's rows must have been observed once. It may be called again after more rows. */
bool rule_set_finish(struct rule_set *rules, const struct table *const *tables,
                     struct error *error);

void rule_set_release(struct rule_set *rules);

/* Tries the row on one rule, and keeps it as an example if it is among the first to break it. */
bool rule_try_row(struct rule_set *rules, struct bound_rule *bound, const struct rule_row *row,
                  struct error *error);

/* Tries a rule that has a {baseline: X} afresh on every row, from the columns that both tables
 * kept. */
bool rule_try_paired(struct rule_set *rules, struct bound_rule *bound,
                     const struct table *const *tables, struct error *error);

#endif
