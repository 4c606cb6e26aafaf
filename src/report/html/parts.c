/* What every page has. */
#include "report/html/html.h"

void html_head(struct buffer *out, const char *verdict, const char *counts, const char *style)
{
    markup_add(out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" "
               "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<title>stochgate %s: %s</title>\n<style>\n",
               verdict, counts);
    html_style(out);
    buffer_printf(out, "%s</style>\n</head>\n<body>\n", style);
}

const char *html_mark(enum status status)
{
    static const char *const marks[STATUS_COUNT] = {"✓", "★", "–", "?", "▲", "✕"};
    return marks[status];
}

void html_status(struct buffer *out, enum status status)
{
    markup_add(out, "<span class=\"status\">%s %s</span>", html_mark(status), status_name(status));
}

void html_term(struct buffer *out, const char *term, const char *meaning)
{
    if (*meaning)
        markup_add(out, "<dt>%s</dt><dd>%s</dd>", term, meaning);
}

void html_breakable(struct buffer *out, struct arena *arena, const char *text)
{
    for (const char *slash; (slash = strchr(text, '/')); text = slash + 1)
        markup_add(out, "%s/<wbr>", arena_text(arena, text, (size_t)(slash - text)));
    markup_add(out, "%s", text);
}
