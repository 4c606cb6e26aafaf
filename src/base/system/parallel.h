/* Independent jobs over a few threads. */
#ifndef STOCHGATE_BASE_SYSTEM_PARALLEL_H
#define STOCHGATE_BASE_SYSTEM_PARALLEL_H

#include <stddef.h>

/* Calls job(context, i) once for each i below `count`, in no set order, on at most `threads`
 * threads, the caller's among them, and returns when all are done. */
void parallel_for(size_t count, size_t threads, void (*job)(void *context, size_t index),
                  void *context);

/* The number of processors online, at least 1. */
size_t parallel_processors(void);

#endif
