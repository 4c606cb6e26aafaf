/* One line on a terminal's standard error that shows how long work is going, and then vanishes. */
#ifndef STOCHGATE_CLI_STEPS_PROGRESS_H
#define STOCHGATE_CLI_STEPS_PROGRESS_H

#include "cli/options/options.h"

struct progress {
    bool wanted, shown;
    double next_time; /* on the monotonic clock, in seconds */
};

/* It stays silent under --quiet, off a terminal, and for work that ends quickly. */
struct progress progress_start(const struct options *options);

/* Cheap enough to call often: the line is redrawn a few times a second. ASCII only. */
void progress_show(struct progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);

/* Call before printing anything else. */
void progress_clear(struct progress *progress);

#endif
