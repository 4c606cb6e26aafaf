/* A failing function fills its caller's error and returns false. Only src/cli prints it. */
#ifndef STOCHGATE_BASE_ERROR_H
#define STOCHGATE_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#include "base/compiler.h"

/* Where something was written. Lines and columns count from 1; 0 means unknown. For a setting
 * that came from a flag, `file` is the flag, such as "--fail". */
struct place {
    const char *file;
    size_t line, column;
};

enum { ERROR_MESSAGE_SIZE = 1024 };

/* "FILE:LINE:COLUMN: what is wrong, and what to do". It may hold users' bytes as they came. */
struct error {
    char message[ERROR_MESSAGE_SIZE];
};

void error_format(struct error *error, struct place place, const char *format, ...)
    PRINTF_LIKE(3, 4);

static inline bool error_failed(void)
{
    return false;
}

/* Both give false, where the compiler can see it: `return error_at(error, place, "...");` */
#define error_at(error, ...) (error_format((error), __VA_ARGS__), error_failed())
#define error_set(error, ...) error_at((error), (struct place){0}, __VA_ARGS__)

/* Adds to the message, and gives false. */
bool error_append(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
