/* For madvise(). */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "base/fast/huge_pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* A huge page has 2 MiB, so one that is partly used adds little to a block of this size. */
enum { LEAST_BYTES = 8 << 20 };

/* The advice covers the block's first page too. Otherwise it would split the mapping, and realloc()
 * would then have to copy the block to grow it. */
void huge_pages_request(char *block, size_t bytes)
{
    if (bytes < LEAST_BYTES)
        return;
    size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
#ifdef MADV_HUGEPAGE
    madvise(block - offset, offset + bytes, MADV_HUGEPAGE);
#else
    (void)offset;
#endif
}
