#ifndef STOCHGATE_FORMATS_PLAIN_PANDAS_H
#define STOCHGATE_FORMATS_PLAIN_PANDAS_H

#include "formats/common/format.h"

/* For a document that is read as one row: notes how to read it as a table, if it could be one. */
void pandas_offer(const struct reading *reading);

#endif
