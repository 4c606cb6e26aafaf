#include "base/memory/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"

enum { FIRST_BLOCK_SIZE = 1024, LARGEST_BLOCK_SIZE = 256 * 1024 };

struct arena_block {
    struct arena_block *older;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

/* Blocks grow by a quarter, so that many small arenas waste little. */
static void add_block(struct arena *arena, size_t needed)
{
    size_t size = arena->newest ? arena->newest->size + arena->newest->size / 4 : FIRST_BLOCK_SIZE;
    if (size > LARGEST_BLOCK_SIZE)
        size = LARGEST_BLOCK_SIZE;
    if (size < needed)
        size = needed;
    struct arena_block *block = memory_zeroed(1, sizeof *block + size);
    block->older = arena->newest;
    block->size = size;
    arena->newest = block;
}

static void *allocate(struct arena *arena, size_t size, size_t alignment)
{
    size_t start = arena->newest ? (arena->newest->used + alignment - 1) & ~(alignment - 1) : 0;
    if (!arena->newest || start + size > arena->newest->size) {
        add_block(arena, size);
        start = 0;
    }
    arena->newest->used = start + size;
    return arena->newest->bytes + start;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        memory_exhausted();
    return allocate(arena, count * size, alignof(max_align_t));
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = allocate(arena, length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *arena_string(struct arena *arena, const char *text)
{
    return arena_text(arena, text, strlen(text));
}

char *arena_take_buffer(struct arena *arena, struct buffer *buffer)
{
    char *copy = arena_text(arena, buffer->bytes, buffer->length);
    buffer_release(buffer);
    return copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    return arena_take_buffer(arena, &text);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(struct arena *arena, struct arena *other)
{
    struct arena_block **end = &other->newest;
    while (*end)
        end = &(*end)->older;
    *end = arena->newest;
    arena->newest = other->newest;
    other->newest = NULL;
}

void arena_release(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
