#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text/names.h"

enum { MOST_NAMES_LISTED = 12 };

PRINTF_LIKE(2, 0) static void append(struct error *error, const char *format, va_list arguments)
{
    size_t used = strlen(error->message);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

bool error_append(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

void error_format(struct error *error, struct place place, const char *format, ...)
{
    error->message[0] = '\0';
    if (place.file) {
        error_append(error, "%s:", place.file);
        if (place.line)
            error_append(error, "%zu:", place.line);
        if (place.line && place.column)
            error_append(error, "%zu:", place.column);
        error_append(error, " ");
    }
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}

bool error_suggest(struct error *error, const char *wrong, const char *plural,
                   const char *const *names, size_t count)
{
    const char *near = name_nearest(wrong, names, count);
    if (near)
        return error_append(error, "; did you mean '%s'?", near);
    if (count)
        error_append(error, "; the %s are ", plural);
    for (size_t i = 0; i < count && i < MOST_NAMES_LISTED; i++)
        error_append(error, "%s%.60s", i ? ", " : "", names[i]);
    if (count > MOST_NAMES_LISTED)
        error_append(error, " and %zu more", count - MOST_NAMES_LISTED);
    return false;
}
