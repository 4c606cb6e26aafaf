/* The input formats, in the order in which they are tried. */
#ifndef STOCHGATE_FORMATS_REGISTRY_H
#define STOCHGATE_FORMATS_REGISTRY_H

#include "formats/common/format.h"

/* NULL past the last. `extra` is NULL, or a list ended by NULL of formats that come first. */
const struct format *format_at(const struct format *const *extra, size_t index);

/* The only format that --rows applies to. */
extern const struct format json_format;

#endif
