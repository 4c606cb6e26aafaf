/* Strings from phrases.h as GitHub Markdown that stays text. A backslash does not stop GitHub
 * from reading @names, #numbers or :emoji:, but a code span does. */
#ifndef STOCHGATE_REPORT_MARKDOWN_MARKDOWN_TEXT_H
#define STOCHGATE_REPORT_MARKDOWN_MARKDOWN_TEXT_H

#include "base/memory/buffer.h"

enum markdown_context { MARKDOWN_PARAGRAPH, MARKDOWN_CELL };

/* All of the text as one code span; nothing if it is empty. */
void markdown_add_code(struct buffer *out, const char *text, enum markdown_context context);

/* Plain words as they are, and any other word as a code span. It must not start a line. */
void markdown_add_prose(struct buffer *out, const char *text, enum markdown_context context);

#endif
