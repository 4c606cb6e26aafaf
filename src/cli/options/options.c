/* getopt_long() is called only where an option starts, and operands are taken here. So options may
 * follow operands with any C library, even under POSIXLY_CORRECT. */
#include "cli/options/options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "gate/gate.h"

struct option_parser {
    struct options *options;
    int count;
    char **arguments;
    struct buffer letters; /* the command's options, in the two forms that getopt_long() takes */
    struct option *names;
    size_t name_count;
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
    for (const struct option_row *row = NULL; (row = option_next(row, commands));) {
        const char letter[] = {'-', row->letter, '\0'};
        if (strcmp(spelling, row->name) == 0 || (row->letter && strcmp(spelling, letter) == 0))
            return row;
    }
    return NULL;
}

static const char *nearest_option(const char *spelling, unsigned commands)
{
    struct names names = {0};
    for (const struct option_row *row = NULL; (row = option_next(row, commands));)
        names_add(&names, row->name + strlen("--"));
    const char *near = name_nearest(spelling + strspn(spelling, "-"), names.items, names.count);
    names_release(&names);
    return near;
}

static bool refuse_option(struct option_parser *parser, const char *spelling)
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

static bool check_choice(struct option_parser *parser, const struct option_row *row,
                         const char *value)
{
    struct names choices = {0};
    bool known = !option_choice(row, 0);
    for (size_t i = 0; option_choice(row, i); i++) {
        names_add(&choices, option_choice(row, i));
        known = known || strcmp(choices.items[i], value) == 0;
    }
    if (!known) {
        error_format(parser->error, place_of(row), "unknown value '%s'", value);
        error_suggest(parser->error, value, "choices", choices.items, choices.count);
    }
    names_release(&choices);
    return known;
}

static bool store_text(struct option_parser *parser, const struct option_row *row,
                       const char *value)
{
    const char **text = field_of(parser->options, row);
    if (row->storage == STORE_ONCE && *text)
        return error_at(parser->error, place_of(row), "given twice, as '%s' and '%s'; keep one",
                        *text, value);
    *text = value;
    return check_choice(parser, row, value);
}

static bool store_number(struct option_parser *parser, const struct option_row *row,
                         const char *value)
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

/* `run` has a --cases that names a file. Its value is the policy key's if it is one of that key's
 * words, and no file has that name. */
static bool is_for_policy(const struct option_row *row, const char *value)
{
    for (const struct option_row *key = NULL; (key = option_next(key, FOR_ALL));) {
        if (key->storage != STORE_POLICY_KEY || strcmp(key->name, row->name) != 0)
            continue;
        for (size_t i = 0; option_choice(key, i); i++)
            if (strcmp(option_choice(key, i), value) == 0)
                return access(value, F_OK) != 0;
    }
    return false;
}

