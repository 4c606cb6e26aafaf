/* Text from phrases.h as Markdown that shows it, and does nothing else. */
#ifndef STOCHGATE_REPORT_MARKDOWN_PROSE_H
#define STOCHGATE_REPORT_MARKDOWN_PROSE_H

#include "gate/result/result.h"

enum markdown_context { IN_PARAGRAPH, IN_CELL };

/* All of the text as one code span; nothing if it is empty. A backslash does not stop GitHub from
 * reading @names, #numbers or :emoji:, but a code span does. */
void markdown_code(struct buffer *out, const char *text, enum markdown_context context);

/* Plain words as they are, and any other word as a code span. It must not start a line. */
void markdown_prose(struct buffer *out, const char *text, enum markdown_context context);

const char *markdown_emoji(enum status status);

#endif
