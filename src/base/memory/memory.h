/* Allocation that cannot fail: when memory runs out, the process says so and exits 2. */
#ifndef STOCHGATE_BASE_MEMORY_MEMORY_H
#define STOCHGATE_BASE_MEMORY_MEMORY_H

#include <stddef.h>

#include "base/compiler.h"

/* The caller frees each result with free(). A count of zero is allowed. */
NEVER_NULL void *memory_array(size_t count, size_t size);
NEVER_NULL void *memory_zeroed(size_t count, size_t size);
NEVER_NULL void *memory_resize(void *array, size_t count, size_t size);
NEVER_NULL char *memory_string(const char *text);

/* For a library's allocation that failed. */
_Noreturn void memory_exhausted(void);

/* Makes room for item `count` and zeroes it. The capacity is the next power of two, so the array
 * must have grown from NULL by this function alone. */
NEVER_NULL void *memory_extend(void *array, size_t count, size_t size);

/* Appends a zeroed item and gives its address, which holds until the next append. */
// NOLINTBEGIN(bugprone-sizeof-expression): an item may be a pointer.
#define ARRAY_APPEND(array, count)                                                                 \
    ((array) = memory_extend((array), (count), sizeof *(array)), &(array)[(count)++])
// NOLINTEND(bugprone-sizeof-expression)

#endif
