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
    return hash_number(hash_number(classes, row->value), row->weight);
}

static int compare_rows(const void *left_item, const void *right_item)
{
    const struct scored_row *left = left_item, *right = right_item;
    if (left->side != right->side)
        return left->side - right->side;
    if (left->value != right->value)
        return ORDER(left->value, right->value);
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
            *ARRAY_APPEND(found.items, found.count) = (struct distinct_unit){hashes[unit], 1, unit};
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

/* The first groups are the blocks of each side, if there are any. After them comes one group for
 * each distinct unit that is not spread over the blocks. */
struct unit_assignment {
    const struct scored *scored;
    struct distinct_units distinct;
    uint64_t seed;
    uint32_t *own_group; /* by distinct unit, or IN_BLOCKS */
    size_t block_count, group_count;
    size_t *ends;   /* of each group's part of `rows` */
    uint32_t *rows; /* group after group */
};

static int compare_hashes(const void *left, const void *right)
{
    return ORDER(((const struct distinct_unit *)left)->hash,
                 ((const struct distinct_unit *)right)->hash);
}

/* The groups are numbered in order of hash, which the order of the rows cannot change. While they
 * are sorted, `first_unit` holds the index of the distinct unit. */
static void give_own_groups(struct unit_assignment *assignment)
{
    struct distinct_units all = assignment->distinct;
    struct distinct_unit *kept = memory_array(all.count, sizeof *kept);
    size_t count = 0;
    assignment->block_count = all.count > MOST_DISTINCT ? SCORED_SIDES * BLOCKS : 0;
    assignment->own_group = memory_array(all.count, sizeof *assignment->own_group);
    for (uint32_t i = 0; i < all.count; i++) {
        assignment->own_group[i] = IN_BLOCKS;
        if (!assignment->block_count ||
            all.items[i].copies > assignment->scored->unit_count / BLOCKS)
            kept[count++] = (struct distinct_unit){.hash = all.items[i].hash, .first_unit = i};
    }
    qsort(kept, count, sizeof *kept, compare_hashes);
    for (size_t i = 0; i < count; i++)
        assignment->own_group[kept[i].first_unit] = (uint32_t)(assignment->block_count + i);
    assignment->group_count = assignment->block_count + count;
    free(kept);
}

/* Advances each group's end by its number of rows. This is run twice, with the same random numbers:
 * first to count, and again to fill `rows` once that exists. */
static void assign_rows(struct unit_assignment *assignment)
{
    const struct scored *scored = assignment->scored;
    for (uint32_t i = 0; i < scored->row_count; i++) {
        const struct scored_row *row = &scored->rows[i];
        uint32_t own = assignment->own_group[row->unit];
        struct random random =
            random_stream(assignment->seed, assignment->distinct.items[row->unit].hash);
        uint32_t first_block = scored->paired ? 0 : row->side * (uint32_t)BLOCKS;
        for (uint32_t left = own == IN_BLOCKS ? row->copies : 1; left; left--) {
            size_t at =
                assignment
                    ->ends[own == IN_BLOCKS ? first_block + random_below(&random, BLOCKS) : own]++;
            if (assignment->rows)
                assignment->rows[at] = i;
        }
    }
}

static void sort_into_groups(struct unit_assignment *assignment)
{
    assignment->ends = memory_zeroed(assignment->group_count, sizeof *assignment->ends);
    assign_rows(assignment);
    size_t total = 0;
    for (size_t group = 0; group < assignment->group_count; group++) {
        size_t count = assignment->ends[group];
        assignment->ends[group] = total;
        total += count;
    }
    assignment->rows = memory_array(total, sizeof *assignment->rows);
    assign_rows(assignment);
}

static void sum_group(double *sums, const struct unit_assignment *assignment, size_t group,
                      const struct formula *formula)
{
    for (size_t at = group ? assignment->ends[group - 1] : 0; at < assignment->ends[group]; at++) {
        const struct scored_row *row = &assignment->scored->rows[assignment->rows[at]];
        struct terms terms = formula_terms(formula, row);
        for (size_t i = 0; i < terms.count; i++)
            sums[row->side * formula->slot_count + terms.items[i].slot] += terms.items[i].amount;
    }
}

struct weight_groups weight_groups_make(const struct scored *scored, struct distinct_units distinct,
                                        const struct formula *formula, uint64_t seed)
{
    struct unit_assignment assignment = {.scored = scored, .distinct = distinct, .seed = seed};
    give_own_groups(&assignment);
    sort_into_groups(&assignment);
    struct weight_groups groups = {0};
    size_t slot_count = SCORED_SIDES * formula->slot_count, term_count = 0;
    double *sums = memory_zeroed(slot_count, sizeof *sums);
    for (size_t group = 0; group < assignment.group_count; group++) {
        size_t before = term_count;
        sum_group(sums, &assignment, group, formula);
        for (uint32_t slot = 0; slot < slot_count; slot++) {
            if (sums[slot] != 0)
                *ARRAY_APPEND(groups.terms, term_count) = (struct term){slot, sums[slot]};
            sums[slot] = 0;
        }
        if (term_count == before)
            continue;
        const struct scored_row *last = &scored->rows[assignment.rows[assignment.ends[group] - 1]];
        *ARRAY_APPEND(groups.items, groups.count) = (struct weight_group){
            group < assignment.block_count ? 1 : last->copies, term_count - before};
    }
    free(sums);
    free(assignment.own_group);
    free(assignment.ends);
    free(assignment.rows);
    return groups;
}

void weight_groups_release(struct weight_groups *groups)
{
    free(groups->items);
    free(groups->terms);
}
