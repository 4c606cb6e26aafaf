/* Growing bytes, kept NUL-terminated once anything is added. A zeroed buffer is empty. */
#ifndef STOCHGATE_BASE_MEMORY_BUFFER_H
#define STOCHGATE_BASE_MEMORY_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

#include "base/compiler.h"

struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* Makes room for `extra` more bytes and a NUL. */
void buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_add(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add_string(struct buffer *buffer, const char *text);
void buffer_add_repeated(struct buffer *buffer, char byte, size_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Keeps the first `length` bytes, which must be no more than there are. */
void buffer_truncate(struct buffer *buffer, size_t length);

/* "" for an empty buffer. Holds until the buffer changes. */
NEVER_NULL const char *buffer_string(const struct buffer *buffer);
void buffer_release(struct buffer *buffer);

#endif
