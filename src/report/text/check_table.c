/* The table of checks in the text report: a line for each row, made to fit the width. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "report/common/short_names.h"
#include "report/text/terminal.h"

/* The grid's columns. A field's is FIELDS plus its number. */
enum { STATUS, LABEL, FIELDS, COLUMN_COUNT = FIELDS + FIELD_COUNT };

/* Columns give way to labels up to the first width; only then are labels cut, down to the second.
 */
enum { FAIR_LABEL_WIDTH = 30, LEAST_LABEL_WIDTH = 12 };

struct check_table {
    struct grid grid;              /* its first row is the heading */
    struct names subjects, slices; /* the two parts of each row's label */
    const struct digest *digest;
    const char *shared; /* the fields that are the same in every row, and so left out */
    const char *prefix; /* what every slice starts with, if that is left out; or NULL */
    const char *legend; /* sentences on the marks in the rows */
};

static void add_heading(struct check_table *table, struct arena *arena, const struct result *result)
{
    struct grid_row *row = ARRAY_APPEND(table->grid.rows, table->grid.count);
    *row = (struct grid_row){{"status", "check"}, {INK_FAINT, INK_FAINT}};
    for (enum check_field field = 0; field < FIELD_COUNT; field++) {
        row->cells[FIELDS + field] = phrase_heading(arena, result, field);
        row->inks[FIELDS + field] = INK_FAINT;
        table->grid.flush_right[FIELDS + field] = field != FIELD_TEST;
    }
    names_add(&table->subjects, "");
    names_add(&table->slices, "");
}

/* A field is shown only if some row has it. */
static void add_row(struct check_table *table, struct arena *arena, const struct check *check)
{
    struct grid_row *row = ARRAY_APPEND(table->grid.rows, table->grid.count);
    const char *ink = terminal_ink(check->status);
    *row = (struct grid_row){{phrase_check_status(check), phrase_label(arena, check)}, {ink}};
    for (enum check_field field = 0; field < FIELD_COUNT; field++) {
        const char *text = row->cells[FIELDS + field] = phrase_field(arena, check, field);
        row->inks[FIELDS + field] = field == FIELD_CHANGE && *text ? ink : INK_PLAIN;
        table->grid.widths[FIELDS + field] |= text_width(text) > 0;
    }
    names_add(&table->subjects, phrase_subject(arena, check));
    names_add(&table->slices, phrase_slice(arena, check));
}

static size_t width_without_label(const struct grid *grid)
{
    size_t width = grid->widths[STATUS] + GRID_GAP;
    for (size_t column = FIELDS; column < COLUMN_COUNT; column++)
        width += grid->widths[column] ? grid->widths[column] + GRID_GAP : 0;
    return width;
}

static size_t count_long_labels(const struct grid *grid, size_t width)
{
    size_t taken = width_without_label(grid), count = 0;
    for (size_t i = 0; i < grid->count; i++)
        count += taken + text_width(grid->rows[i].cells[LABEL]) > width;
    return count;
}

/* A metric that every row has becomes the heading of their slices. */
static void share_subject(struct check_table *table, struct arena *arena)
{
    struct grid *grid = &table->grid;
    const char *subject = table->subjects.items[1];
    bool sliced = false;
    for (size_t i = 1; i < grid->count; i++) {
        if (strcmp(table->subjects.items[i], subject) != 0)
            return;
        sliced |= *table->slices.items[i] != '\0';
    }
    if (!sliced)
        return;
    grid->rows[0].cells[LABEL] = subject;
    for (size_t i = 1; i < grid->count; i++) {
        const char *rest = grid->rows[i].cells[LABEL] + strlen(subject);
        rest += *rest == ' ';
        if (!*table->slices.items[i])
            rest = phrase_join(arena, "all rows", " ", rest);
        grid->rows[i].cells[LABEL] = rest;
    }
}

