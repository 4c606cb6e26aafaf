#include "formats/benchmarks/log_margin.h"

static size_t run_length(struct span text, bool (*belongs)(char))
{
    size_t length = 0;
    while (length < text.length && belongs(text.text[length]))
        length++;
    return length;
}

/* Blanks beyond those that end the example are the program's own. */
bool log_margin_take(struct span example, struct span *line)
{
    struct span rest = *line;
    while (example.length) {
        size_t blanks = run_length(example, byte_is_blank);
        size_t digits = run_length(example, byte_is_digit), taken;
        if (blanks)
            taken = run_length(rest, byte_is_blank);
        else if (digits)
            taken = run_length(rest, byte_is_digit);
        else
            taken = rest.length && *rest.text == *example.text;
        if (!taken && !blanks)
            return false;
        rest = span_after(rest, blanks == example.length && taken > blanks ? blanks : taken);
        example = span_after(example, blanks + digits ? blanks + digits : 1);
    }
    *line = rest;
    return true;
}
