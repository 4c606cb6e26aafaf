/* The table of checks in the text report: which rows it has, and how they are made to fit. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "report/text/terminal.h"

/* The grid's columns. A field's is FIELDS plus its number. */
enum { STATUS, LABEL, FIELDS, COLUMN_COUNT = FIELDS + FIELD_COUNT };

enum { LEAST_LABEL_WIDTH = 5 };

#define ELISION "..."

/* Rows shown of each status without --verbose. Passes are shown all or not at all. */
static const size_t MOST_ROWS[STATUS_COUNT] = {
    [STATUS_FAIL] = 40,     [STATUS_WARN] = 20, [STATUS_UNSURE] = 10,
    [STATUS_IMPROVED] = 10, [STATUS_PASS] = 20,
};

struct check_table {
    struct grid grid;              /* its first row is the heading */
    struct names subjects, slices; /* the two parts of each row's label */
    size_t folded[STATUS_COUNT];
    const char *shared; /* the fields that are the same in every row, and so left out */
    const char *legend; /* says what every slice starts with, where that is left out; or NULL */
};

/* A tail that passes would only repeat its metric's row. */
static bool has_row(const struct check *check, bool verbose)
{
    if (check->kind->follows_change)
        return verbose || check_is_finding(check);
    return check_is_measured(check);
}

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
    *row = (struct grid_row){{phrase_status(check->status), phrase_label(arena, check)}, {ink}};
    for (enum check_field field = 0; field < FIELD_COUNT; field++) {
        const char *text = row->cells[FIELDS + field] = phrase_field(arena, check, field);
        row->inks[FIELDS + field] = field == FIELD_CHANGE && *text ? ink : INK_PLAIN;
        table->grid.widths[FIELDS + field] |= text_width(text) > 0;
    }
    names_add(&table->subjects, phrase_subject(arena, check));
    names_add(&table->slices, phrase_slice(arena, check));
}

static void choose_rows(struct check_table *table, const struct terminal *terminal,
                        const struct result *result)
{
    bool verbose = terminal->style->verbosity == VERBOSITY_VERBOSE;
    size_t seen[STATUS_COUNT] = {0}, passes = 0;
    for (size_t i = 0; i < result->check_count; i++)
        passes += has_row(&result->checks[i], false) && !check_is_finding(&result->checks[i]);
    add_heading(table, terminal->arena, result);
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        if (!has_row(check, verbose))
            continue;
        bool folded = check_is_finding(check) ? ++seen[check->status] > MOST_ROWS[check->status]
                                              : passes > MOST_ROWS[STATUS_PASS];
        if (folded && !verbose)
            table->folded[check->status]++;
        else
            add_row(table, terminal->arena, check);
    }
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

/* A field that is the same in every row is said once instead, if that makes more labels fit. */
static void share_field(struct check_table *table, const struct terminal *terminal,
                        enum check_field field)
{
    struct grid *grid = &table->grid;
    const char *value = grid->rows[1].cells[FIELDS + field];
    for (size_t i = 2; i < grid->count; i++)
        if (strcmp(grid->rows[i].cells[FIELDS + field], value) != 0)
            return;
    size_t before = count_long_labels(grid, terminal->width), width = grid->widths[FIELDS + field];
    grid->widths[FIELDS + field] = 0;
    if (count_long_labels(grid, terminal->width) == before)
        grid->widths[FIELDS + field] = width;
    else
        table->shared = phrase_join(
            terminal->arena, table->shared, ", ",
            phrase_join(terminal->arena, grid->rows[0].cells[FIELDS + field], " ", value));
}

static void share_fields(struct check_table *table, const struct terminal *terminal)
{
    share_field(table, terminal, FIELD_TEST);
    share_field(table, terminal, FIELD_LIMIT);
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
    if (grid->count < 3 || length <= 2 * strlen(ELISION))
        return;
    table->legend =
        arena_printf(terminal->arena, "'" ELISION "' stands for '%.*s'.", (int)length, first);
    for (size_t i = 1; i < grid->count; i++)
        grid->rows[i].cells[LABEL] = elide_prefix(terminal->arena, grid->rows[i].cells[LABEL],
                                                  table->slices.items[i], length);
}

/* A narrow terminal loses the fields that the findings repeat. Labels get the room that is left. */
static void fit(struct check_table *table, const struct terminal *terminal)
{
    struct grid *grid = &table->grid;
    static const enum check_field dispensable[] = {FIELD_TEST, FIELD_LIMIT, FIELD_BASELINE};
    share_fields(table, terminal);
    if (count_long_labels(grid, terminal->width)) {
        share_prefix(table, terminal);
        share_fields(table, terminal);
    }
    grid->widths[LABEL] = LEAST_LABEL_WIDTH;
    for (size_t i = 0; terminal->style->width && i < COUNT_OF(dispensable); i++)
        if (width_without_label(grid) + grid->widths[LABEL] > terminal->width)
            grid->widths[FIELDS + dispensable[i]] = 0;
    size_t taken = width_without_label(grid);
    grid_widen(grid, LABEL, taken < terminal->width ? terminal->width - taken : 0);
}

static void write_folded(const struct terminal *terminal, const struct check_table *table)
{
    struct arena *arena = terminal->arena;
    const char *text = "";
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        if (table->folded[status])
            text = phrase_join(arena, text, ", ",
                               arena_printf(arena, "%zu %s%s", table->folded[status],
                                            status == STATUS_PASS ? "" : "more ",
                                            phrase_outcome((enum status)status)));
    if (*text)
        terminal_wrap(terminal, 0, arena_printf(arena, "Not shown: %s. -v lists them.", text));
}

static void write_table(const struct terminal *terminal, struct check_table *table)
{
    struct grid *grid = &table->grid;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (column == STATUS || grid->widths[column])
            grid_widen(grid, column, SIZE_MAX);
    if (count_long_labels(grid, terminal->width))
        share_subject(table, terminal->arena);
    fit(table, terminal);
    for (struct grid_row *row = grid->rows; row < grid->rows + grid->count; row++)
        for (size_t column = FIELDS; column < COLUMN_COUNT; column++)
            row->cells[column] = *row->cells[column] ? row->cells[column] : "-";
    grid_write(terminal, grid);
    if (table->legend)
        terminal_wrap(terminal, 0, table->legend);
    if (*table->shared)
        terminal_wrap(terminal, 0,
                      arena_printf(terminal->arena, "In every row: %s.", table->shared));
}

/* A long label is wrapped and never cut, since benchmarks often differ only deep in their names. */
void terminal_check_table(const struct terminal *terminal, const struct result *result)
{
    struct check_table table = {.grid.wraps = true, .shared = ""};
    choose_rows(&table, terminal, result);
    if (table.grid.count > 1)
        write_table(terminal, &table);
    write_folded(terminal, &table);
    free(table.grid.rows);
    names_release(&table.subjects);
    names_release(&table.slices);
}
