#include "report/text/terminal.h"

#include "base/text/text.h"

const char *terminal_ink(enum status status)
{
    static const char *const inks[] = {
        [STATUS_PASS] = "32",   [STATUS_IMPROVED] = "1;32", [STATUS_SKIPPED] = "36",
        [STATUS_UNSURE] = "36", [STATUS_WARN] = "1;33",     [STATUS_FAIL] = "1;31",
    };
    return inks[status];
}

void terminal_paint(const struct terminal *terminal, const char *ink, const char *text)
{
    if (terminal->style->color && ink && *text)
        buffer_printf(terminal->out, "\033[%sm%s\033[0m", ink, text);
    else
        buffer_add_string(terminal->out, text);
}

void terminal_pad(const struct terminal *terminal, const char *text, size_t width)
{
    size_t used = text_width(text);
    buffer_add_repeated(terminal->out, ' ', width > used ? width - used : 0);
}

void terminal_end_line(const struct terminal *terminal)
{
    struct buffer *out = terminal->out;
    size_t length = out->length;
    while (length && out->bytes[length - 1] == ' ')
        length--;
    if (length < out->length)
        buffer_truncate(out, length);
    buffer_add_string(out, "\n");
}

/* A GitHub Actions runner obeys a line that starts with "::" after any white space, Unicode's
 * included, so no line is broken before such a word. */
static bool may_start_line(const char *word)
{
    while (*word == ' ' || (unsigned char)*word >= 0x80)
        word++;
    return strncmp(word, "::", 2) != 0;
}

static size_t measure_word(const char *text)
{
    size_t length = strcspn(text, " ");
    while (text[length]) {
        size_t next = length + strspn(text + length, " ");
        /* "p = 0.01" stays together. */
        bool in_equation =
            text[next] == '=' || (next > 2 && strncmp(text + next - 3, " = ", 3) == 0);
        if (may_start_line(text + next) && !in_equation)
            break;
        length = next + strcspn(text + next, " ");
    }
    return length;
}

void terminal_wrap(const struct terminal *terminal, size_t indent, const char *text)
{
    for (size_t column = indent; *text;) {
        size_t spaces = strspn(text, " "), length = measure_word(text + spaces);
        const char *word = arena_text(terminal->arena, text + spaces, length);
        size_t width = text_width(word);
        text += spaces + length;
        if (length && column > indent && column + spaces + width > terminal->width) {
            terminal_end_line(terminal);
            column = 0;
            spaces = indent;
        }
        buffer_add_repeated(terminal->out, ' ', spaces);
        buffer_add_string(terminal->out, word);
        column += spaces + width;
    }
    terminal_end_line(terminal);
}

void terminal_separate(const struct terminal *terminal)
{
    const struct buffer *out = terminal->out;
    if (out->length > 1 && out->bytes[out->length - 2] != '\n')
        buffer_add_string(terminal->out, "\n");
}

void grid_widen(struct grid *grid, size_t column, size_t widest)
{
    for (size_t i = 0; i < grid->count; i++) {
        size_t width = text_width(grid->rows[i].cells[column]);
        if (width > grid->widths[column] && width <= widest)
            grid->widths[column] = width;
    }
}

static void write_row(const struct terminal *terminal, const struct grid *grid,
                      const struct grid_row *row)
{
    for (size_t column = 0, start = grid->indent; column < GRID_MOST_COLUMNS; column++) {
        const char *text = row->cells[column];
        size_t width = grid->widths[column];
        if (!width)
            continue;
        terminal_pad(terminal, "", column ? GRID_GAP : grid->indent);
        if (grid->wraps && text_width(text) > width) {
            terminal_wrap(terminal, start, text);
            terminal_pad(terminal, "", start + width);
        } else {
            terminal_pad(terminal, text, grid->flush_right[column] ? width : 0);
            terminal_paint(terminal, row->inks[column], text);
            terminal_pad(terminal, text, grid->flush_right[column] ? 0 : width);
        }
        start += width + GRID_GAP;
    }
    terminal_end_line(terminal);
}

void grid_write(const struct terminal *terminal, const struct grid *grid)
{
    for (size_t i = 0; i < grid->count; i++)
        write_row(terminal, grid, &grid->rows[i]);
}
