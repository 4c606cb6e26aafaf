/* What can be settled only once both sides are read: which names mean the same benchmark, which
 * of a format's slices are worth having, and whether the sides are fit to compare. */
#ifndef STOCHGATE_FORMATS_RECONCILE_H
#define STOCHGATE_FORMATS_RECONCILE_H

#include "formats/input.h"

/* Takes finished tables, of which `baseline` may be empty. Plain data is left as it is. */
bool tools_reconcile(const struct input_options *options, struct table *baseline,
                     struct table *candidate, struct error *error);

#endif
