/* Rows of one name may still be unlike: one URL in two scenarios, or one benchmark under two
 * compilers. A format names each column that could tell them apart with builder_slice_by(), and
 * keeps those that do. */
#ifndef STOCHGATE_FORMATS_COMMON_VARIANTS_H
#define STOCHGATE_FORMATS_COMMON_VARIANTS_H

#include "formats/common/tool.h"

/* A reconcile(). A default slicing stays if it divides the rows of some identity within one file
 * into parts that can be compared. Where the parts cannot be, a note says that they are pooled.
 * The labels of any other go, unless the gate asked for them, so that no baseline stores them. */
bool variants_settle(const struct sides *sides);

#endif
