#include "run/process/launcher.h"

#include <stdio.h>

#include "base/text/escape.h"

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static const char BLANKS[] = " \t\r\n";
static const char PLAIN[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
static const struct escape_style VALID_UTF8 = {
    .ranges = {{TEXT_INVALID, TEXT_INVALID, ESCAPE_HEX}}};

static bool escapes(const char *at, char quote)
{
    return *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("$`\"\\", at[1])));
}

/* Gives the end of the word, or NULL if a quote is left open. */
static const char *take_word(const char *at, struct buffer *word)
{
    char quote = '\0';
    for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (escapes(at, quote))
            buffer_add(word, ++at, 1);
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else
            buffer_add(word, at, 1);
    }
    return quote ? NULL : at;
}

bool launcher_add_arguments(const char *shell, const char *command, struct names *arguments,
                            struct arena *arena, struct error *error)
{
    bool direct = strcmp(shell, "none") == 0;
    const char *text = direct ? command : shell;
    while (text && *(text += strspn(text, BLANKS))) {
        struct buffer word = {0};
        text = take_word(text, &word);
        names_add(arguments, arena_take_buffer(arena, &word));
    }
    if (!text || !arguments->count)
        return error_at(error, (struct place){.file = "--shell"},
                        "the %s is blank or has an open quote; correct it",
                        direct ? "command" : "shell");
    if (!direct) {
        names_add(arguments, "-c");
        names_add(arguments, command);
    }
    return true;
}

bool launcher_open(struct launcher *launcher, const struct launcher_config *config,
                   struct redactor *redactor, struct arena *arena, struct error *error)
{
    *launcher = (struct launcher){.config = *config, .redactor = redactor};
    names_add(&launcher->environment, launcher->seed_setting);
    names_add(&launcher->environment, OUT_SETTING);
    for (char **setting = environ; setting && *setting; setting++)
        if (!span_starts(span_of(*setting), SEED_SETTING) &&
            !span_starts(span_of(*setting), OUT_SETTING))
            names_add(&launcher->environment, *setting);
    names_add(&launcher->environment, NULL);
    for (size_t side = 0; side < RUN_SIDES; side++) {
        const char *command = config->commands[side];
        if (!command)
            continue;
        launcher->taped[side] = escape_string(
            arena, span_of(redactor_hide(redactor, command, REDACT_COMMAND, arena)), &VALID_UTF8);
        launcher->shown[side] =
            escape_string(arena, span_of(redactor_string(redactor, command, arena)), &VALID_UTF8);
        if (!launcher_add_arguments(config->shell, command, &launcher->arguments[side], arena,
                                    error))
            return false;
        names_add(&launcher->arguments[side], NULL);
    }
    return true;
}

const char *launcher_out_path(struct launcher *launcher, const struct run *run)
{
    struct buffer *setting = &launcher->out_setting;
    buffer_truncate(setting, 0);
    buffer_add_string(setting, OUT_SETTING);
    if (!launcher->out_folder)
        return NULL;
    buffer_printf(setting, "%s/%d-%lu", launcher->out_folder, (int)run->side,
                  (unsigned long)run->seed);
    return setting->bytes + strlen(OUT_SETTING);
}

struct process_config launcher_prepare(struct launcher *launcher, const struct run *run)
{
    launcher_out_path(launcher, run);
    launcher->environment.items[1] = launcher->out_setting.bytes;
    snprintf(launcher->seed_setting, sizeof launcher->seed_setting, SEED_SETTING "%lu",
             (unsigned long)run->seed);
    return (struct process_config){
        .arguments = (char *const *)launcher->arguments[run->side].items,
        .environment = (char *const *)launcher->environment.items,
        .input = run->input ? run->input->input : span_of(""),
        .site = launcher->config.sites ? &launcher->config.sites[run->side] : NULL,
        .discards_output = launcher->config.discards_output,
        .timeout = launcher->config.timeout,
    };
}

