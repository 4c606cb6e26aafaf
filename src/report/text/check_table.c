#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "report/common/phrases.h"
#include "report/text/terminal.h"

enum { GAP = 2, LEAST_LABEL_WIDTH = 5 };

#define ELISION "..."

/* Rows shown of each status without --verbose. Passes are shown all or not at all. */
static const size_t MOST_ROWS[STATUS_COUNT] = {
    [STATUS_FAIL] = 40,     [STATUS_WARN] = 20, [STATUS_UNSURE] = 10,
    [STATUS_IMPROVED] = 10, [STATUS_PASS] = 20,
};

struct row {
    const char *ink, *status, *subject, *slice, *label;
    const char *fields[FIELD_COUNT];
};

/* The first row is the heading. A field of width 0 is left out. */
struct grid {
    struct row *rows;
    size_t count;
    size_t folded[STATUS_COUNT];
    const char *shared; /* the fields that are the same in every row, and so left out */
    const char *stem;   /* what every slice starts with, where that is left out; or NULL */
    size_t status_width, label_width, widths[FIELD_COUNT];
};

/* A quiet tail would only repeat the row of its metric. */
static bool has_row(const struct check *check, bool verbose)
{
    if (check->kind->follows_change)
        return verbose || check_is_finding(check);
    return check_is_measured(check);
}

static size_t count_passes(const struct result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->check_count; i++)
        count += has_row(&result->checks[i], false) && !check_is_finding(&result->checks[i]);
    return count;
}

static void add_heading(struct grid *grid, struct arena *arena, const struct result *result)
{
    struct row *row = ARRAY_APPEND(grid->rows, grid->count);
    *row = (struct row){.ink = INK_FAINT, .status = "status", .label = "check"};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        row->fields[field] = phrase_heading(arena, result, field);
}

static void add_row(struct grid *grid, struct arena *arena, const struct check *check)
{
    struct row *row = ARRAY_APPEND(grid->rows, grid->count);
    row->ink = terminal_ink(check->status);
    row->status = phrase_status(check->status);
    row->slice = phrase_slice(arena, check);
    row->subject = phrase_subject(arena, check);
    row->label = phrase_label(arena, check);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        row->fields[field] = phrase_field(arena, check, field);
}

static void choose_rows(struct grid *grid, const struct terminal *terminal,
                        const struct result *result)
{
    bool verbose = terminal->style->verbosity == VERBOSITY_VERBOSE;
    bool fold_passes = count_passes(result) > MOST_ROWS[STATUS_PASS];
    size_t seen[STATUS_COUNT] = {0};
    add_heading(grid, terminal->arena, result);
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        if (!has_row(check, verbose))
            continue;
        bool folded = check_is_finding(check) ? ++seen[check->status] > MOST_ROWS[check->status]
                                              : fold_passes;
        if (folded && !verbose)
            grid->folded[check->status]++;
        else
            add_row(grid, terminal->arena, check);
    }
}

static void widen(size_t *width, const char *text)
{
    size_t needed = text_width(text);
    if (needed > *width)
        *width = needed;
}

static size_t width_without_label(const struct grid *grid)
{
    size_t width = grid->status_width + GAP;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        width += grid->widths[field] ? grid->widths[field] + GAP : 0;
    return width;
}

static void measure_fields(struct grid *grid)
{
    for (size_t i = 0; i < grid->count; i++)
        widen(&grid->status_width, grid->rows[i].status);
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        for (size_t i = 1; i < grid->count; i++)
            widen(&grid->widths[field], grid->rows[i].fields[field]);
        if (grid->widths[field])
            widen(&grid->widths[field], grid->rows[0].fields[field]);
    }
}

static size_t count_long_labels(const struct grid *grid, size_t width)
{
    size_t taken = width_without_label(grid), count = 0;
    for (size_t i = 0; i < grid->count; i++)
        count += taken + text_width(grid->rows[i].label) > width;
    return count;
}

/* A metric that every row has becomes the heading of their slices. */
static void share_subject(struct grid *grid, struct arena *arena)
{
    const char *subject = grid->rows[1].subject;
    bool sliced = false;
    for (size_t i = 1; i < grid->count; i++) {
        if (strcmp(grid->rows[i].subject, subject) != 0)
            return;
        sliced |= *grid->rows[i].slice != '\0';
    }
    if (!sliced)
        return;
    grid->rows[0].label = subject;
    for (size_t i = 1; i < grid->count; i++) {
        const char *rest = grid->rows[i].label + strlen(subject);
        rest += *rest == ' ';
        if (!*grid->rows[i].slice)
            rest = phrase_join(arena, "all rows", " ", rest);
        grid->rows[i].label = rest;
    }
}

/* A field that is the same in every row is said once instead, if that makes more labels fit. */
static void share_field(struct grid *grid, const struct terminal *terminal, enum field field)
{
    const char *value = grid->rows[1].fields[field];
    for (size_t i = 2; i < grid->count; i++)
        if (strcmp(grid->rows[i].fields[field], value) != 0)
            return;
    size_t before = count_long_labels(grid, terminal->width), width = grid->widths[field];
    grid->widths[field] = 0;
    if (count_long_labels(grid, terminal->width) == before)
        grid->widths[field] = width;
    else
        grid->shared =
            phrase_join(terminal->arena, grid->shared, ", ",
                        phrase_join(terminal->arena, grid->rows[0].fields[field], " ", value));
}

