#include "report/common/writers.h"

static void add_escaped(struct buffer *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    while (*text) {
        size_t plain = strcspn(text, special);
        buffer_add(out, text, plain);
        text += plain;
        if (*text)
            buffer_add_string(out, entities[strchr(special, *text++) - special]);
    }
}

void markup_add(struct buffer *out, const char *pattern, ...)
{
    va_list strings;
    va_start(strings, pattern);
    for (const char *slot; (slot = strstr(pattern, "%s")); pattern = slot + strlen("%s")) {
        buffer_add(out, pattern, (size_t)(slot - pattern));
        add_escaped(out, va_arg(strings, const char *));
    }
    va_end(strings);
    buffer_add_string(out, pattern);
}
