/* The input formats, in the order in which they are tried, and which of them a file is in. */
#ifndef STOCHGATE_FORMATS_REGISTRY_H
#define STOCHGATE_FORMATS_REGISTRY_H

#include "formats/common/format.h"

/* NULL past the last. `extra` is NULL, or a list ended by NULL of formats that come first. */
const struct format *format_at(const struct format *const *extra, size_t index);

/* Looks at the start of the reading's stream, and takes nothing. Gives the reading's named format,
 * unless one of `extra` detects the file, or else the one detected; NULL on failure. If the file is
 * to be read as text, it starts `window` on the stream, and fills the reading's members for
 * detect(). */
const struct format *format_detect(struct reading *reading, struct text_window *window,
                                   const struct format *const *extra);

/* --rows applies to JSON alone, and CSV takes the text that no other format detects. */
extern const struct format json_format, numbers_format, tsv_format, csv_format;

#endif
