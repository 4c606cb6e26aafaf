#include "base/yaml/mistakes.h"

#include "base/text/span.h"

#define NO_BREAK_SPACE "\xc2\xa0"

static const char comparison_advice[] =
    "YAML takes a leading > or | for the start of a block of text; write the number alone, as in "
    "'fail: 5%' or 'min: 0.9'";

/* By a part of libyaml's context or problem; the first that fits is given. */
static const struct {
    const char *symptom, *advice;
} remedies[] = {
    {"block scalar", comparison_advice},
    {"unknown escape", "put a pattern in 'single quotes', where a backslash is plain"},
    {"quoted scalar", "close the quote"},
    {"an alias", "put a glob that starts with * in quotes"},
    {"cannot start any token", "put a value that starts with %, @ or ` in quotes"},
    {"mapping values are not allowed",
     "check the indentation and the line above, and put a value that holds ': ' in quotes"},
    {"simple key", "write each line as 'key: value', with a space after the colon"},
    {"flow", "close the bracket, and put a value that holds any of , : [ ] { } in quotes"},
    {"block", "line up the keys of one map, and the dashes of one list"},
};

static const char *line_start(const char *text, size_t line)
{
    for (; line && *text; line--) {
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    return text;
}

static const char *line_fault(struct span line)
{
    if (span_starts(line, "<<<<<<<") || span_starts(line, "======="))
        return "this is the mark of a merge conflict; resolve it";
    if (span_starts(line, "```"))
        return "this is a Markdown code fence; remove it, and the one that closes it";
    line = span_after(line, strspn(line.text, " -"));
    if (*line.text == '\t')
        return "a tab indents this line, which YAML forbids; indent with spaces";
    if (span_starts(line, NO_BREAK_SPACE))
        return "a no-break space indents this line; indent with plain spaces";
    return NULL;
}

bool yaml_explain_syntax(const yaml_parser_t *parser, const char *text, struct place place,
                         struct error *error)
{
    const char *fault = line_fault(span_of(line_start(text, parser->problem_mark.line)));
    if (fault)
        return error_at(error, place, "%s", fault);
    error_format(error, place, "not valid YAML: %s", parser->problem);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line && place.line)
        error_append(error, " (%s from line %zu)", parser->context, parser->context_mark.line + 1);
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (strstr(parser->problem, remedies[i].symptom) ||
            (parser->context && strstr(parser->context, remedies[i].symptom)))
            return error_append(error, "; %s", remedies[i].advice);
    return false;
}

static const char *plain_fault(struct span text)
{
    if (span_starts(text, "\xe2\x80\x9c") || span_starts(text, "\xe2\x80\x98") ||
        span_starts(text, "\xe2\x80\x9e"))
        return "YAML does not take curly quotes for quotes; retype them as \" or '";
    if (span_starts(text, NO_BREAK_SPACE) || strstr(text.text, ":" NO_BREAK_SPACE))
        return "YAML does not take a no-break space for a space; retype it as a plain one";
    return NULL;
}

bool yaml_check_scalar(const yaml_event_t *event, struct place place, struct error *error)
{
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    yaml_scalar_style_t style = event->data.scalar.style;
    if (tag && strcmp(tag, YAML_STR_TAG) != 0)
        return error_at(error, place,
                        "YAML takes '%.60s' for a tag; put a value that starts with ! in quotes",
                        tag);
    if (strlen(text) != event->data.scalar.length)
        return error_at(error, place, "a value cannot hold a NUL character; remove it");
    if (!*text && (style == YAML_FOLDED_SCALAR_STYLE || style == YAML_LITERAL_SCALAR_STYLE))
        return error_at(error, place, "%s", comparison_advice);
    const char *fault = style == YAML_PLAIN_SCALAR_STYLE ? plain_fault(span_of(text)) : NULL;
    return !fault || error_at(error, place, "%s", fault);
}
