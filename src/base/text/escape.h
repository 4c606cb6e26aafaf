/* The one escaper. Each kind of output says in a style what it escapes, and how. */
#ifndef STOCHGATE_BASE_TEXT_ESCAPE_H
#define STOCHGATE_BASE_TEXT_ESCAPE_H

#include "base/memory/arena.h"
#include "base/text/span.h"
#include "base/text/text.h"

enum escape_notation {
    ESCAPE_NONE,
    ESCAPE_HEX,             /* each byte, as \x1b */
    ESCAPE_QUOTED_HEX,      /* each byte, as \\x1b, which a JSON reader turns into \x1b */
    ESCAPE_OCTAL,           /* each byte, as \033 */
    ESCAPE_UTF16,           /* as \u001b, or a surrogate pair; an invalid byte is \ufffd */
    ESCAPE_UTF16_UPPERCASE, /* the same, as \u001B */
};

enum { ESCAPE_ASCII_COUNT = 128, ESCAPE_MOST_RANGES = 6 };

struct escape_style {
    const char *ascii[ESCAPE_ASCII_COUNT]; /* what replaces a character; it beats the ranges */
    struct escape_range {
        uint32_t first, last; /* TEXT_INVALID stands for a byte that is not UTF-8 */
        enum escape_notation notation;
    } ranges[ESCAPE_MOST_RANGES];
    bool shows_hidden; /* characters that do not show as themselves get ESCAPE_UTF16 */
};

/* The style of text_add_visible(). */
extern const struct escape_style ESCAPE_FOR_TERMINAL;

/* Appends `text`. A character that the style does not name is copied. */
void escape_add(struct buffer *out, struct span text, const struct escape_style *style);

/* The same, as a string in the arena. */
const char *escape_string(struct arena *arena, struct span text, const struct escape_style *style);

/* Appends `text` as one line of valid UTF-8 that cannot drive a terminal: controls, invalid bytes
 * and direction overrides are spelt out, as \n, \x1b or \u202e. */
void text_add_visible(struct buffer *out, const char *text);

#endif
