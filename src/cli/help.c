#include "cli/help.h"

#include <ctype.h>

#include "base/text/span.h"

enum { SCREEN_WIDTH = 80, HELP_COLUMN = 31 };

static void add_lines(struct buffer *out, const char *lines)
{
    for (struct span rest = span_of(lines); rest.length;) {
        struct span line = span_take_line(&rest);
        buffer_printf(out, "  %.*s\n", (int)line.length, line.text);
    }
}

static void explain_option(struct buffer *out, const struct option_row *row)
{
    size_t start = out->length;
    if (row->letter)
        buffer_printf(out, "  -%c, %s", row->letter, row->name);
    else
        buffer_printf(out, "      %s", row->name);
    if (row->argument)
        buffer_printf(out, " %s", row->argument);
    size_t used = out->length - start;
    buffer_add_repeated(out, ' ', used < HELP_COLUMN ? HELP_COLUMN - used : 1);
    buffer_printf(out, "%s\n", row->help);
}

static void name_other_options(struct buffer *out, unsigned command)
{
    size_t line_start = out->length;
    buffer_add_string(out, "  Also:");
    for (const struct option_row *row = NULL; (row = option_next(row, command));) {
        if (row->prominent & command)
            continue;
        if (out->length - line_start + strlen(row->name) >= SCREEN_WIDTH) {
            line_start = out->length + 1;
            buffer_add_string(out, "\n ");
        }
        buffer_printf(out, " %s", row->name);
    }
    buffer_add_string(out, "\n");
}

void help_write(struct buffer *out, const struct options *options)
{
    const struct command *command = options->command;
    buffer_add_string(out, "Examples:\n");
    add_lines(out, command->examples);
    buffer_add_string(out, "\nUsage:\n");
    add_lines(out, command->usage);
    buffer_printf(out, "%c%s\n", toupper((unsigned char)*command->summary), command->summary + 1);
    buffer_add_string(out, "\nOptions:\n");
    for (const struct option_row *row = NULL; (row = option_next(row, command->bit));)
        if (options->verbose || (row->prominent & command->bit))
            explain_option(out, row);
    if (!options->verbose)
        name_other_options(out, command->bit);
    if (!options->command_named) {
        buffer_add_string(out, "\nOther commands, each with its own --help:\n");
        for (const struct command *const *other = options->commands + 1; *other; other++)
            buffer_printf(out, "  %-10s %s\n", (*other)->name, (*other)->summary);
    }
    buffer_add_string(out, command->bit & FOR_JUDGING
                               ? "\nExit status: 0 pass, 1 fail, 2 no verdict, 3 warn."
                               : "\nExit status: 0 done, 2 error.");
    buffer_add_string(out, " The manual: man stochgate\n");
}
