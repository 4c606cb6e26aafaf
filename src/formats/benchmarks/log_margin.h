/* The margin is what a CI log or an indentation puts before each line of a program's output. */
#ifndef STOCHGATE_FORMATS_BENCHMARKS_LOG_MARGIN_H
#define STOCHGATE_FORMATS_BENCHMARKS_LOG_MARGIN_H

#include "base/text/span.h"

/* Takes the margin off the line, if the line starts with one like `example`: the same text but for
 * its numbers, such as those of a time, and the width of the blanks within it. */
bool log_margin_take(struct span example, struct span *line);

#endif
