/* Which format a file is in. */
#ifndef STOCHGATE_FORMATS_DETECT_H
#define STOCHGATE_FORMATS_DETECT_H

#include "formats/registry.h"

/* Looks at the start of the reading's stream, and takes nothing. Gives `named` unless that is NULL,
 * and else the format detected; NULL on failure. If the file is to be read as text, it starts
 * `window` on the stream, and fills the reading's members for detect(). */
const struct format *format_detect(struct reading *reading, struct text_window *window,
                                   const struct format *named, const struct format *const *extra);

#endif
