/* The names of Go's benchmarks, once both sides are read. */
#ifndef STOCHGATE_FORMATS_BENCHMARKS_GO_NAMES_H
#define STOCHGATE_FORMATS_BENCHMARKS_GO_NAMES_H

#include "formats/common/format.h"

/* Applies --ignore-procs, and adds the package to each name that several packages use. */
void go_names_match(const struct sides *sides);

#endif
