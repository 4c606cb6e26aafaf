#include "formats/common/variants.h"

enum {
    /* A part with fewer rows is too few to test, by default. */
    FEWEST_ROWS = 5,
    /* A load test's setup and teardown may each call an endpoint once. */
    MOST_SMALL_PARTS = 2,
    /* More values than this are ids rather than kinds. */
    MOST_PARTS = 50,
};

enum division { UNDIVIDED, FRAGMENTED, DIVIDED };

/* The rows of one file, identity and metric. */
struct whole {
    size_t parts, large_parts;
};

struct census {
    struct dictionary whole_keys, part_keys;
    struct whole *wholes;
    size_t *part_rows;
};

static bool varies(const struct table *table, const struct column *column)
{
    for (size_t row = 1; row < table->row_count; row++)
        if (column->labels[row] != column->labels[0])
            return true;
    return false;
}

/* The index of the first column that the row measures, or NO_CODE. */
static uint32_t metric_of(const struct table *table, size_t row)
{
    for (uint32_t i = 0; i < table->column_count; i++)
        if (table->columns[i]->numbers && table_applies(table->columns[i]->numbers[row]))
            return i;
    return NO_CODE;
}

static void count_row(struct census *census, const uint32_t whole_key[3], uint32_t label)
{
    size_t wholes = census->whole_keys.count, parts = census->part_keys.count;
    uint32_t whole = dictionary_add(&census->whole_keys, whole_key, 3 * sizeof *whole_key);
    uint32_t part_key[] = {whole, label};
    uint32_t part = dictionary_add(&census->part_keys, part_key, sizeof part_key);
    if (whole == wholes)
        (void)ARRAY_APPEND(census->wholes, wholes);
    if (part == parts) {
        (void)ARRAY_APPEND(census->part_rows, parts);
        census->wholes[whole].parts++;
    }
    census->wholes[whole].large_parts += ++census->part_rows[part] == FEWEST_ROWS;
}

static enum division conclude(const struct census *census)
{
    enum division division = UNDIVIDED;
    for (size_t i = 0; i < census->whole_keys.count; i++) {
        struct whole whole = census->wholes[i];
        if (whole.parts > MOST_PARTS || whole.parts - whole.large_parts > MOST_SMALL_PARTS)
            return FRAGMENTED;
        if (whole.large_parts > 1)
            division = DIVIDED;
        else if (whole.parts > 1 && division == UNDIVIDED)
            division = FRAGMENTED;
    }
    return division;
}

static enum division divide(const struct table *table, const char *name)
{
    const char *identity = table->defaults.identity;
    const struct column *names = identity ? labels_find(table, identity) : NULL;
    const struct column *column = labels_find(table, name);
    if (table->recording)
        return names_contain(&table->defaults.slice_by, name) ? DIVIDED : UNDIVIDED;
    if (!column || !varies(table, column))
        return UNDIVIDED;
    struct census census = {0};
    size_t row = 0;
    for (uint32_t file = 0; file < table->file_count; file++) {
        for (size_t end = row + table->files[file].rows; row < end; row++) {
            uint32_t key[] = {file, names ? names->labels[row] : 0, metric_of(table, row)};
            if (key[2] != NO_CODE)
                count_row(&census, key, column->labels[row]);
        }
    }
    enum division division = conclude(&census);
    dictionary_release(&census.whole_keys);
    dictionary_release(&census.part_keys);
    free(census.wholes);
    free(census.part_rows);
    return division;
}

/* Whether the candidate has at least half of the baseline's values. Dates and seeds do not. */
static bool is_shared(const struct sides *sides, const char *name)
{
    const struct column *before = labels_find(sides->tables[0], name);
    const struct column *after = labels_find(sides->tables[1], name);
    if (!before || !after)
        return after && !sides->tables[0]->row_count;
    size_t shared = 0;
    for (size_t i = 0; i < before->texts.count; i++)
        shared += dictionary_find(&after->texts, before->texts.entries[i].text,
                                  before->texts.entries[i].length) != NO_CODE;
    return 2 * shared >= before->texts.count;
}

static void drop_slicing(struct table *table, const char *name, bool requested)
{
    struct names *slicings = &table->defaults.slice_by;
    struct column *column = labels_find(table, name);
    size_t kept = 0;
    for (size_t i = 0; i < slicings->count; i++)
        if (!name_same(slicings->items[i], name))
            slicings->items[kept++] = slicings->items[i];
    if (column && !requested && kept < slicings->count) {
        free(column->labels);
        column->labels = NULL;
        dictionary_release(&column->texts);
        column->texts = (struct dictionary){0};
    }
    slicings->count = kept;
}

static bool keeps(const struct sides *sides, const char *name)
{
    enum division before = divide(sides->tables[0], name), after = divide(sides->tables[1], name);
    if ((before == DIVIDED || after == DIVIDED) && is_shared(sides, name))
        return true;
    bool requested = tool_requested(sides->request, name) & KEEP_LABELS;
    if (after != UNDIVIDED && !requested)
        table_note(sides->tables[1],
                   "rows of one name differ in '%s', and are pooled; --slice-by '%s' checks them "
                   "apart",
                   name, name);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        drop_slicing(sides->tables[side], name, requested);
    return false;
}

bool variants_settle(const struct sides *sides)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct names *slicings = &sides->tables[side]->defaults.slice_by;
        for (size_t i = 0; i < slicings->count;)
            i += keeps(sides, slicings->items[i]);
    }
    return true;
}
