/* Completion scripts for bash, zsh and fish. */
#include "base/text/escape.h"
#include "cli/help.h"

/* For the inside of single quotes: any shell's, then zsh's [descriptions], then fish's. */
static const struct escape_style QUOTED = {.ascii = {['\''] = "'\\''"}};
static const struct escape_style ZSH_HELP = {
    .ascii = {['\''] = "'\\''", ['['] = "\\[", [']'] = "\\]"}};
static const struct escape_style FISH_HELP = {.ascii = {['\''] = "'\\''", ['\\'] = "\\\\"}};

static void add_command_names(struct buffer *out, const struct command *const *commands)
{
    for (size_t i = 0; commands[i]; i++)
        buffer_printf(out, "%s%s", i ? " " : "", commands[i]->name);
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
    for (size_t i = 0; option_choice(row, i); i++)
        buffer_printf(out, "%s%s%s", i ? " " : "", option_choice(row, i), suffix);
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
static void write_bash(struct buffer *out, const struct command *const *commands)
{
    buffer_printf(out,
                  "_stochgate() {\n"
                  "    local command=%s commands='",
                  commands[0]->name);
    add_command_names(out, commands);
    buffer_add_string(
        out, "' words='' file\n"
             "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
             "    COMPREPLY=()\n"
             "    [[ \" $commands \" == *\" ${COMP_WORDS[1]} \"* ]] && command=${COMP_WORDS[1]}\n"
             "    [[ $current == = ]] && current=''\n"
             "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
             "    case $command:$previous in\n");
    for (size_t i = 0; commands[i]; i++)
        for (const struct option_row *row = NULL; (row = option_next(row, commands[i]->bit));)
            add_bash_values(out, commands[i], row);
    buffer_add_string(out, "    *)\n"
                           "        case $command:$current in\n");
    for (size_t i = 0; commands[i]; i++) {
        buffer_printf(out, "        %s:-*) words='", commands[i]->name);
        for (const struct option_row *row = NULL; (row = option_next(row, commands[i]->bit));)
            buffer_printf(out, " %s", row->name);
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
    escape_add(out, span_of(row->help), &ZSH_HELP);
    buffer_add_string(out, "]");
    if (row->argument)
        buffer_printf(out, ":%s:", row->argument);
    if (takes_file(row)) {
        buffer_add_string(out, "_files");
    } else if (option_choice(row, 0)) {
        buffer_add_string(out, takes_choice_and_file(row) ? "{_stochgate_choice_and_file " : "(");
        add_choices(out, row, "");
        buffer_add_string(out, takes_choice_and_file(row) ? "}" : ")");
    }
    buffer_add_string(out, "' \\\n");
}

static void write_zsh(struct buffer *out, const struct command *const *commands)
{
    const char *default_name = commands[0]->name;
    buffer_add_string(out, "#compdef stochgate\n"
                           "_stochgate_choice_and_file() {\n"
                           "    if compset -P '*='; then _files; else compadd -S = -- \"$@\"; fi\n"
                           "}\n"
                           "local -a commands=(\n");
    for (size_t i = 0; commands[i]; i++) {
        buffer_printf(out, "    '%s:", commands[i]->name);
        escape_add(out, span_of(commands[i]->summary), &QUOTED);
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
                  default_name);
    for (size_t i = 0; commands[i]; i++) {
        buffer_printf(out, "    %s)\n        _arguments -s -S \\\n", commands[i]->name);
        for (const struct option_row *row = NULL; (row = option_next(row, commands[i]->bit));) {
            add_zsh_spelling(out, row, row->name, "=");
            if (row->letter)
                add_zsh_spelling(out, row, (const char[]){'-', row->letter, '\0'}, "+");
        }
        buffer_add_string(out, "            '*:file:_files' ;;\n");
    }
    buffer_add_string(out, "esac\n");
}

static void add_fish_description(struct buffer *out, const char *text)
{
    buffer_add_string(out, " -d '");
    escape_add(out, span_of(text), &FISH_HELP);
    buffer_add_string(out, "'\n");
}

static void add_fish_option(struct buffer *out, const struct command *const *commands, size_t index,
                            const struct option_row *row)
{
    buffer_add_string(out, "complete -c stochgate -n '");
    if (index == 0) {
        buffer_add_string(out, "not __fish_seen_subcommand_from ");
        add_command_names(out, commands + 1);
    } else {
        buffer_printf(out, "__fish_seen_subcommand_from %s", commands[index]->name);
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

static void write_fish(struct buffer *out, const struct command *const *commands)
{
    for (size_t i = 0; commands[i]; i++) {
        buffer_printf(out, "complete -c stochgate -n __fish_is_first_arg -a %s", commands[i]->name);
        add_fish_description(out, commands[i]->summary);
        for (const struct option_row *row = NULL; (row = option_next(row, commands[i]->bit));)
            add_fish_option(out, commands, i, row);
    }
}

void completions_write(struct buffer *out, const struct options *options)
{
    if (strcmp(options->completions, "bash") == 0)
        write_bash(out, options->commands);
    else if (strcmp(options->completions, "zsh") == 0)
        write_zsh(out, options->commands);
    else
        write_fish(out, options->commands);
}
