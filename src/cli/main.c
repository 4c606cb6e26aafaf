#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include <gsl/gsl_errno.h>

#include "cli/help.h"
#include "cli/steps/console.h"

extern const struct command command_compare, command_check, command_run, command_record,
    command_calibrate, command_init, command_history;

/* The default comes first. */
static const struct command *const COMMANDS[] = {
    &command_compare,   &command_check, &command_run,     &command_record,
    &command_calibrate, &command_init,  &command_history, NULL};

static void do_nothing(int number)
{
    (void)number;
}

/* A closed pipe or a file size limit must fail the write, not kill the process. Unlike SIG_IGN, a
 * handler does not pass to the commands that stochgate starts. */
static void survive_failed_writes(void)
{
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}

static int dispatch(const struct options *options)
{
    struct buffer text = {0};
    if (options->help)
        help_write(&text, options);
    else if (options->version)
        buffer_add_string(&text, "stochgate " STOCHGATE_VERSION "\n");
    else if (options->completions)
        completions_write(&text, options);
    else
        return options->command->run(options);
    return console_print(&text);
}

/* Some file systems report a failed write only now. */
static int close_output(int code)
{
    if (fclose(stdout) == 0 || code == EXIT_NO_VERDICT)
        return code;
    console_say("standard output: cannot write: %s", strerror(errno));
    return EXIT_NO_VERDICT;
}

int main(int count, char **arguments)
{
    /* Never the user's locale, which would change how numbers read and which letters match in case.
     * This one differs from "C" in that a glob's ? takes a whole character. */
    setlocale(LC_CTYPE, "C.UTF-8");
    gsl_set_error_handler_off();
    survive_failed_writes();

    struct options options;
    struct error error;
    bool parsed = options_parse(&options, COMMANDS, count, arguments, &error);
    int code = parsed ? dispatch(&options) : console_refuse(&error);
    options_release(&options);
    return close_output(code);
}