static bool store_value(struct option_parser *parser, const struct option_row *row,
                        const char *value)
{
    struct options *options = parser->options;
    if (row->storage == STORE_POLICY_KEY || is_for_policy(row, value)) {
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

/* The row for what getopt_long() found in `argument`, or NULL once it is refused. A name must be
 * written in full, or each new option could break a script that abbreviates an old one. And -policy
 * is a slip for --policy, not -p with a value. */
static const struct option_row *identify(struct option_parser *parser, const char *argument,
                                         int letter)
{
    unsigned command = parser->options->command->bit;
    const struct option_row *row = NULL;
    if (argument[1] == '-') {
        argument = arena_text(&parser->arena, argument, strcspn(argument, "="));
        row = find_row(argument, command);
    } else if (!find_row(arena_printf(&parser->arena, "-%s", argument), command)) {
        row = find_row((const char[]){'-', (char)letter, '\0'}, command);
    }
    if (!row)
        refuse_option(parser, argument);
    return row;
}

/* An option is never taken for a value, as when an unset variable leaves "--metric --fail 5%". */
static bool take_option(struct option_parser *parser)
{
    const char *argument = parser->arguments[optind], *next = parser->arguments[optind + 1];
    int found =
        getopt_long(parser->count, parser->arguments, parser->letters.bytes, parser->names, NULL);
    const struct option_row *row = identify(parser, argument, found == ':' ? optopt : found);
    if (!row)
        return false;
    if (row->storage == STORE_SWITCH) {
        *(bool *)field_of(parser->options, row) = true;
        /* Given a value, it makes GNU's getopt_long() return '?', and BSD's ':'. */
        return (found != '?' && found != ':') ||
               error_at(parser->error, place_of(row), "takes no value");
    }
    if (found == ':' || (optarg == next && find_row(next, FOR_ALL)))
        return error_at(parser->error, place_of(row), "needs a value: %s %s", row->name,
                        row->argument);
    return store_value(parser, row, optarg);
}

/* NULL if there is none of that name. */
static const struct command *find_command(const struct options *options, const char *name)
{
    const struct command *const *command = options->commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

/* Refuses a first operand of the default command that is no file, and looks like a command. */
static bool check_first_operand(struct option_parser *parser, const char *operand)
{
    if (strpbrk(operand, "./") || access(operand, F_OK) == 0)
        return true;
    if (find_command(parser->options, operand))
        return error_set(parser->error, "the command comes first: stochgate %s [OPTIONS] ...",
                         operand);
    struct names names = {0};
    for (const struct command *const *command = parser->options->commands; *command; command++)
        names_add(&names, (*command)->name);
    const char *near = name_nearest(operand, names.items, names.count);
    names_release(&names);
    return !near ||
           error_set(parser->error, "'%s' is neither a file nor a command; did you mean '%s'?",
                     operand, near);
}

static bool take_operand(struct option_parser *parser, const char *argument)
{
    struct options *options = parser->options;
    if (!*argument)
        return error_set(parser->error, "an argument is empty; is a variable unset?");
    names_add(&options->operands, argument);
    return options->command_named || options->operands.count > 1 ||
           check_first_operand(parser, argument);
}

/* "help check" is "check --help". */
static void take_command(struct option_parser *parser)
{
    struct options *options = parser->options;
    options->help = optind < parser->count && strcmp(parser->arguments[optind], "help") == 0;
    optind += options->help;
    const struct command *named =
        optind < parser->count ? find_command(options, parser->arguments[optind]) : NULL;
    options->command = named ? named : options->commands[0];
    options->command_named = named != NULL;
    optind += options->command_named;
}

/* "+" stops getopt_long() from reordering the arguments, and ":" from printing messages. */
static void list_for_getopt(struct option_parser *parser)
{
    buffer_add_string(&parser->letters, "+:");
    unsigned command = parser->options->command->bit;
    for (const struct option_row *row = NULL; (row = option_next(row, command));) {
        *ARRAY_APPEND(parser->names, parser->name_count) =
            (struct option){.name = row->name + strlen("--"),
                            .has_arg = row->argument ? required_argument : no_argument};
        if (row->letter)
            buffer_printf(&parser->letters, "%c%s", row->letter, row->argument ? ":" : "");
    }
    (void)ARRAY_APPEND(parser->names, parser->name_count);
}

static bool take_arguments(struct option_parser *parser)
{
    bool ok = true, options_ended = false;
    while (ok && optind < parser->count) {
        const char *argument = parser->arguments[optind];
        if (options_ended || argument[0] != '-' || !argument[1]) {
            ok = take_operand(parser, argument);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else {
            ok = take_option(parser);
            continue;
        }
        optind++;
    }
    return ok;
}

bool options_parse(struct options *options, const struct command *const *commands, int count,
                   char **arguments, struct error *error)
{
    *options = (struct options){
        .commands = commands,
        .warn_exit = EXIT_WARN,
        .fail_exit = EXIT_FAIL,
        .seed = GATE_DEFAULT_SEED,
        .threads = parallel_processors(),
    };
    struct option_parser parser = {
        .options = options, .count = count, .arguments = arguments, .error = error};
    take_command(&parser);
    list_for_getopt(&parser);
    bool ok = take_arguments(&parser);
    buffer_release(&parser.letters);
    free(parser.names);
    arena_release(&parser.arena);
    return ok;
}

void options_release(struct options *options)
{
    for (const struct option_row *row = NULL; (row = option_next(row, FOR_ALL));)
        if (row->storage == STORE_LIST)
            names_release(field_of(options, row));
    names_release(&options->operands);
    free(options->policy_flags);
}
