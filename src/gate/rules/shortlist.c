#include "gate/rules/shortlist.h"

#include <stdlib.h>

#include "base/text/span.h"
#include "gate/rules/value.h"

static bool has_number(const struct cell *cell)
{
    return cell->type == CELL_NUMBER || cell->type == CELL_BOOLEAN;
}

/* -0 must have the bytes of 0. */
static double number_key(const struct cell *cell)
{
    return cell->number == 0 ? 0 : cell->number;
}

/* An array or an object has many spellings. */
static bool may_be_nested(const struct cell *literal)
{
    struct span text = span_trim((struct span){literal->text, literal->length});
    return span_starts(text, "[") || span_starts(text, "{");
}

void shortlist_add(struct shortlist *list, const struct cell *literal, size_t position)
{
    if (!literal || may_be_nested(literal)) {
        positions_add(&list->always, position);
        return;
    }
    double number = number_key(literal);
    multimap_add(&list->by_text, literal->text, literal->length, position);
    if (has_number(literal))
        multimap_add(&list->by_number, &number, sizeof number, position);
}

static bool find_alike(const struct cell *cell, void *context)
{
    struct shortlist *list = context;
    double number = number_key(cell);
    positions_add_all(&list->found, multimap_find(&list->by_text, cell->text, cell->length));
    if (has_number(cell))
        positions_add_all(&list->found, multimap_find(&list->by_number, &number, sizeof number));
    return false;
}

struct positions shortlist_find(struct shortlist *list, const struct cell *cell)
{
    list->found.count = 0;
    find_alike(cell, list);
    value_any_item(cell, find_alike, list);
    positions_add_all(&list->found, list->always);
    positions_sort(&list->found);
    return list->found;
}

void shortlist_release(struct shortlist *list)
{
    multimap_release(&list->by_text);
    multimap_release(&list->by_number);
    free(list->always.items);
    free(list->found.items);
}
