/* What the reader and the writer of a recorded baseline agree on. stochgate-baseline(5) describes
 * the format, and nothing here may change its meaning within a version. */
#ifndef STOCHGATE_BASELINE_FILE_FORMAT_H
#define STOCHGATE_BASELINE_FILE_FORMAT_H

#include <jansson.h>

#include "base/system/dependency.h"
#include "table/table.h"

#define STORED_MARK "stochgate_baseline"
#define STORED_NOT_APPLICABLE "n/a"

enum {
    STORED_VERSION = 1,
    /* The file is parsed whole, at up to about 200 bytes a cell. */
    STORED_MOST_CELLS = 10000000,
    /* A summary is read back as one row for each that it counts. */
    STORED_MOST_COUNTED = 100000000,
};

/* The words for each enumeration, by value, ended by NULL. */
extern const char *const stored_types[], *const stored_roles[], *const stored_exactness[],
                                                                    *const stored_keeps[];

/* Of all that a baseline says but its note, however the JSON is laid out. */
struct digest_text stored_checksum(json_t *document);

#endif
