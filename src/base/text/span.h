/* Borrowed text with a length, which need not end in a NUL. */
#ifndef STOCHGATE_BASE_TEXT_SPAN_H
#define STOCHGATE_BASE_TEXT_SPAN_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "base/memory/buffer.h"

struct span {
    const char *text;
    size_t length;
};

static inline struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

/* Holds until the buffer changes. */
static inline struct span span_of_buffer(const struct buffer *buffer)
{
    return (struct span){buffer_string(buffer), buffer->length};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

/* All but the first `count` bytes. */
static inline struct span span_after(struct span span, size_t count)
{
    return (struct span){span.text + count, span.length - count};
}

static inline bool span_starts(struct span span, const char *start)
{
    return span.length >= strlen(start) && memcmp(span.text, start, strlen(start)) == 0;
}

static inline bool span_equal(struct span left, struct span right)
{
    return left.length == right.length && memcmp(left.text, right.text, left.length) == 0;
}

static inline bool span_is(struct span span, const char *string)
{
    return span_equal(span, span_of(string));
}

/* Whether it is one of the words, in any ASCII case. */
static inline bool span_among(struct span span, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count && span.length; i++)
        if ((span.text[0] | ' ') == (words[i][0] | ' ') && strlen(words[i]) == span.length &&
            strncasecmp(span.text, words[i], span.length) == 0)
            return true;
    return false;
}

static inline bool byte_is_blank(char byte)
{
    return byte <= ' ' && (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n');
}

static inline bool byte_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Without the spaces, tabs and line ends around it. */
static inline struct span span_trim(struct span span)
{
    while (span.length && byte_is_blank(span.text[span.length - 1]))
        span.length--;
    while (span.length && byte_is_blank(span.text[0]))
        span = span_after(span, 1);
    return span;
}

/* Takes the first line off `rest`, and gives it without its LF or CRLF. */
static inline struct span span_take_line(struct span *rest)
{
    const char *end = memchr(rest->text, '\n', rest->length);
    struct span line = end ? span_between(rest->text, end) : *rest;
    *rest = span_after(*rest, line.length + (end != NULL));
    line.length -= line.length && line.text[line.length - 1] == '\r';
    return line;
}

static inline size_t span_count(struct span span, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < span.length; i++)
        count += span.text[i] == byte;
    return count;
}

#endif
