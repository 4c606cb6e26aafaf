/* With one column, or two with few labels, a row's key is looked up from its labels, so nothing is
 * stored for each row. */
#include "gate/grouping/group_index.h"

#include <stdlib.h>

#include "base/memory/memory.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* Gives each distinct combination of one side's labels a slot, and returns how many there are. */
static size_t combine_labels(struct group_index_side *side, size_t column_count, size_t row_count)
{
    size_t slots = side->columns[0]->texts.count + 1;
    side->codes = side->columns[0]->labels;
    if (column_count == 1)
        return slots;
    if (column_count == 2 && side->columns[1]->texts.count + 1 <= row_count / slots) {
        side->second_codes = side->columns[1]->labels;
        side->stride = (uint32_t)slots;
        return slots * (side->columns[1]->texts.count + 1);
    }
    struct dictionary combinations = {0};
    uint32_t *labels = memory_array(column_count, sizeof *labels);
    side->codes = side->own_codes = memory_array(row_count, sizeof *side->own_codes);
    for (size_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i < column_count; i++)
            labels[i] = side->columns[i]->labels[row];
        side->own_codes[row] = dictionary_add(&combinations, labels, column_count * sizeof *labels);
    }
    slots = combinations.count + 1;
    dictionary_release(&combinations);
    free(labels);
    return slots;
}

/* A row's labels as one key: NUL between them, and 0xff, which UTF-8 never has, for a missing one.
 */
static void spell_row(struct buffer *spelling, const struct group_index *keys, enum side_index side,
                      size_t row)
{
    buffer_truncate(spelling, 0);
    for (size_t i = 0; i < keys->column_count; i++) {
        const char *label = table_label(keys->sides[side].columns[i], row);
        label = label ? label : "\xff";
        buffer_add(spelling, label, strlen(label) + (i + 1 < keys->column_count));
    }
}

static void add_key(struct group_index *keys)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        uint32_t **first_row = &keys->sides[side].first_row;
        *first_row = memory_extend(*first_row, keys->count, sizeof **first_row);
        (*first_row)[keys->count] = NO_ROW;
    }
    keys->count++;
}

/* A single column's labels are numbered already, so the baseline's dictionary matches them. */
static uint32_t key_of_label(const struct group_index *keys, enum side_index side, size_t row)
{
    const struct group_index_side *baseline = &keys->sides[BASELINE];
    uint32_t code = keys->sides[side].codes[row], key = NO_CODE;
    if (side == CANDIDATE && baseline->columns && code == NO_CODE) {
        key = baseline->key_of_slot[0];
    } else if (side == CANDIDATE && baseline->columns) {
        const struct dictionary_entry *label = &keys->sides[side].columns[0]->texts.entries[code];
        code = dictionary_find(&baseline->columns[0]->texts, label->text, label->length);
        key = code == NO_CODE ? NO_CODE : baseline->key_of_slot[code + 1];
    }
    return key == NO_CODE ? (uint32_t)keys->count : key;
}

static void number_side(struct group_index *keys, enum side_index side, size_t row_count,
                        struct dictionary *known)
{
    struct group_index_side *own = &keys->sides[side];
    size_t slots = combine_labels(own, keys->column_count, row_count);
    own->key_of_slot = memory_array(slots, sizeof *own->key_of_slot);
    memset(own->key_of_slot, 0xff, slots * sizeof *own->key_of_slot);
    struct buffer spelling = {0};
    for (size_t row = 0; row < row_count; row++) {
        uint32_t *key = &own->key_of_slot[group_index_slot(own, row)];
        if (*key != NO_CODE)
            continue;
        if (keys->column_count == 1) {
            *key = key_of_label(keys, side, row);
        } else {
            spell_row(&spelling, keys, side, row);
            *key = dictionary_add(known, spelling.bytes, spelling.length);
        }
        if (*key == keys->count)
            add_key(keys);
        if (own->first_row[*key] == NO_ROW)
            own->first_row[*key] = (uint32_t)row;
    }
    buffer_release(&spelling);
}

