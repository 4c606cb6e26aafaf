/* Text inside XML and HTML. */
#ifndef STOCHGATE_REPORT_COMMON_MARKUP_H
#define STOCHGATE_REPORT_COMMON_MARKUP_H

#include "base/memory/buffer.h"

/* Appends `pattern` with each "%s" replaced by the next string, escaped for an element's text or a
 * quoted attribute. No other conversion exists. The strings must come from phrases.h, which
 * removes the characters that XML cannot hold. */
void markup_add(struct buffer *out, const char *pattern, ...) PRINTF_LIKE(2, 3);

#endif
