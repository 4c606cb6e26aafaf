#include "cli/completions.h"

#include <string.h>

#include "cli/command.h"
#include "cli/options/option_table.h"

typedef void option_writer(struct buffer *out, const struct command *command,
                           const struct option_row *row);

static void add_options(struct buffer *out, const struct command *command, option_writer *write)
{
    const struct option_row *row;
    for (size_t i = 0; (row = option_row_at(i)); i++)
        if (row->commands & command->bit)
            write(out, command, row);
}

static void add_command_names(struct buffer *out, size_t first)
{
    for (size_t i = first; command_at(i); i++)
        buffer_printf(out, "%s%s", i > first ? " " : "", command_at(i)->name);
}

static bool takes_file(const struct option_row *row)
{
    return row->argument && strcmp(row->argument, "FILE") == 0;
}

/* As in FORMAT=FILE, where the choices are for the part before the "=". */
static bool takes_choice_and_file(const struct option_row *row)
{
    return row->argument && strstr(row->argument, "=FILE");
}

static void add_choices(struct buffer *out, const struct option_row *row, const char *suffix)
{
    struct arena arena = {0};
    struct names choices = {0};
    option_row_choices(row, &arena, &choices);
    for (size_t i = 0; i < choices.count; i++)
        buffer_printf(out, "%s%s%s", i ? " " : "", choices.items[i], suffix);
    names_release(&choices);
    arena_release(&arena);
}