/* The word as the output of printf: $'...' is shorter, but dash does not know it. A dash that came
 * first would start an option. */
static void add_printed(struct buffer *out, const char *word)
{
    static const struct escape_style printf_format = {
        .ascii = {['\n'] = "\\n", ['\''] = "\\047", ['\\'] = "\\134", ['%'] = "\\045"},
        .ranges = {{0, 0x1f, ESCAPE_OCTAL}, {0x7f, TEXT_INVALID, ESCAPE_OCTAL}},
    };
    buffer_printf(out, "\"$(printf '%s", *word == '-' ? "\\055" : "");
    escape_add(out, span_of(word + (*word == '-')), &printf_format);
    buffer_add_string(out, "')\"");
}

/* Reports alter "#[" and "[ATTACHMENT|", which CI runners take for commands. Quoting such a bracket
 * apart from its neighbours keeps the word intact. */
static void add_in_quotes(struct buffer *out, const char *word)
{
    buffer_add_string(out, "'");
    for (const char *at = word; *at; at++) {
        if (*at == '\'')
            buffer_add_string(out, "'\\''");
        else if (*at == '[' && ((at > word && at[-1] == '#') || strstr(at, "[ATTACHMENT|") == at))
            buffer_add_string(out, "''[''");
        else
            buffer_add(out, at, 1);
    }
    buffer_add_string(out, "'");
}

void launcher_add_quoted(struct buffer *out, const char *word, struct arena *arena)
{
    if (*word && !word[strspn(word, PLAIN)])
        buffer_add_string(out, word);
    else if (strcmp(escape_string(arena, span_of(word), &ESCAPE_FOR_TERMINAL), word) == 0)
        add_in_quotes(out, word);
    else
        add_printed(out, word);
}

void launcher_add_command(struct buffer *out, const char *shell, const char *command,
                          struct arena *arena)
{
    struct names words = {0};
    struct error ignored;
    launcher_add_arguments(shell, command, &words, arena, &ignored);
    for (size_t i = 0; i < words.count; i++) {
        buffer_add_string(out, " ");
        launcher_add_quoted(out, words.items[i], arena);
    }
    names_release(&words);
}

/* The case is fetched from its file, so that the report holds nothing of it. */
static void add_case_source(struct buffer *line, const char *path, size_t number,
                            struct arena *arena)
{
    buffer_printf(line, "sed -n %zup", number);
    if (strcmp(path, "-") != 0) {
        buffer_add_string(line, " <");
        launcher_add_quoted(line, path, arena);
    }
    buffer_add_string(line, " | ");
}

/* The command is redacted before it is split, as a pattern may span its words. */
const char *launcher_replay(const struct launcher *launcher, const struct run *run,
                            struct arena *arena)
{
    struct buffer line = {0};
    const char *setup = launcher->config.sites ? launcher->config.sites[run->side].replay : NULL;
    const char *command =
        redactor_string(launcher->redactor, launcher->config.commands[run->side], arena);
    const char *shell = redactor_string(launcher->redactor, launcher->config.shell, arena);
    if (run->input)
        add_case_source(&line, launcher->config.cases_path, run->input->line, arena);
    if (setup)
        buffer_printf(&line, "(%s && ", setup);
    if (run->wrote_file || strstr(command, "STOCHGATE_OUT"))
        buffer_add_string(&line, OUT_SETTING "stochgate.out ");
    buffer_printf(&line, SEED_SETTING "%lu", (unsigned long)run->seed);
    launcher_add_command(&line, shell, command, arena);
    buffer_add_string(&line, setup ? ")" : "");
    return arena_take_buffer(arena, &line);
}

void launcher_close(struct launcher *launcher)
{
    for (size_t side = 0; side < RUN_SIDES; side++)
        names_release(&launcher->arguments[side]);
    names_release(&launcher->environment);
    buffer_release(&launcher->out_setting);
}
