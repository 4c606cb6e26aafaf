/* Many small allocations that are freed together. A zeroed arena is empty. Not thread-safe. */
#ifndef STOCHGATE_BASE_MEMORY_ARENA_H
#define STOCHGATE_BASE_MEMORY_ARENA_H

#include "base/memory/buffer.h"

struct arena {
    struct arena_block *newest;
};

/* Zeroed, and aligned for any type. */
NEVER_NULL void *arena_array(struct arena *arena, size_t count, size_t size);

/* Copies, each ended by a NUL. */
NEVER_NULL char *arena_text(struct arena *arena, const char *text, size_t length);
NEVER_NULL char *arena_string(struct arena *arena, const char *text);
NEVER_NULL char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
NEVER_NULL char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

/* Copies the buffer's text, and releases the buffer. */
NEVER_NULL char *arena_take_buffer(struct arena *arena, struct buffer *buffer);

/* Takes over all that `other` holds, and leaves it empty. */
void arena_adopt(struct arena *arena, struct arena *other);

void arena_release(struct arena *arena);

#endif
