/* getopt_long() is not used because it accepts any unambiguous prefix, so that each new option
 * could break somebody's script. */
#include "cli/options/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "cli/options/option_table.h"
#include "gate/gate.h"

struct parser {
    struct options *options;
    char *const *next;
    struct arena arena;
    struct error *error;
};

static void *field_of(struct options *options, const struct option_row *row)
{
    return (char *)options + row->offset;
}

static struct place place_of(const struct option_row *row)
{
    return (struct place){.file = row->name};
}

/* `spelling` is "--name" or "-x". */
static const struct option_row *find_row(const char *spelling, unsigned commands)
{
    const struct option_row *row;
    for (size_t i = 0; (row = option_row_at(i)); i++) {
        const char letter[] = {'-', row->letter, '\0'};
        if ((row->commands & commands) &&
            (strcmp(spelling, row->name) == 0 || (row->letter && strcmp(spelling, letter) == 0)))
            return row;
    }
    return NULL;
}

static const char *nearest_option(const char *spelling, unsigned commands)
{
    const size_t dashes = strlen("--");
    struct names names = {0};
    const struct option_row *row;
    for (size_t i = 0; (row = option_row_at(i)); i++)
        if (row->commands & commands)
            names_add(&names, row->name + dashes);
    const char *near = name_nearest(spelling + strspn(spelling, "-"), names.items, names.count);
    names_release(&names);
    return near;
}

static bool refuse_option(struct parser *parser, const char *spelling)
{
    const struct command *command = parser->options->command;
    if (find_row(spelling, FOR_ALL))
        return error_set(parser->error, "'%s' takes no %s; see 'stochgate %s --help'",
                         command->name, spelling, command->name);
    const char *near = nearest_option(spelling, command->bit);
    if (near)
        return error_set(parser->error, "unknown option '%s'; did you mean '--%s'?", spelling,
                         near);
    return error_set(parser->error, "unknown option '%s'; see 'stochgate %s --help'", spelling,
                     command->name);
}

static bool check_choice(struct parser *parser, const struct option_row *row, const char *value)
{
    struct names choices = {0};
    option_row_choices(row, &parser->arena, &choices);
    bool known = choices.count == 0;
    for (size_t i = 0; i < choices.count; i++)
        known = known || strcmp(choices.items[i], value) == 0;
    if (!known) {
        error_format(parser->error, place_of(row), "unknown value '%s'", value);
        error_suggest(parser->error, value, "choices", choices.items, choices.count);
    }
    names_release(&choices);
    return known;
}

static bool store_text(struct parser *parser, const struct option_row *row, const char *value)
{
    const char **text = field_of(parser->options, row);
    if (row->storage == STORE_ONCE && *text)
        return error_at(parser->error, place_of(row), "given twice, as '%s' and '%s'; keep one",
                        *text, value);
    *text = value;
    return check_choice(parser, row, value);
}

static bool store_number(struct parser *parser, const struct option_row *row, const char *value)
{
    errno = 0;
    uint64_t number = strtoull(value, NULL, 10);
    if (value[strspn(value, "0123456789")] || errno || number < row->least || number > row->most)
        return error_at(parser->error, place_of(row),
                        "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, value,
                        row->least, row->most);
    *(uint64_t *)field_of(parser->options, row) = number;
    return true;
}

static bool store_value(struct parser *parser, const struct option_row *row, const char *value)
{
    struct options *options = parser->options;
    if (row->storage == STORE_POLICY_KEY) {
        *ARRAY_APPEND(options->policy_flags, options->policy_flag_count) =
            (struct policy_flag){row->name, value};
        return true;
    }
    if (!*value)
        return error_at(parser->error, place_of(row), "the value is empty; give %s", row->argument);
    if (row->storage == STORE_LIST) {
        names_add(field_of(options, row), value);
        return true;
    }
    return row->storage == STORE_NUMBER ? store_number(parser, row, value)
                                        : store_text(parser, row, value);
}

/* `attached` is a value written in the same argument, or NULL. An option is never taken for a
 * value, as when an unset variable leaves "--metric --fail 5%". */
static bool take_option(struct parser *parser, const struct option_row *row, const char *attached)
{
    if (row->storage == STORE_SWITCH) {
        *(bool *)field_of(parser->options, row) = true;
        return !attached || error_at(parser->error, place_of(row), "takes no value");
    }
    if (attached)
        return store_value(parser, row, attached);
    if (!*parser->next || find_row(*parser->next, FOR_ALL))
        return error_at(parser->error, place_of(row), "needs a value: %s %s", row->name,
                        row->argument);
    return store_value(parser, row, *parser->next++);
}

static bool take_long_option(struct parser *parser, const char *argument)
{
    size_t length = strcspn(argument, "=");
    const char *spelling = arena_text(&parser->arena, argument, length);
    const struct option_row *row = find_row(spelling, parser->options->command->bit);
    if (!row)
        return refuse_option(parser, spelling);
    return take_option(parser, row, argument[length] ? argument + length + 1 : NULL);
}

static bool take_letters(struct parser *parser, const char *argument)
{
    unsigned command = parser->options->command->bit;
    if (find_row(arena_printf(&parser->arena, "-%s", argument), command))
        return refuse_option(parser, argument);
    for (const char *letter = argument + 1; *letter; letter++) {
        const char spelling[] = {'-', *letter, '\0'};
        const struct option_row *row = find_row(spelling, command);
        if (!row)
            return refuse_option(parser, argument);
        if (row->storage != STORE_SWITCH)
            return take_option(parser, row, letter[1] ? letter + 1 : NULL);
        take_option(parser, row, NULL);
    }
    return true;
}

static bool take_operand(struct parser *parser, const char *argument)
{
    struct options *options = parser->options;
    if (!*argument)
        return error_set(parser->error, "an argument is empty; is a variable unset?");
    names_add(&options->operands, argument);
    return options->command_named || options->operands.count > 1 ||
           command_check_operand(argument, parser->error);
}

/* "help check" is "check --help". */
static void take_command(struct parser *parser)
{
    struct options *options = parser->options;
    if (*parser->next && strcmp(*parser->next, "help") == 0) {
        options->help = true;
        parser->next++;
    }
    const struct command *named = *parser->next ? command_find(*parser->next) : NULL;
    options->command = named ? named : command_at(0);
    options->command_named = named != NULL;
    if (named)
        parser->next++;
}

static bool take_arguments(struct parser *parser)
{
    bool ok = true, options_ended = false;
    while (ok && *parser->next) {
        const char *argument = *parser->next++;
        if (options_ended || argument[0] != '-' || !argument[1])
            ok = take_operand(parser, argument);
        else if (strcmp(argument, "--") == 0)
            options_ended = true;
        else if (argument[1] == '-')
            ok = take_long_option(parser, argument);
        else
            ok = take_letters(parser, argument);
    }
    return ok;
}

bool options_parse(struct options *options, char *const *arguments, struct error *error)
{
    *options = (struct options){
        .warn_exit = EXIT_WARN,
        .fail_exit = EXIT_FAIL,
        .seed = GATE_DEFAULT_SEED,
        .threads = parallel_processors(),
    };
    struct parser parser = {.options = options, .next = arguments, .error = error};
    take_command(&parser);
    bool ok = take_arguments(&parser);
    arena_release(&parser.arena);
    return ok;
}

void options_release(struct options *options)
{
    const struct option_row *row;
    for (size_t i = 0; (row = option_row_at(i)); i++)
        if (row->storage == STORE_LIST)
            names_release(field_of(options, row));
    names_release(&options->operands);
    free(options->policy_flags);
}
