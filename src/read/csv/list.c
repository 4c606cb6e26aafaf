/* Lines that each hold one value, and the text that may stand above them. */
#include "read/csv/layout.h"

enum { SHORTEST_RULE = 3, MOST_WORDS_IN_NAME = 4 };

struct span list_value(struct span line)
{
    line = span_trim(line);
    for (size_t i = cell_is_spreadsheet_error(line); i < line.length; i++)
        if (line.text[i] == '#' && (!i || byte_is_blank(line.text[i - 1])))
            line.length = i;
    line = span_trim(line);
    if (line.length > 1 && *line.text == '"' && line.text[line.length - 1] == '"')
        line = span_trim((struct span){line.text + 1, line.length - 2});
    return line;
}

bool list_is_decoration(struct span line)
{
    line = span_trim(line);
    if (span_starts(line, "```"))
        return true;
    for (size_t i = 0; i < line.length; i++)
        if (!strchr("-=+|: \t", line.text[i]))
            return false;
    return span_count(line, '-') + span_count(line, '=') >= SHORTEST_RULE;
}

enum cell_kind cell_kind_of(struct span text)
{
    static const char *const pass[] = {"pass", "fail"}, *const passed[] = {"passed", "failed"};
    struct meaning meaning = cell_interpret(text, MARK_POINT);
    if (meaning.type == CELL_BOOLEAN)
        return span_among(text, pass, COUNT_OF(pass))       ? KIND_PASS
               : span_among(text, passed, COUNT_OF(passed)) ? KIND_PASSED
                                                            : KIND_TRUTH;
    return meaning.type == CELL_NUMBER ? KIND_NUMBER
           : meaning.type == CELL_TEXT ? KIND_TEXT
                                       : KIND_EMPTY;
}

static bool is_name(struct span text)
{
    struct span last_word = text;
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] == ' ')
            last_word = span_after(text, i + 1);
    return !byte_is_digit(*text.text) && cell_kind_of(last_word) != KIND_NUMBER &&
           span_count(text, ' ') < MOST_WORDS_IN_NAME && !span_count(text, ':') &&
           text.text[text.length - 1] != '.';
}

/* The lines above a list's first value. */
struct preamble {
    size_t lines;
    struct span name; /* the line that would be the header if a value came next; else no text */
    size_t lines_above_name;
};

/* Of two single words in a row the first is the header, and the second a bad value. */
static void extend_preamble(struct preamble *preamble, struct span line, struct span value)
{
    bool follows_word = preamble->name.text && !span_count(span_trim(preamble->name), ' ');
    if (!follows_word || span_count(value, ' ')) {
        preamble->name = is_name(value) ? line : (struct span){0};
        preamble->lines_above_name = preamble->lines;
    }
    preamble->lines++;
}

/* Whether `value` is the first of a list, given the lines below it. A damaged number, such as
 * `10INFO` or `<5`, counts as one, so that it is refused and not skipped as a title. */
static bool starts_list(struct span value, struct span below)
{
    enum cell_kind kind = cell_kind_of(value),
                   next = cell_kind_of(list_value(span_take_line(&below)));
    bool is_wide_digit = span_starts(value, "\xef\xbc") && (value.text[2] & 0xf0) == 0x90;
    if (kind == KIND_TEXT)
        return (byte_is_digit(*value.text) || is_wide_digit || strchr("#<>~", *value.text)) &&
               next == KIND_NUMBER;
    return (kind != KIND_PASSED && kind != KIND_PASS) || next <= kind;
}

static bool is_mostly_values(struct span rest)
{
    size_t lines = 0, values = 0;
    while (rest.length && lines < LAYOUT_SAMPLE_ROWS) {
        struct span value = list_value(span_take_line(&rest));
        lines += value.length > 0;
        values += value.length && cell_kind_of(value) != KIND_TEXT;
    }
    return values && 2 * values >= lines;
}

bool list_lay_out(struct span head, struct layout *layout)
{
    struct preamble preamble = {0};
    *layout = (struct layout){.delimiter = NO_DELIMITER, .width = 1};
    for (struct span rest = head; rest.length && preamble.lines < LAYOUT_SAMPLE_ROWS;) {
        struct span line = span_take_line(&rest), value = list_value(line);
        if (!value.length && !span_count(line, '#') && span_count(span_trim(preamble.name), ' '))
            preamble.name = (struct span){0};
        if (!value.length || list_is_decoration(line))
            continue;
        if (!starts_list(value, rest)) {
            extend_preamble(&preamble, line, value);
            continue;
        }
        layout->has_header = preamble.name.text != NULL;
        layout->start = (size_t)((layout->has_header ? preamble.name : line).text - head.text);
        layout->titles = layout->has_header ? preamble.lines_above_name : preamble.lines;
        return !preamble.lines ||
               is_mostly_values(span_between(line.text, head.text + head.length));
    }
    return !preamble.lines;
}
