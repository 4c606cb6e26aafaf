#include "cli/steps/console.h"

#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/redaction/redactor.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text/escape.h"

#define ERASE_LINE "\r\033[K"

/* In seconds. Nobody wonders about a shorter wait, or reads a faster line. */
static const double FIRST_DELAY = 0.5, REDRAW_DELAY = 0.1;

/* For a terminal that does not know its size, as in many containers. */
enum { USUAL_WIDTH = 80 };

void console_say(const char *format, ...)
{
    struct arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    struct redactor *redactor = redactor_open(&(struct names){0});
    struct span message = span_of(redactor_string(redactor, text, &arena));
    redactor_close(redactor);
    fprintf(stderr, "stochgate: %s\n", escape_string(&arena, message, &ESCAPE_FOR_TERMINAL));
    arena_release(&arena);
}

int console_refuse(const struct error *error)
{
    console_say("%s", error->message);
    return EXIT_NO_VERDICT;
}

int console_print(struct buffer *text)
{
    struct error error;
    bool written = file_write("-", text, &error);
    buffer_release(text);
    return written ? EXIT_PASS : console_refuse(&error);
}

bool console_is_terminal(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

/* In columns; 0 if the descriptor is no terminal. */
static size_t console_width(int descriptor)
{
    struct winsize size;
    if (!isatty(descriptor))
        return 0;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static bool wants_color(const struct options *options)
{
    if (options->color && strcmp(options->color, "auto") != 0)
        return strcmp(options->color, "always") == 0;
    const char *refusal = getenv("NO_COLOR");
    return console_is_terminal(STDOUT_FILENO) && !(refusal && *refusal);
}

static bool user_locale_is_utf8(void)
{
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale)
        return false;
    bool is_utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return is_utf8;
}

struct report_style console_style(const struct options *options, const char *path)
{
    struct report_style style = {
        .verbosity = options->verbose ? VERBOSITY_VERBOSE : VERBOSITY_NORMAL,
        .unicode = user_locale_is_utf8(),
    };
    if (file_is_standard_output(path)) {
        style.color = wants_color(options);
        style.width = console_width(STDOUT_FILENO);
        if (options->quiet)
            style.verbosity = VERBOSITY_QUIET;
    }
    return style;
}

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