void group_index_make(struct group_index *keys, const struct table *const tables[SIDE_COUNT],
                      const struct names *columns)
{
    *keys = (struct group_index){.column_count = columns->count};
    struct dictionary known = {0};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        if (!tables[side])
            continue;
        keys->sides[side].columns = memory_array(columns->count, sizeof(const struct column *));
        for (size_t i = 0; i < columns->count; i++)
            keys->sides[side].columns[i] = table_find(tables[side], columns->items[i]);
        number_side(keys, side, tables[side]->row_count, &known);
    }
    dictionary_release(&known);
}

const char *group_index_label(const struct group_index *keys, uint32_t key, size_t column)
{
    const struct group_index_side *side =
        &keys->sides[group_index_present(keys, BASELINE, key) ? BASELINE : CANDIDATE];
    const char *label = table_label(side->columns[column], side->first_row[key]);
    return label ? label : NO_LABEL;
}

/* A part of a key, by its title if either side has one. */
static const char *title_of(const struct group_index *keys, uint32_t key, size_t column)
{
    for (size_t i = SIDE_COUNT; i-- > 0;) {
        const struct group_index_side *side = &keys->sides[i];
        const struct column *titles =
            side->first_row[key] != NO_ROW ? side->columns[column]->titles : NULL;
        if (titles && table_label(titles, side->first_row[key]))
            return table_label(titles, side->first_row[key]);
    }
    return group_index_label(keys, key, column);
}

const char *group_index_text(const struct group_index *keys, uint32_t key, struct arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < keys->column_count; i++)
        text = arena_printf(arena, "%s%s%s", text, i ? "/" : "", title_of(keys, key, i));
    return text;
}

/* A key's digit is `key >> shift & mask`, which is below `count`. */
struct digit {
    unsigned shift;
    uint32_t mask;
    size_t count;
};

static uint32_t *order_by_digit(const struct group_index_side *shared, struct rows rows,
                                struct digit digit)
{
    const struct group_index_side side = *shared; /* a copy, so the loops need not reload it */
    uint32_t *next = memory_zeroed(digit.count + 1, sizeof *next);
    for (size_t i = 0; i < rows.count; i++)
        next[(side.key_of_slot[group_index_slot(&side, rows_at(rows, i))] >> digit.shift &
              digit.mask) +
             1]++;
    for (size_t i = 1; i < digit.count; i++)
        next[i] += next[i - 1];
    uint32_t *ordered = memory_array(rows.count, sizeof *ordered);
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rows_at(rows, i);
        uint32_t key = side.key_of_slot[group_index_slot(&side, row)];
        ordered[next[key >> digit.shift & digit.mask]++] = (uint32_t)row;
    }
    free(next);
    return ordered;
}

/* A counting sort needs a counter for every key. Where keys far outnumber the rows, as in one of
 * many small slices, a radix sort is cheaper. */
uint32_t *group_index_order_rows(const struct group_index *keys, enum side_index side,
                                 struct rows rows)
{
    const struct group_index_side *own = &keys->sides[side];
    if (keys->count <= rows.count || keys->count <= DIGITS)
        return order_by_digit(own, rows, (struct digit){0, UINT32_MAX, keys->count});
    uint32_t *ordered = NULL;
    for (unsigned shift = 0; keys->count >> shift; shift += DIGIT_BITS) {
        uint32_t *next = order_by_digit(own, rows, (struct digit){shift, DIGITS - 1, DIGITS});
        free(ordered);
        rows.list = ordered = next;
    }
    return ordered;
}

struct rows group_index_take_group(const struct group_index *keys, enum side_index side,
                                   struct rows *ordered)
{
    struct rows group = {ordered->list, 1};
    uint32_t key = group_index_of_row(keys, side, group.list[0]);
    while (group.count < ordered->count &&
           group_index_of_row(keys, side, group.list[group.count]) == key)
        group.count++;
    *ordered = (struct rows){group.list + group.count, ordered->count - group.count};
    return group;
}

void group_index_release(struct group_index *keys)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        free(keys->sides[side].columns);
        free(keys->sides[side].own_codes);
        free(keys->sides[side].key_of_slot);
        free(keys->sides[side].first_row);
    }
    *keys = (struct group_index){0};
}
