#include "cli/steps/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "cli/steps/console.h"

#define ERASE_LINE "\r\033[K"

/* In seconds. Nobody wonders about a shorter wait, or reads a faster line. */
static const double FIRST_DELAY = 0.5, REDRAW_DELAY = 0.1;

struct progress progress_start(const struct options *options)
{
    return (struct progress){.wanted = !options->quiet && console_is_terminal(STDERR_FILENO),
                             .next_time = clock_seconds() + FIRST_DELAY};
}

void progress_show(struct progress *progress, const char *format, ...)
{
    if (!progress->wanted || clock_seconds() < progress->next_time)
        return;
    struct buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    /* A line that wrapped could not be erased. */
    int room = (int)console_width(STDERR_FILENO) - 1;
    fprintf(stderr, ERASE_LINE "%.*s", room, buffer_string(&line));
    buffer_release(&line);
    progress->shown = true;
    progress->next_time = clock_seconds() + REDRAW_DELAY;
}

void progress_clear(struct progress *progress)
{
    if (progress->shown)
        fputs(ERASE_LINE, stderr);
    progress->shown = false;
}
