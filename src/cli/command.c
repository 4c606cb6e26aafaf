#include "cli/command.h"

#include <string.h>
#include <unistd.h>

#include "base/text/names.h"

static const struct command *const commands[] = {
    &command_compare, &command_check,     &command_run,
    &command_record,  &command_calibrate, &command_init,
};

const struct command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

const struct command *command_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

bool command_check_operand(const char *operand, struct error *error)
{
    if (strpbrk(operand, "./") || access(operand, F_OK) == 0)
        return true;
    if (command_find(operand))
        return error_set(error, "the command comes first: stochgate %s [OPTIONS] ...", operand);
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i]->name;
    const char *near = name_nearest(operand, names, COUNT_OF(names));
    return !near || error_set(error, "'%s' is neither a file nor a command; did you mean '%s'?",
                              operand, near);
}
