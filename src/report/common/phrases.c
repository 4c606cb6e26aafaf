/* Users' text made fit to show. */
#include "report/common/phrases.h"

#include <zlib.h>

#include "base/text/escape.h"
#include "base/text/quantity.h"

/* In bytes. Templated C++ benchmarks have names of a few hundred. */
enum { LONGEST_NAME = 400, KEPT_AT_EACH_END = 150 };

/* A GitHub Actions runner obeys "##[command]" anywhere in a line of its log, and JUnit readers
 * attach the file that "[[ATTACHMENT|path]]" names. */
static bool opens_command(const char *text, const char *at)
{
    static const char attachment[] = "[ATTACHMENT|";
    return *at == '[' && ((at - text > 1 && at[-1] == '#' && at[-2] == '#') ||
                          strncmp(at, attachment, strlen(attachment)) == 0);
}

const char *phrase_printf(struct arena *arena, const char *format, ...)
{
    struct buffer raw = {0}, visible = {0}, safe = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    text_add_visible(&visible, buffer_string(&raw));
    for (const char *at = buffer_string(&visible); *at; at++) {
        if (opens_command(visible.bytes, at))
            buffer_add_string(&safe, "\\x5b");
        else
            buffer_add(&safe, at, 1);
    }
    buffer_release(&raw);
    buffer_release(&visible);
    return arena_take_buffer(arena, &safe);
}

const char *phrase_visible(struct arena *arena, const char *text)
{
    if (!text)
        return "";
    size_t length = strlen(text);
    if (length <= LONGEST_NAME)
        return phrase_printf(arena, "%s", text);
    size_t head = KEPT_AT_EACH_END, tail = length - KEPT_AT_EACH_END;
    while (head && ((unsigned char)text[head] & 0xc0) == 0x80)
        head--;
    while (((unsigned char)text[tail] & 0xc0) == 0x80)
        tail++;
    return phrase_printf(arena, "%.*s...%08lx...%s", (int)head, text,
                         crc32_z(0, (const Bytef *)text, length), text + tail);
}

const char *phrase_join(struct arena *arena, const char *left, const char *separator,
                        const char *right)
{
    if (!*left || !*right)
        return *left ? left : right;
    return arena_printf(arena, "%s%s%s", left, separator, right);
}

const char *phrase_place(struct arena *arena, struct place place)
{
    const char *file = phrase_visible(arena, place.file);
    return *file && place.line ? arena_printf(arena, "%s:%zu", file, place.line) : file;
}

const char *phrase_run_name(struct arena *arena, const char *name)
{
    enum { SHA_1_DIGITS = 40, SHORT_HASH = 10 };
    size_t digits = strspn(name, "0123456789abcdef");
    return digits >= SHA_1_DIGITS && !name[digits] ? arena_text(arena, name, SHORT_HASH)
                                                   : phrase_visible(arena, name);
}

const char *phrase_value(struct arena *arena, double value, const char *unit)
{
    return phrase_visible(arena, quantity_value(value, unit).text);
}

const char *phrase_change(struct arena *arena, struct change change, const char *unit)
{
    return phrase_visible(arena, quantity_change(change.estimate, change.relative, unit).text);
}