/* A field that is the same in every row is said once instead, if a label needs the room. */
static void share_field(struct check_table *table, const struct terminal *terminal,
                        enum check_field field)
{
    struct grid *grid = &table->grid;
    const char *value = grid->rows[1].cells[FIELDS + field];
    for (size_t i = 2; i < grid->count; i++)
        if (strcmp(grid->rows[i].cells[FIELDS + field], value) != 0)
            return;
    if (!grid->widths[FIELDS + field] || !count_long_labels(grid, terminal->width))
        return;
    grid->widths[FIELDS + field] = 0;
    table->shared =
        phrase_join(terminal->arena, table->shared, ", ",
                    phrase_join(terminal->arena, grid->rows[0].cells[FIELDS + field], " ", value));
}

/* The length of what all slices start with, cut back to a separator. No slice is left empty. */
static size_t measure_prefix(const struct check_table *table, const char *first)
{
    size_t length = strlen(first);
    for (size_t i = 1; i < table->grid.count; i++) {
        const char *slice = table->slices.items[i];
        size_t same = 0;
        while (same < length && slice[same] == first[same] && slice[same + 1])
            same++;
        length = *slice ? same : length;
    }
    while (length && !strchr("/=:._ ", first[length - 1]))
        length--;
    return length;
}

static const char *elide_prefix(struct arena *arena, const char *label, const char *slice,
                                size_t length)
{
    if (!*slice)
        return label;
    /* The subject comes first, and may hold the same text. */
    const char *at = strstr(label, slice);
    for (const char *later; (later = strstr(at + 1, slice));)
        at = later;
    return arena_printf(arena, "%.*s" ELISION "%s", (int)(at - label), label, at + length);
}

static void share_prefix(struct check_table *table, const struct terminal *terminal)
{
    struct grid *grid = &table->grid;
    const char *first = "";
    for (size_t i = 1; i < grid->count && !*first; i++)
        first = table->slices.items[i];
    size_t length = measure_prefix(table, first);
    bool is_column = length && length == strcspn(first, "=/") + 1 && first[length - 1] == '=';
    if (grid->count < 3 || is_column || length <= 2 * strlen(ELISION) ||
        length > terminal->width / 2)
        return;
    table->prefix = arena_text(terminal->arena, first, length);
    for (size_t i = 1; i < grid->count; i++)
        grid->rows[i].cells[LABEL] = elide_prefix(terminal->arena, grid->rows[i].cells[LABEL],
                                                  table->slices.items[i], length);
}

/* "ks (median)" becomes "ks*". */
static void mark_medians(struct check_table *table, const struct terminal *terminal)
{
    static const char words[] = " (median)";
    struct grid *grid = &table->grid;
    if (!grid->widths[FIELDS + FIELD_TEST])
        return;
    for (struct grid_row *row = grid->rows; row < grid->rows + grid->count; row++) {
        const char **test = &row->cells[FIELDS + FIELD_TEST], *stat = strstr(*test, words);
        if (!stat)
            continue;
        *test = arena_printf(terminal->arena, "%.*s*", (int)(stat - *test), *test);
        table->legend = "* Medians.";
    }
    grid->widths[FIELDS + FIELD_TEST] = 0;
    grid_widen(grid, FIELDS + FIELD_TEST, SIZE_MAX);
}

static size_t room_for_labels(const struct grid *grid, const struct terminal *terminal)
{
    size_t taken = width_without_label(grid);
    return taken < terminal->width ? terminal->width - taken : 0;
}

static bool lacks_room(const struct grid *grid, const struct terminal *terminal, size_t wanted)
{
    return count_long_labels(grid, terminal->width) && room_for_labels(grid, terminal) < wanted;
}

/* Beside a change, the two values can go. Only a narrow terminal loses more. */
static void drop_fields(struct grid *grid, const struct terminal *terminal)
{
    static const enum check_field dispensable[] = {FIELD_TEST, FIELD_LIMIT, FIELD_INTERVAL};
    bool all_changes = true;
    for (size_t i = 1; i < grid->count; i++)
        all_changes = all_changes && *grid->rows[i].cells[FIELDS + FIELD_CHANGE];
    if (lacks_room(grid, terminal, FAIR_LABEL_WIDTH)) {
        grid->widths[FIELDS + FIELD_BASELINE] = 0;
        if (all_changes)
            grid->widths[FIELDS + FIELD_CANDIDATE] = 0;
    }
    for (size_t i = 0; i < COUNT_OF(dispensable); i++)
        if (lacks_room(grid, terminal, LEAST_LABEL_WIDTH))
            grid->widths[FIELDS + dispensable[i]] = 0;
}

