#include "base/text/text.h"

#include <string.h>
#include <utf8proc.h>

size_t text_decode(const char *text, size_t length, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    *code = TEXT_INVALID;
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > length)
        return 1;
    uint32_t value = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < smallest[size] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 1;
    *code = value;
    return size;
}

/* The size in bytes of the first `count` characters. */
static size_t prefix_size(const char *text, size_t length, size_t count)
{
    size_t size = 0;
    for (uint32_t code; count && size < length; count--)
        size += text_decode(text + size, length - size, &code);
    return size;
}

void text_add_shortened(struct buffer *out, const char *text, size_t length, size_t most)
{
    static const char ellipsis[] = "...";
    const size_t dots = sizeof ellipsis - 1;
    if (prefix_size(text, length, most) == length) {
        buffer_add(out, text, length);
        return;
    }
    buffer_add(out, text, prefix_size(text, length, most > dots ? most - dots : 0));
    buffer_add_string(out, ellipsis);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code;
        text += text_decode(text, (size_t)(end - text), &code);
        bool is_narrow = code < 0x80 || code == TEXT_INVALID;
        width += is_narrow ? 1 : (size_t)utf8proc_charwidth((utf8proc_int32_t)code);
    }
    return width;
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
