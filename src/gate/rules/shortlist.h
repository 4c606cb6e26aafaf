/* Finds the few operands of a `one_of` or `none_of` that a cell might equal, so that a row costs
 * the same however long the list is. The predicate's own test still decides. */
#ifndef STOCHGATE_GATE_RULES_SHORTLIST_H
#define STOCHGATE_GATE_RULES_SHORTLIST_H

#include "base/memory/multimap.h"
#include "table/request.h"

/* Zeroed, it is empty. */
struct shortlist {
    struct multimap by_text, by_number;
    struct positions always, found;
};

/* An operand with a NULL `literal` is always found. */
void shortlist_add(struct shortlist *list, const struct cell *literal, size_t position);

/* In rising order; also those that an item of an array might equal. It holds until the next call.
 */
struct positions shortlist_find(struct shortlist *list, const struct cell *cell);

void shortlist_release(struct shortlist *list);

#endif
