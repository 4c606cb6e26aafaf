#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_append(struct error *error, const char *format, ...)
{
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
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
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}
