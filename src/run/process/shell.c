#include "run/process/shell.h"

#include "base/text/escape.h"

static const char BLANKS[] = " \t\r\n";
static const char PLAIN[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";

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

static bool split(const char *text, struct names *words, struct arena *arena)
{
    while (text && *(text += strspn(text, BLANKS))) {
        struct buffer word = {0};
        text = take_word(text, &word);
        names_add(words, arena_take_buffer(arena, &word));
    }
    return text && words->count;
}

bool shell_arguments(const char *shell, const char *command, struct names *arguments,
                     struct arena *arena, struct error *error)
{
    bool direct = strcmp(shell, SHELL_NONE) == 0;
    if (!split(direct ? command : shell, arguments, arena))
        return error_at(error, (struct place){.file = "--shell"},
                        "the %s is blank or has an open quote; correct it",
                        direct ? "command" : "shell");
    if (!direct) {
        names_add(arguments, "-c");
        names_add(arguments, command);
    }
    return true;
}

static bool is_visible(const char *word)
{
    struct buffer visible = {0};
    text_add_visible(&visible, word);
    bool same = strcmp(buffer_string(&visible), word) == 0;
    buffer_release(&visible);
    return same;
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

void shell_add_quoted(struct buffer *out, const char *word)
{
    if (*word && !word[strspn(word, PLAIN)])
        buffer_add_string(out, word);
    else if (is_visible(word))
        add_in_quotes(out, word);
    else
        add_printed(out, word);
}
