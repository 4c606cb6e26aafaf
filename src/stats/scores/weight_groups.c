/* The exponential weights of k identical units add up to one gamma(k) variate, so those units form
 * one group and nothing is lost. If over 2,048 distinct units remain, the rarer ones are assigned
 * at random to 1,024 blocks, each of which is a group. Blocks are as independent as their units,
 * and this many of them give the standard error to about 2%. */
#include "stats/scores/weight_groups.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory/dictionary.h"
#include "base/memory/memory.h"
#include "stats/numeric/random.h"

enum { BLOCKS = 1024, MOST_DISTINCT = 2 * BLOCKS };

#define IN_BLOCKS UINT32_MAX
#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static uint64_t hash_number(uint64_t hash, double number)
{
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return random_stream(hash, bits).state;
}

static uint64_t hash_row(const struct scored_row *row)
{
    uint64_t classes = (uint64_t)row->side << 32 | (uint64_t)row->label << 16 | row->prediction;
    uint64_t hash = hash_number(hash_number(classes, row->value), row->weight);
    return row->target != 0 ? hash_number(hash, row->target) : hash;
}

static int compare_rows(const void *left_item, const void *right_item)
{
    const struct scored_row *left = left_item, *right = right_item;
    if (left->side != right->side)
        return left->side - right->side;
    if (left->value != right->value)
        return ORDER(left->value, right->value);
    if (left->target != right->target)
        return ORDER(left->target, right->target);
    if (left->label != right->label)
        return left->label - right->label;
    if (left->prediction != right->prediction)
        return left->prediction - right->prediction;
    if (left->weight != right->weight)
        return ORDER(left->weight, right->weight);
    return ORDER(left->copies, right->copies);
}

/* Replaces each unit's hash by its index among the distinct units. */
static struct distinct_units number_distinct(uint64_t *hashes, size_t unit_count)
{
    struct distinct_units found = {0};
    struct dictionary known = {0};
    for (uint32_t unit = 0; unit < unit_count; unit++) {
        uint32_t code = dictionary_add(&known, &hashes[unit], sizeof *hashes);
        if (code < found.count)
            found.items[code].copies++;
        else
            *ARRAY_APPEND(found.items, found.count) =
                (struct distinct_unit){hashes[unit], 1, unit, IN_BLOCKS};
        hashes[unit] = code;
    }
    dictionary_release(&known);
    return found;
}

struct distinct_units distinct_units_find(struct scored *scored)
{
    uint64_t *by_unit = memory_zeroed(scored->unit_count, sizeof *by_unit);
    for (size_t i = 0; i < scored->row_count; i++)
        by_unit[scored->rows[i].unit] += hash_row(&scored->rows[i]);
    struct distinct_units found = number_distinct(by_unit, scored->unit_count);
    size_t kept = 0;
    for (size_t i = 0; found.items && i < scored->row_count; i++) {
        struct scored_row row = scored->rows[i];
        const struct distinct_unit *unit = &found.items[by_unit[row.unit]];
        if (unit->first_unit != row.unit)
            continue;
        row.unit = (uint32_t)by_unit[row.unit];
        row.copies = unit->copies;
        scored->rows[kept++] = row;
    }
    free(by_unit);
    scored->row_count = kept;
    qsort(scored->rows, kept, sizeof *scored->rows, compare_rows);
    return found;
}

/* One group's rows, as indexes. A row is listed once for each of its copies in a block. */
struct group_rows {
    uint32_t *items;
    size_t count;
};

static int compare_hashes(const void *left_item, const void *right_item)
{
    struct distinct_unit *const *left = left_item, *const *right = right_item;
    return ORDER((*left)->hash, (*right)->hash);
}

/* After the blocks comes one group for each unit that is not spread over them, in order of hash,
 * which the order of the rows cannot change. Returns the number of all groups. */
static size_t give_own_groups(struct distinct_units distinct, size_t block_count, size_t unit_count)
{
    struct distinct_unit **owners = memory_array(distinct.count, sizeof(struct distinct_unit *));
    size_t count = 0;
    for (size_t i = 0; i < distinct.count; i++)
        if (!block_count || distinct.items[i].copies > unit_count / BLOCKS)
            owners[count++] = &distinct.items[i];
    qsort((void *)owners, count, sizeof(struct distinct_unit *), compare_hashes);
    for (size_t i = 0; i < count; i++)
        owners[i]->own_group = (uint32_t)(block_count + i);
    free((void *)owners);
    return block_count + count;
}

/* The copies of a unit that has no group of its own each go to a random block. */
static void assign_rows(struct group_rows *groups, const struct scored *scored,
                        struct distinct_units distinct, uint64_t seed)
{
    for (uint32_t i = 0; i < scored->row_count; i++) {
        const struct scored_row *row = &scored->rows[i];
        uint32_t own = distinct.items[row->unit].own_group;
        struct random random = random_stream(seed, distinct.items[row->unit].hash);
        uint32_t first_block = scored->paired ? 0 : row->side * (uint32_t)BLOCKS;
        for (uint32_t left = own == IN_BLOCKS ? row->copies : 1; left; left--) {
            uint32_t group = own == IN_BLOCKS ? first_block + random_below(&random, BLOCKS) : own;
            *ARRAY_APPEND(groups[group].items, groups[group].count) = i;
        }
    }
}

/* Appends the group's sums that are not zero to the terms, and returns their number. */
static size_t add_group_terms(struct weight_groups *groups, const struct scored *scored,
                              struct group_rows rows, const struct formula *formula)
{
    size_t slot_count = SCORED_SIDES * formula->slot_count, before = groups->term_count;
    double *sums = memory_zeroed(slot_count, sizeof *sums);
    for (size_t i = 0; i < rows.count; i++) {
        const struct scored_row *row = &scored->rows[rows.items[i]];
        struct terms terms = formula_terms(formula, row);
        terms_add(sums + row->side * formula->slot_count, &terms, 1);
    }
    for (uint32_t slot = 0; slot < slot_count; slot++)
        if (sums[slot] != 0)
            *ARRAY_APPEND(groups->terms, groups->term_count) = (struct term){slot, sums[slot]};
    free(sums);
    return groups->term_count - before;
}

struct weight_groups weight_groups_make(const struct scored *scored, struct distinct_units distinct,
                                        const struct formula *formula, uint64_t seed)
{
    size_t block_count = distinct.count > MOST_DISTINCT ? SCORED_SIDES * BLOCKS : 0;
    size_t group_count = give_own_groups(distinct, block_count, scored->unit_count);
    struct group_rows *rows = memory_zeroed(group_count, sizeof *rows);
    assign_rows(rows, scored, distinct, seed);
    struct weight_groups groups = {0};
    for (size_t i = 0; i < group_count; i++) {
        size_t term_count = add_group_terms(&groups, scored, rows[i], formula);
        if (term_count)
            *ARRAY_APPEND(groups.items, groups.count) = (struct weight_group){
                i < block_count ? 1 : scored->rows[rows[i].items[0]].copies, term_count};
        free(rows[i].items);
    }
    free(rows);
    return groups;
}

void weight_groups_release(struct weight_groups *groups)
{
    free(groups->items);
    free(groups->terms);
}
