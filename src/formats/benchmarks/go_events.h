/* The events of `go test -json`, which hold the usual text in pieces. */
#ifndef STOCHGATE_FORMATS_BENCHMARKS_GO_EVENTS_H
#define STOCHGATE_FORMATS_BENCHMARKS_GO_EVENTS_H

#include "formats/common/format.h"

bool go_events_detect(const struct reading *reading);

/* Has `read_text` read the text, in which a line has the number of the event that ends it. */
bool go_events_read(struct reading *reading, bool (*read_text)(struct reading *reading));

#endif
