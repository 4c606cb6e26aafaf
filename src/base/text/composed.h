/* An accented letter may be one character, or a letter and a mark, as macOS writes file names.
 * Labels and names are compared in the composed form, Unicode's NFC. */
#ifndef STOCHGATE_BASE_TEXT_COMPOSED_H
#define STOCHGATE_BASE_TEXT_COMPOSED_H

#include "base/memory/arena.h"
#include "base/text/span.h"

/* False for text that is surely composed: all of it is below U+0300, the first mark. */
static inline bool text_may_compose(struct span text)
{
    enum { FIRST_MARK_BYTE = 0xcc };
    for (size_t i = 0; i < text.length; i++)
        if ((unsigned char)text.text[i] >= FIRST_MARK_BYTE)
            return true;
    return false;
}

/* The text itself, or its composed form, which replaces what `room` held and ends in a NUL. Text
 * that is not valid UTF-8, or that has over 30 marks on one letter, stays as it is. */
struct span text_composed(struct span text, struct buffer *room);

/* The reverse, Unicode's NFD, on the same terms. */
struct span text_decomposed(struct span text, struct buffer *room);

/* text_composed() for a string, with any copy made in the arena. */
const char *text_composed_string(const char *text, struct arena *arena);

#endif
