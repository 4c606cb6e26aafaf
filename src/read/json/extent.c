#include "read/json/extent.h"

#include "read/stream/limits.h"

/* The size of the string that starts `text`, with its quotes; 0 if it is not closed. */
static size_t string_extent(struct span text)
{
    for (size_t at = 1; at < text.length; at += text.text[at] == '\\' ? 2 : 1)
        if (text.text[at] == '"')
            return at + 1;
    return 0;
}

size_t json_word_extent(struct span text)
{
    size_t size = 1;
    while (size < text.length && !byte_is_blank(text.text[size]) &&
           !strchr(",:[]{}\"", text.text[size]))
        size++;
    return size;
}

static bool opens(char byte)
{
    return byte == '{' || byte == '[';
}

/* The size of the string, array or object that starts `text`; 0 if it is not closed. It stops
 * early, and sets `*too_deep`, just past a bracket that nests deeper than the limit. */
static size_t nested_extent(struct span text, bool *too_deep)
{
    size_t depth = 0;
    for (size_t at = 0; at < text.length;) {
        char byte = text.text[at];
        size_t size = byte == '"' ? string_extent(span_after(text, at)) : 1;
        if (!size)
            return 0;
        at += size;
        depth += opens(byte);
        depth -= byte == '}' || byte == ']';
        *too_deep = depth > DEEPEST_NESTING;
        if (!depth || *too_deep)
            return at;
    }
    return 0;
}

size_t json_extent(struct span text)
{
    bool too_deep;
    if (!text.length)
        return 0;
    if (*text.text == '"' || opens(*text.text))
        return nested_extent(text, &too_deep);
    size_t size = json_word_extent(text);
    return size < text.length ? size : 0;
}

size_t json_too_deep(struct span text)
{
    bool too_deep = false;
    size_t size = text.length && opens(*text.text) ? nested_extent(text, &too_deep) : 0;
    return too_deep ? size : 0;
}
