#include "report/markdown/prose.h"

#include <string.h>

static size_t longest_backtick_run(const char *text)
{
    size_t longest = 0;
    for (size_t run = 0; *text; text++) {
        run = *text == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static bool is_alphanumeric(char byte)
{
    return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
           (byte >= 'A' && byte <= 'Z');
}

/* Renderers older than CommonMark pass all of a <details> element through as HTML, code spans
 * included, so text that could hold a tag is written as character references. */
static void add_code_element(struct buffer *out, const char *text)
{
    buffer_add_string(out, "<code>");
    for (; *text; text++) {
        if (is_alphanumeric(*text) || (unsigned char)*text >= 0x80 || strchr(" =,/", *text))
            buffer_add(out, text, 1);
        else
            buffer_printf(out, "&#%d;", *text);
    }
    buffer_add_string(out, "</code>");
}

void markdown_code(struct buffer *out, const char *text, enum markdown_context context)
{
    if (!*text)
        return;
    if (strchr(text, '<')) {
        add_code_element(out, text);
        return;
    }
    size_t fence = longest_backtick_run(text) + 1, padding = fence > 1;
    buffer_add_repeated(out, '`', fence);
    buffer_add_repeated(out, ' ', padding);
    /* Parsers disagree on whether a backslash before an escaped pipe ends the cell. */
    for (const char *at = text; *at; at++) {
        if (*at == '|' && context == IN_CELL)
            buffer_add_string(out, at > text && at[-1] == '\\' ? "\\x7c" : "\\|");
        else
            buffer_add(out, at, 1);
    }
    buffer_add_repeated(out, ' ', padding);
    buffer_add_repeated(out, '`', fence);
}

/* An underscore inside a word starts no emphasis, and a lone colon at the end no link or emoji. */
static bool is_inert(const char *word, const char *at)
{
    if (*at == '_')
        return at > word && is_alphanumeric(at[-1]) && is_alphanumeric(at[1]);
    if (*at == ':')
        return at[1] == '\0';
    return is_alphanumeric(*at) || (unsigned char)*at >= 0x80 || strchr("%.,;()+-='\"/?", *at);
}

static bool is_plain(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!is_inert(word, at))
            return false;
    return !strstr(word, "www.") && !strstr(word, "GH-");
}

/* A sentence's own punctuation stays outside the span. */
static void add_word(struct buffer *out, struct buffer *word, enum markdown_context context)
{
    if (is_plain(buffer_string(word))) {
        buffer_add_string(out, buffer_string(word));
        return;
    }
    char last = word->bytes[word->length - 1];
    bool ends_clause = strchr(".,;", last) != NULL;
    buffer_truncate(word, word->length - ends_clause);
    markdown_code(out, word->bytes, context);
    buffer_add(out, &last, ends_clause);
}

void markdown_prose(struct buffer *out, const char *text, enum markdown_context context)
{
    while (*text) {
        struct buffer word = {0};
        buffer_add(&word, text, strcspn(text, " "));
        text += word.length;
        add_word(out, &word, context);
        if (*text)
            buffer_add(out, text++, 1);
        buffer_release(&word);
    }
}

const char *markdown_emoji(enum status status)
{
    static const char *const emoji[STATUS_COUNT] = {"✅", "⭐", "➖", "❔", "⚠️", "❌"};
    return emoji[status];
}
