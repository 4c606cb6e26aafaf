#include "base/text/composed.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/memory/memory.h"
#include "base/text/text.h"

/* The bound of Unicode's stream-safe text (UAX #15). Marks are sorted in quadratic time. */
enum { MOST_MARKS = 30 };

static bool has_too_many_marks(struct span text)
{
    for (size_t marks = 0; text.length;) {
        uint32_t code;
        text = span_after(text, text_decode(text.text, text.length, &code));
        utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)code);
        marks =
            category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ? marks + 1 : 0;
        if (marks > MOST_MARKS)
            return true;
    }
    return false;
}

static struct span normalized(struct span text, utf8proc_option_t form, struct buffer *room)
{
    if (has_too_many_marks(text))
        return text;
    utf8proc_uint8_t *composed;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)text.text, (utf8proc_ssize_t)text.length, &composed,
                     UTF8PROC_STABLE | form);
    if (length == UTF8PROC_ERROR_NOMEM)
        memory_exhausted();
    if (length < 0)
        return text;
    buffer_truncate(room, 0);
    buffer_add(room, composed, (size_t)length);
    free(composed);
    return span_of_buffer(room);
}

struct span text_composed(struct span text, struct buffer *room)
{
    return text_may_compose(text) ? normalized(text, UTF8PROC_COMPOSE, room) : text;
}

struct span text_decomposed(struct span text, struct buffer *room)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] & 0x80)
            return normalized(text, UTF8PROC_DECOMPOSE, room);
    return text;
}

const char *text_composed_string(const char *text, struct arena *arena)
{
    struct buffer room = {0};
    text_composed(span_of(text), &room);
    return room.length ? arena_take_buffer(arena, &room) : text;
}
