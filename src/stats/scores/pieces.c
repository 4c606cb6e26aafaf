/* The weights of equal units add up to one gamma variate, so they make one piece and nothing is
 * lost. Where there are still too many, the units are dealt at random into blocks: blocks are as
 * independent as their units, and this many of them give the noise to about 2%. */
#include "stats/scores/pieces.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory/dictionary.h"
#include "base/memory/memory.h"
#include "stats/numeric/random.h"

enum { BLOCKS = 1024, MOST_LIKENESSES = 2 * BLOCKS };

#define DEALT UINT32_MAX
#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static uint64_t stir(uint64_t hash, double number)
{
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return random_stream(hash, bits).state;
}

static uint64_t hash_row(const struct scored_row *row)
{
    uint64_t classes = (uint64_t)row->side << 32 | (uint64_t)row->label << 16 | row->prediction;
    return stir(stir(classes, row->value), row->weight);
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

/* Replaces each unit's hash by the index of its likeness. */
static struct likenesses tell_apart(uint64_t *hashes, size_t unit_count)
{
    struct likenesses found = {0};
    struct dictionary known = {0};
    for (uint32_t unit = 0; unit < unit_count; unit++) {
        uint32_t code = dictionary_add(&known, &hashes[unit], sizeof *hashes);
        if (code < found.count)
            found.items[code].copies++;
        else
            *ARRAY_APPEND(found.items, found.count) = (struct likeness){hashes[unit], 1, unit};
        hashes[unit] = code;
    }
    dictionary_release(&known);
    return found;
}

struct likenesses likenesses_find(struct scored *scored)
{
    uint64_t *by_unit = memory_zeroed(scored->unit_count, sizeof *by_unit);
    for (size_t i = 0; i < scored->row_count; i++)
        by_unit[scored->rows[i].unit] += hash_row(&scored->rows[i]);
    struct likenesses found = tell_apart(by_unit, scored->unit_count);
    size_t kept = 0;
    for (size_t i = 0; found.items && i < scored->row_count; i++) {
        struct scored_row row = scored->rows[i];
        const struct likeness *likeness = &found.items[by_unit[row.unit]];
        if (likeness->first_unit != row.unit)
            continue;
        row.unit = (uint32_t)by_unit[row.unit];
        row.copies = likeness->copies;
        scored->rows[kept++] = row;
    }
    free(by_unit);
    scored->row_count = kept;
    qsort(scored->rows, kept, sizeof *scored->rows, compare_rows);
    return found;
}

/* The first pieces are the blocks of each side; a likeness that is not dealt has one after them. */
struct dealing {
    const struct scored *scored;
    struct likenesses likenesses;
    uint64_t seed;
    uint32_t *own_piece; /* by likeness, or DEALT */
    size_t block_count, piece_count;
    size_t *ends;   /* of each piece's part of `rows` */
    uint32_t *rows; /* by piece */
};

static int compare_hashes(const void *left, const void *right)
{
    return ORDER(((const struct likeness *)left)->hash, ((const struct likeness *)right)->hash);
}

static void give_own_pieces(struct dealing *dealing)
{
    struct likenesses all = dealing->likenesses;
    struct likeness *kept = memory_array(all.count, sizeof *kept);
    size_t count = 0;
    dealing->block_count = all.count > MOST_LIKENESSES ? SCORED_SIDES * BLOCKS : 0;
    dealing->own_piece = memory_array(all.count, sizeof *dealing->own_piece);
    for (uint32_t i = 0; i < all.count; i++) {
        dealing->own_piece[i] = DEALT;
        if (!dealing->block_count || all.items[i].copies > dealing->scored->unit_count / BLOCKS)
            kept[count++] = (struct likeness){.hash = all.items[i].hash, .first_unit = i};
    }
    qsort(kept, count, sizeof *kept, compare_hashes);
    for (size_t i = 0; i < count; i++)
        dealing->own_piece[kept[i].first_unit] = (uint32_t)(dealing->block_count + i);
    dealing->piece_count = dealing->block_count + count;
    free(kept);
}

/* Moves each piece's end past its rows, and lists them if there is room for the list yet. */
static void deal_rows(struct dealing *dealing)
{
    const struct scored *scored = dealing->scored;
    for (uint32_t i = 0; i < scored->row_count; i++) {
        const struct scored_row *row = &scored->rows[i];
        uint32_t own = dealing->own_piece[row->unit];
        struct random random =
            random_stream(dealing->seed, dealing->likenesses.items[row->unit].hash);
        uint32_t first_block = scored->paired ? 0 : row->side * (uint32_t)BLOCKS;
        for (uint32_t left = own == DEALT ? row->copies : 1; left; left--) {
            size_t at =
                dealing->ends[own == DEALT ? first_block + random_below(&random, BLOCKS) : own]++;
            if (dealing->rows)
                dealing->rows[at] = i;
        }
    }
}

static void sort_into_pieces(struct dealing *dealing)
{
    dealing->ends = memory_zeroed(dealing->piece_count, sizeof *dealing->ends);
    deal_rows(dealing);
    size_t total = 0;
    for (size_t piece = 0; piece < dealing->piece_count; piece++) {
        size_t count = dealing->ends[piece];
        dealing->ends[piece] = total;
        total += count;
    }
    dealing->rows = memory_array(total, sizeof *dealing->rows);
    deal_rows(dealing);
}

static void sum_piece(double *sums, const struct dealing *dealing, size_t piece,
                      const struct formula *formula)
{
    for (size_t at = piece ? dealing->ends[piece - 1] : 0; at < dealing->ends[piece]; at++) {
        const struct scored_row *row = &dealing->scored->rows[dealing->rows[at]];
        struct terms terms = formula_terms(formula, row);
        for (size_t i = 0; i < terms.count; i++)
            sums[row->side * formula->slot_count + terms.items[i].slot] += terms.items[i].amount;
    }
}

struct pieces pieces_make(const struct scored *scored, struct likenesses likenesses,
                          const struct formula *formula, uint64_t seed)
{
    struct dealing dealing = {.scored = scored, .likenesses = likenesses, .seed = seed};
    give_own_pieces(&dealing);
    sort_into_pieces(&dealing);
    struct pieces pieces = {0};
    size_t slot_count = SCORED_SIDES * formula->slot_count, term_count = 0;
    double *sums = memory_zeroed(slot_count, sizeof *sums);
    for (size_t piece = 0; piece < dealing.piece_count; piece++) {
        size_t before = term_count;
        sum_piece(sums, &dealing, piece, formula);
        for (uint32_t slot = 0; slot < slot_count; slot++) {
            if (sums[slot] != 0)
                *ARRAY_APPEND(pieces.terms, term_count) = (struct term){slot, sums[slot]};
            sums[slot] = 0;
        }
        if (term_count == before)
            continue;
        const struct scored_row *last = &scored->rows[dealing.rows[dealing.ends[piece] - 1]];
        *ARRAY_APPEND(pieces.items, pieces.count) =
            (struct piece){piece < dealing.block_count ? 1 : last->copies, term_count - before};
    }
    free(sums);
    free(dealing.own_piece);
    free(dealing.ends);
    free(dealing.rows);
    return pieces;
}

void pieces_release(struct pieces *pieces)
{
    free(pieces->items);
    free(pieces->terms);
}