/* Benchmarks often differ only deep in their names, so what is cut is what the most checks share.
 * Labels that come out the same are numbered. */
static void cut_labels(struct check_table *table, const struct terminal *terminal)
{
    struct grid *grid = &table->grid;
    struct word_counts counts = word_counts_make(table->digest);
    struct dictionary seen = {0};
    size_t room = room_for_labels(grid, terminal);
    room = room > LEAST_LABEL_WIDTH ? room : LEAST_LABEL_WIDTH;
    for (size_t i = 0; i < grid->count; i++) {
        const char **label = &grid->rows[i].cells[LABEL];
        if (text_width(*label) <= room)
            continue;
        const char *cut = short_name(terminal->arena, &counts, *label, room);
        size_t known = seen.count;
        if (dictionary_add(&seen, cut, strlen(cut)) < known)
            cut = arena_printf(terminal->arena, "%s #%zu",
                               short_name(terminal->arena, &counts, *label, room - strlen(" #99")),
                               i);
        *label = cut;
    }
    dictionary_release(&seen);
    word_counts_release(&counts);
}

/* Each step is taken only if some label is still too long. With --verbose no label is cut and no
 * field is dropped, so a long label has its numbers on the next line. */
static void fit(struct check_table *table, const struct terminal *terminal)
{
    struct grid *grid = &table->grid;
    if (count_long_labels(grid, terminal->width))
        share_subject(table, terminal->arena);
    share_field(table, terminal, FIELD_LIMIT);
    share_field(table, terminal, FIELD_TEST);
    if (count_long_labels(grid, terminal->width))
        mark_medians(table, terminal);
    if (count_long_labels(grid, terminal->width))
        share_prefix(table, terminal);
    bool brief = table->digest->depth == DIGEST_BRIEF;
    if (brief)
        drop_fields(grid, terminal);
    if (brief && count_long_labels(grid, terminal->width))
        cut_labels(table, terminal);
    grid->widths[LABEL] = strlen("check");
    grid_widen(grid, LABEL, brief ? SIZE_MAX : room_for_labels(grid, terminal));
}

static const char *write_table(const struct terminal *terminal, struct check_table *table)
{
    struct arena *arena = terminal->arena;
    struct grid *grid = &table->grid;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (column == STATUS || grid->widths[column])
            grid_widen(grid, column, SIZE_MAX);
    fit(table, terminal);
    for (struct grid_row *row = grid->rows; row < grid->rows + grid->count; row++)
        for (size_t column = FIELDS; column < COLUMN_COUNT; column++)
            row->cells[column] = *row->cells[column] ? row->cells[column] : "-";
    grid_write(terminal, grid);
    const char *text = table->legend;
    if (table->prefix)
        text = phrase_join(arena, text, " ",
                           arena_printf(arena, "Each name starts with '%s'.", table->prefix));
    if (*table->shared)
        text =
            phrase_join(arena, text, " ", arena_printf(arena, "In every row: %s.", table->shared));
    return text;
}

const char *terminal_check_table(const struct terminal *terminal, const struct digest *digest)
{
    struct check_table table = {.grid.wraps = true, .digest = digest, .shared = "", .legend = ""};
    add_heading(&table, terminal->arena, digest->result);
    for (size_t i = 0; i < digest->count; i++)
        if (digest->entries[i].has_row)
            add_row(&table, terminal->arena, digest->entries[i].check);
    const char *legend = table.grid.count > 1 ? write_table(terminal, &table) : "";
    free(table.grid.rows);
    names_release(&table.subjects);
    names_release(&table.slices);
    return legend;
}