static void share_fields(struct grid *grid, const struct terminal *terminal)
{
    share_field(grid, terminal, FIELD_TEST);
    share_field(grid, terminal, FIELD_LIMIT);
}

/* The length of what all slices start with, up to a separator that leaves each a name. */
static size_t measure_stem(const struct grid *grid, const char *first)
{
    size_t length = strlen(first);
    for (size_t i = 1; i < grid->count; i++) {
        const char *slice = grid->rows[i].slice;
        size_t same = 0;
        while (same < length && slice[same] == first[same] && slice[same + 1])
            same++;
        length = *slice ? same : length;
    }
    while (length && !strchr("/=:._ ", first[length - 1]))
        length--;
    return length;
}

static const char *elide_stem(struct arena *arena, const struct row *row, size_t length)
{
    if (!*row->slice)
        return row->label;
    /* The subject comes first, and may hold the same text. */
    const char *at = strstr(row->label, row->slice);
    for (const char *later; (later = strstr(at + 1, row->slice));)
        at = later;
    return arena_printf(arena, "%.*s" ELISION "%s", (int)(at - row->label), row->label,
                        at + length);
}

static void share_stem(struct grid *grid, const struct terminal *terminal)
{
    const char *first = "";
    for (size_t i = 1; i < grid->count && !*first; i++)
        first = grid->rows[i].slice;
    size_t length = measure_stem(grid, first);
    if (grid->count < 3 || length <= 2 * strlen(ELISION))
        return;
    grid->stem = arena_text(terminal->arena, first, length);
    for (size_t i = 1; i < grid->count; i++)
        grid->rows[i].label = elide_stem(terminal->arena, &grid->rows[i], length);
}

/* A narrow terminal loses the fields that the findings repeat. Labels get the room that is left. */
static void fit(struct grid *grid, const struct terminal *terminal)
{
    static const enum field dispensable[] = {FIELD_TEST, FIELD_LIMIT, FIELD_BASELINE};
    share_fields(grid, terminal);
    if (count_long_labels(grid, terminal->width)) {
        share_stem(grid, terminal);
        share_fields(grid, terminal);
    }
    grid->label_width = LEAST_LABEL_WIDTH;
    for (size_t i = 0; terminal->style->width && i < COUNT_OF(dispensable); i++)
        if (width_without_label(grid) + grid->label_width > terminal->width)
            grid->widths[dispensable[i]] = 0;
    size_t taken = width_without_label(grid);
    for (size_t i = 0; i < grid->count; i++)
        if (taken + text_width(grid->rows[i].label) <= terminal->width)
            widen(&grid->label_width, grid->rows[i].label);
}

static void write_fields(const struct terminal *terminal, const struct grid *grid,
                         const struct row *row)
{
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        if (!grid->widths[field])
            continue;
        const char *text = *row->fields[field] ? row->fields[field] : "-";
        bool inked = row == grid->rows || (field == FIELD_CHANGE && *row->fields[field]);
        buffer_add_repeated(terminal->out, ' ', GAP);
        if (field != FIELD_TEST)
            terminal_pad(terminal, text, grid->widths[field]);
        terminal_paint(terminal, inked ? row->ink : INK_PLAIN, text);
    }
    terminal_end_line(terminal);
}

/* A long label is not cut, since benchmarks often differ only deep in their names: its numbers go
 * on the next line instead. */
static void write_row(const struct terminal *terminal, const struct grid *grid,
                      const struct row *row)
{
    terminal_paint(terminal, row->ink, row->status);
    terminal_pad(terminal, row->status, grid->status_width + GAP);
    if (text_width(row->label) > grid->label_width) {
        terminal_wrap(terminal, grid->status_width + GAP, row->label);
        terminal_pad(terminal, "", grid->status_width + GAP + grid->label_width);
    } else {
        terminal_paint(terminal, row == grid->rows ? row->ink : INK_PLAIN, row->label);
        terminal_pad(terminal, row->label, grid->label_width);
    }
    write_fields(terminal, grid, row);
}

static void write_folded(const struct terminal *terminal, const struct grid *grid)
{
    struct arena *arena = terminal->arena;
    const char *text = "";
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        if (grid->folded[status])
            text = phrase_join(arena, text, ", ",
                               arena_printf(arena, "%zu %s%s", grid->folded[status],
                                            status == STATUS_PASS ? "" : "more ",
                                            phrase_outcome((enum status)status)));
    if (*text)
        terminal_wrap(terminal, 0, arena_printf(arena, "Not shown: %s. -v lists them.", text));
}

static void write_grid(const struct terminal *terminal, struct grid *grid)
{
    measure_fields(grid);
    if (count_long_labels(grid, terminal->width))
        share_subject(grid, terminal->arena);
    fit(grid, terminal);
    for (size_t i = 0; i < grid->count; i++)
        write_row(terminal, grid, &grid->rows[i]);
    if (grid->stem)
        terminal_wrap(terminal, 0,
                      arena_printf(terminal->arena, "'" ELISION "' stands for '%s'.", grid->stem));
    if (*grid->shared)
        terminal_wrap(terminal, 0,
                      arena_printf(terminal->arena, "In every row: %s.", grid->shared));
}

void terminal_table(const struct terminal *terminal, const struct result *result)
{
    struct grid grid = {.shared = ""};
    choose_rows(&grid, terminal, result);
    if (grid.count > 1)
        write_grid(terminal, &grid);
    write_folded(terminal, &grid);
    free(grid.rows);
}
