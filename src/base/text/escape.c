#include "base/text/escape.h"

const struct escape_style ESCAPE_FOR_TERMINAL = {
    .ascii = {['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t", [0x7f] = "\\x7f"},
    .ranges = {{0, 0x1f, ESCAPE_HEX}, {TEXT_INVALID, TEXT_INVALID, ESCAPE_HEX}},
    .shows_hidden = true,
};

static void add_utf16(struct buffer *out, uint32_t code, bool uppercase)
{
    if (code == TEXT_INVALID)
        code = 0xfffd;
    if (code > 0xffff) {
        add_utf16(out, 0xd800 + ((code - 0x10000) >> 10), uppercase);
        code = 0xdc00 + (code & 0x3ff);
    }
    buffer_printf(out, uppercase ? "\\u%04X" : "\\u%04x", (unsigned)code);
}

static void add_bytes(struct buffer *out, struct span bytes, enum escape_notation notation)
{
    for (size_t i = 0; i < bytes.length; i++)
        buffer_printf(out,
                      notation == ESCAPE_OCTAL ? "\\%03o"
                      : notation == ESCAPE_HEX ? "\\x%02x"
                                               : "\\\\x%02x",
                      (unsigned char)bytes.text[i]);
}

/* C1 controls, direction marks, line separators, and the two characters that XML forbids. */
static bool is_hidden(uint32_t code)
{
    return (code >= 0x80 && code <= 0x9f) || code == 0x200e || code == 0x200f ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xfffe || code == 0xffff;
}

static enum escape_notation find_notation(const struct escape_style *style, uint32_t code)
{
    for (size_t i = 0; i < ESCAPE_MOST_RANGES && style->ranges[i].notation; i++)
        if (code >= style->ranges[i].first && code <= style->ranges[i].last)
            return style->ranges[i].notation;
    return style->shows_hidden && is_hidden(code) ? ESCAPE_UTF16 : ESCAPE_NONE;
}

void escape_add(struct buffer *out, struct span text, const struct escape_style *style)
{
    size_t copied = 0;
    for (size_t at = 0, size; at < text.length; at += size) {
        uint32_t code;
        size = text_decode(text.text + at, text.length - at, &code);
        const char *replacement = code < ESCAPE_ASCII_COUNT ? style->ascii[code] : NULL;
        enum escape_notation notation = find_notation(style, code);
        if (!replacement && notation == ESCAPE_NONE)
            continue;
        buffer_add(out, text.text + copied, at - copied);
        copied = at + size;
        if (replacement)
            buffer_add_string(out, replacement);
        else if (notation == ESCAPE_UTF16 || notation == ESCAPE_UTF16_UPPERCASE)
            add_utf16(out, code, notation == ESCAPE_UTF16_UPPERCASE);
        else
            add_bytes(out, (struct span){text.text + at, size}, notation);
    }
    buffer_add(out, text.text + copied, text.length - copied);
}

const char *escape_string(struct arena *arena, struct span text, const struct escape_style *style)
{
    struct buffer escaped = {0};
    escape_add(&escaped, text, style);
    return arena_take_buffer(arena, &escaped);
}

void text_add_visible(struct buffer *out, const char *text)
{
    escape_add(out, span_of(text), &ESCAPE_FOR_TERMINAL);
}
