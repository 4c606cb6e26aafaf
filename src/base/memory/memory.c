/* For madvise(). */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "base/memory/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_NO_VERDICT = 2 };

/* A huge page has 2 MiB, so one that is partly used adds little to a block of this size. */
enum { HUGE_BLOCK = 8 << 20 };

_Noreturn void memory_exhausted(void)
{
    fputs("stochgate: out of memory; gate fewer rows or metrics at a time\n", stderr);
    _Exit(EXIT_NO_VERDICT);
}

/* Fewer page faults save about 15% on large inputs. The advice starts at the block's first page,
 * since a mapping that it split could grow only by being copied. It is no harm if it fails. */
static void advise_huge_pages(char *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise(block - offset, offset + bytes, MADV_HUGEPAGE);
#else
    (void)block;
    (void)bytes;
#endif
}

void *memory_resize(void *array, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        memory_exhausted();
    size_t bytes = count * size;
    void *resized = realloc(array, bytes ? bytes : 1);
    if (!resized)
        memory_exhausted();
    if (bytes >= HUGE_BLOCK)
        advise_huge_pages(resized, bytes);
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