/* For the inside of single quotes, with a backslash before each of `special`. */
static void add_quoted(struct buffer *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add_string(out, "'\\''");
        else
            buffer_printf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void add_bash_name(struct buffer *out, const struct command *command,
                          const struct option_row *row)
{
    (void)command;
    buffer_printf(out, " %s", row->name);
}

static void add_bash_values(struct buffer *out, const struct command *command,
                            const struct option_row *row)
{
    if (!row->argument)
        return;
    buffer_printf(out, "    %s:%s", command->name, row->name);
    if (row->letter)
        buffer_printf(out, " | %s:-%c", command->name, row->letter);
    if (takes_file(row)) {
        buffer_add_string(out, ") return ;;\n");
        return;
    }
    buffer_add_string(out, ") words='");
    add_choices(out, row, takes_choice_and_file(row) ? "=" : "");
    buffer_add_string(out, "' ;;\n");
}

/* bash makes "=" a word of its own, and falls back on file names when there is no reply. */
static void write_bash(struct buffer *out)
{
    buffer_printf(out,
                  "_stochgate() {\n"
                  "    local command=%s commands='",
                  command_at(0)->name);
    add_command_names(out, 0);
    buffer_add_string(
        out, "' words='' file\n"
             "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
             "    COMPREPLY=()\n"
             "    [[ \" $commands \" == *\" ${COMP_WORDS[1]} \"* ]] && command=${COMP_WORDS[1]}\n"
             "    [[ $current == = ]] && current=''\n"
             "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
             "    case $command:$previous in\n");
    for (size_t i = 0; command_at(i); i++)
        add_options(out, command_at(i), add_bash_values);
    buffer_add_string(out, "    *)\n"
                           "        case $command:$current in\n");
    for (size_t i = 0; command_at(i); i++) {
        buffer_printf(out, "        %s:-*) words='", command_at(i)->name);
        add_options(out, command_at(i), add_bash_name);
        buffer_add_string(out, "' ;;\n");
    }
    buffer_add_string(out, "        *)\n"
                           "            ((COMP_CWORD == 1)) || return 0\n"
                           "            words=$commands\n"
                           "            compopt -o filenames 2>/dev/null\n"
                           "            while IFS= read -r file; do\n"
                           "                COMPREPLY+=(\"$file\")\n"
                           "            done < <(compgen -f -- \"$current\") ;;\n"
                           "        esac ;;\n"
                           "    esac\n"
                           "    [[ $words == *= ]] && compopt -o nospace 2>/dev/null\n"
                           "    COMPREPLY+=($(compgen -W \"$words\" -- \"$current\"))\n"
                           "}\n"
                           "complete -o default -F _stochgate stochgate\n");
}

static void add_zsh_spelling(struct buffer *out, const struct option_row *row, const char *spelling,
                             const char *joint)
{
    buffer_printf(out, "            '*%s%s[", spelling, row->argument ? joint : "");
    add_quoted(out, row->help, "[]");
    buffer_add_string(out, "]");
    if (row->argument)
        buffer_printf(out, ":%s:", row->argument);
    if (takes_file(row)) {
        buffer_add_string(out, "_files");
    } else if (row->words || row->registry) {
        buffer_add_string(out, takes_choice_and_file(row) ? "{_stochgate_choice_and_file " : "(");
        add_choices(out, row, "");
        buffer_add_string(out, takes_choice_and_file(row) ? "}" : ")");
    }
    buffer_add_string(out, "' \\\n");
}

static void add_zsh_option(struct buffer *out, const struct command *command,
                           const struct option_row *row)
{
    (void)command;
    add_zsh_spelling(out, row, row->name, "=");
    if (row->letter)
        add_zsh_spelling(out, row, (const char[]){'-', row->letter, '\0'}, "+");
}

static void write_zsh(struct buffer *out)
{
    buffer_add_string(out, "#compdef stochgate\n"
                           "_stochgate_choice_and_file() {\n"
                           "    if compset -P '*='; then _files; else compadd -S = -- \"$@\"; fi\n"
                           "}\n"
                           "local -a commands=(\n");
    for (size_t i = 0; command_at(i); i++) {
        buffer_printf(out, "    '%s:", command_at(i)->name);
        add_quoted(out, command_at(i)->summary, "");
        buffer_add_string(out, "'\n");
    }
    buffer_printf(out,
                  ")\n"
                  "local command=%s\n"
                  "if (( CURRENT == 2 )); then\n"
                  "    [[ $PREFIX == -* ]] || _describe command commands\n"
                  "elif (( ${commands[(I)${(b)words[2]}:*]} )); then\n"
                  "    command=$words[2]\n"
                  "    shift words\n"
                  "    (( CURRENT-- ))\n"
                  "fi\n"
                  "case $command in\n",
                  command_at(0)->name);
    for (size_t i = 0; command_at(i); i++) {
        buffer_printf(out, "    %s)\n        _arguments -s -S \\\n", command_at(i)->name);
        add_options(out, command_at(i), add_zsh_option);
        buffer_add_string(out, "            '*:file:_files' ;;\n");
    }
    buffer_add_string(out, "esac\n");
}

static void add_fish_description(struct buffer *out, const char *text)
{
    buffer_add_string(out, " -d '");
    add_quoted(out, text, "\\");
    buffer_add_string(out, "'\n");
}

static void add_fish_option(struct buffer *out, const struct command *command,
                            const struct option_row *row)
{
    buffer_add_string(out, "complete -c stochgate -n '");
    if (command == command_at(0)) {
        buffer_add_string(out, "not __fish_seen_subcommand_from ");
        add_command_names(out, 1);
    } else {
        buffer_printf(out, "__fish_seen_subcommand_from %s", command->name);
    }
    buffer_printf(out, "' -l %s", row->name + strlen("--"));
    if (row->letter)
        buffer_printf(out, " -s %c", row->letter);
    if (row->argument) {
        buffer_add_string(out, takes_file(row) ? " -r -a '" : " -x -a '");
        add_choices(out, row, takes_choice_and_file(row) ? "=" : "");
        buffer_add_string(out, "'");
    }
    add_fish_description(out, row->help);
}

static void write_fish(struct buffer *out)
{
    for (size_t i = 0; command_at(i); i++) {
        buffer_printf(out, "complete -c stochgate -n __fish_is_first_arg -a %s",
                      command_at(i)->name);
        add_fish_description(out, command_at(i)->summary);
        add_options(out, command_at(i), add_fish_option);
    }
}

static const struct shell {
    const char *name;
    void (*write)(struct buffer *out);
} shells[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};

const char *completions_shell_name(size_t index)
{
    return index < COUNT_OF(shells) ? shells[index].name : NULL;
}

void completions_write(struct buffer *out, const char *shell)
{
    for (size_t i = 0; i < COUNT_OF(shells); i++)
        if (strcmp(shells[i].name, shell) == 0)
            shells[i].write(out);
}
