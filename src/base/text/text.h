/* Users' bytes as text: UTF-8, and width on a terminal. */
#ifndef STOCHGATE_BASE_TEXT_TEXT_H
#define STOCHGATE_BASE_TEXT_TEXT_H

#include <stdint.h>

#include "base/memory/buffer.h"

#define TEXT_INVALID UINT32_MAX

/* Decodes the character that starts `text` (length > 0) and returns its size in bytes. A byte
 * that starts no valid UTF-8 has size 1 and the code TEXT_INVALID. */
size_t text_decode(const char *text, size_t length, uint32_t *code);

/* Appends at most `most` characters of `text`, ending in "..." if it was cut. */
void text_add_shortened(struct buffer *out, const char *text, size_t length, size_t most);

/* Terminal columns. A byte that is not valid UTF-8 counts as one. */
size_t text_width(const char *text);

/* "s" unless the count is one. */
const char *text_plural(size_t count);

#endif
