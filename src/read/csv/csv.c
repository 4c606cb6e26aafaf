#include "read/csv/csv.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/fast/split_line.h"
#include "read/stream/limits.h"

/* A line of bare numbers may be far longer than a table is wide. */
enum { FIRST_CAPACITY = 2 * WINDOW_PADDING, MOST_CELLS = 100 * MOST_COLUMNS };

static bool is_padding(const struct csv *csv, char byte)
{
    return byte <= ' ' && (byte == ' ' || byte == '\r' || (byte == '\t' && csv->delimiter != '\t'));
}

static const char *skip_padding(const struct csv *csv, const char *at)
{
    while (is_padding(csv, *at))
        at++;
    return at;
}

static const char *find_gap(const struct csv *csv, const char *at)
{
    while (*at && (!byte_is_blank(*at) || (csv->wide_gaps && *at == ' ' && !byte_is_blank(at[1]))))
        at++;
    return at;
}

static const char *find_delimiter(const char *at, char delimiter)
{
    return at + strcspn(at, (char[]){delimiter, '\n', '\0'});
}

/* Appends the cell to `unquoted` with each "" as one quote. That buffer may yet move, so the cell
 * gets only its length here, and its text from place_unquoted(). */
static struct span undouble(struct csv *csv, struct span cell)
{
    size_t start = csv->unquoted.length;
    buffer_reserve(&csv->unquoted, cell.length);
    for (size_t i = 0; i < cell.length; i += cell.text[i] == '"' ? 2 : 1)
        csv->unquoted.bytes[csv->unquoted.length++] = cell.text[i];
    return (struct span){NULL, csv->unquoted.length - start};
}

static void place_unquoted(struct csv *csv)
{
    const char *next = csv->unquoted.bytes;
    for (size_t i = 0; i < csv->count; i++) {
        if (!csv->cells[i].text) {
            csv->cells[i] = span_trim((struct span){next, csv->cells[i].length});
            next += csv->cells[i].length;
        }
    }
}

/* Each of these two reads a cell, and returns where its delimiter or line end should be. */
static const char *split_quoted(struct csv *csv, const char *at, struct span *cell,
                                struct csv_extent *extent)
{
    const char *first_quote = strchr(at + 1, '"'), *quote = first_quote;
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    if (!quote) {
        extent->outcome = CSV_UNCLOSED;
        return at;
    }
    *cell = span_between(at + 1, quote);
    extent->lines += span_count(*cell, '\n');
    *cell = quote == first_quote ? span_trim(*cell) : undouble(csv, span_trim(*cell));
    at = csv->delimiter == ' ' ? quote + 1 : skip_padding(csv, quote + 1);
    if (*at && *at != csv->delimiter && *at != '\n' && !is_padding(csv, *at))
        extent->outcome = CSV_TEXT_AFTER_QUOTE;
    return at;
}

static const char *split_bare(const struct csv *csv, const char *at, struct span *cell)
{
    const char *stop =
        csv->delimiter == ' ' ? find_gap(csv, at) : find_delimiter(at, csv->delimiter);
    *cell = span_trim(span_between(at, stop));
    return stop;
}

static const char *split_cells(struct csv *csv, const char *at, struct csv_extent *extent)
{
    for (;;) {
        if (!csv->cells || csv->count + WINDOW_PADDING >= csv->capacity) {
            if (csv->count >= MOST_CELLS) {
                extent->outcome = CSV_TOO_WIDE;
                return at;
            }
            csv->capacity = csv->capacity ? 2 * csv->capacity : FIRST_CAPACITY;
            csv->cells = memory_resize(csv->cells, csv->capacity, sizeof *csv->cells);
        }
        struct span *cell = &csv->cells[csv->count++];
        at = skip_padding(csv, at);
        *cell = (struct span){at, 0};
        at = *at == '"' ? split_quoted(csv, at, cell, extent) : split_bare(csv, at, cell);
        if (extent->outcome != CSV_RECORD)
            return at;
        if (csv->delimiter == ' ')
            at = skip_padding(csv, at);
        if (*at == '\n' || !*at)
            return at;
        at += csv->delimiter != ' ';
    }
}

/* Not every # starts a comment: #1 and #ff0000 are values, and # alone may head row numbers. */
static bool is_comment(const struct csv *csv, const char *text)
{
    if (*text != '#' || !csv->has_comments)
        return false;
    if (csv->delimiter == ' ' || text[1] == ' ')
        return true;
    size_t cells = span_count(span_between(text, find_delimiter(text, '\n')), csv->delimiter) + 1;
    return text[1] != csv->delimiter && (csv->width < 2 || cells < csv->width);
}

struct csv_extent csv_split(struct csv *csv, const char *text)
{
    struct csv_extent extent = {CSV_RECORD, 0, 0};
    csv->count = csv->unquoted.length = 0;
    const char *end =
        is_comment(csv, text) ? find_delimiter(text, '\n') : split_cells(csv, text, &extent);
    if (csv->unquoted.length)
        place_unquoted(csv);
    bool ends_line = extent.outcome == CSV_RECORD && *end == '\n';
    extent.lines += ends_line;
    extent.size = (size_t)(end - text) + ends_line;
    return extent;
}

size_t csv_filled(const struct csv *csv)
{
    size_t filled = 0;
    for (size_t i = 0; i < csv->count; i++)
        filled += csv->cells[i].length > 0;
    return filled;
}

static bool refuse(struct csv *csv, const struct text_window *window, struct csv_extent extent,
                   struct error *error)
{
    struct place place = {.file = window->path, .line = window->line + extent.lines};
    csv->failed = true;
    if (extent.outcome == CSV_TOO_WIDE)
        return error_at(error, place, "this line has over %d cells; write one row a line",
                        MOST_CELLS);
    if (extent.outcome == CSV_UNCLOSED)
        return error_at(error, place, "the quote that opens cell %zu is never closed; close it",
                        csv->count);
    place.line = window->line;
    return error_at(error, place,
                    "text follows the closing quote of cell %zu; close each quote, and write a "
                    "quote inside a quoted cell twice",
                    csv->count);
}

NOT_INLINE static bool take_record(struct csv *csv, struct text_window *window, struct error *error)
{
    for (;;) {
        struct csv_extent extent = csv_split(csv, window->unread.text);
        bool cut = extent.size == window->unread.length || extent.outcome == CSV_UNCLOSED;
        if (cut && window_widen(window, LONGEST_RECORD, "row"))
            continue;
        if (!window->unread.length || window->failed)
            return false;
        if (extent.outcome != CSV_RECORD)
            return refuse(csv, window, extent, error);
        csv->line = window->line;
        csv->comments += !csv->count;
        window_take(window, extent.size, extent.lines);
        if ((csv->count && csv->cells->length) || csv_filled(csv))
            return true;
    }
}

bool csv_next(struct csv *csv, struct text_window *window, struct error *error)
{
    const char *line = window->unread.text;
    size_t size = csv->cells && csv->delimiter != ' ' && *line != '#'
                      ? split_line(line, csv->delimiter, csv->cells, csv->capacity, &csv->count)
                      : 0;
    if (!size)
        return take_record(csv, window, error);
    csv->line = window->line;
    csv->unquoted.length = 0;
    window_take(window, size, 1);
    return true;
}

void csv_release(struct csv *csv)
{
    free(csv->cells);
    buffer_release(&csv->unquoted);
}
