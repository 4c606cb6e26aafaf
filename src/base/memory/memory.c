#include "base/memory/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fast/huge_pages.h"

enum { EXIT_NO_VERDICT = 2 };

_Noreturn void memory_exhausted(void)
{
    fputs("stochgate: out of memory; gate fewer rows or metrics at a time\n", stderr);
    _Exit(EXIT_NO_VERDICT);
}

void *memory_resize(void *array, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        memory_exhausted();
    size_t bytes = count * size;
    void *resized = realloc(array, bytes ? bytes : 1);
    if (!resized)
        memory_exhausted();
    huge_pages_request(resized, bytes);
    return resized;
}

void *memory_array(size_t count, size_t size)
{
    return memory_resize(NULL, count, size);
}

void *memory_zeroed(size_t count, size_t size)
{
    void *array = calloc(count ? count : 1, size ? size : 1);
    if (!array)
        memory_exhausted();
    return array;
}

char *memory_string(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(memory_array(size, 1), text, size);
}

void *memory_extend(void *array, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0)
        array = memory_resize(array, count ? 2 * count : 1, size);
    memset((char *)array + count * size, 0, size);
    return array;
}
