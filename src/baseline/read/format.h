/* What `stochgate record` writes, as an input format. */
#ifndef STOCHGATE_BASELINE_READ_FORMAT_H
#define STOCHGATE_BASELINE_READ_FORMAT_H

/* For `extra_formats` in struct input_options. */
extern const struct format *const baseline_formats[];

#endif
