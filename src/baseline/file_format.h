/* What the reader and the writer of a recorded baseline agree on. Nothing here may change its
 * meaning within a version. stochgate-baseline(5) lists the top-level keys, and this is the rest.
 *
 * "design" has the format's "identity", "slice_by", "pair_by" and "cluster_by", each a list of
 * columns. Each of the "omissions" has a "message" and perhaps a "metric".
 *
 * "summary" is not read back. It has each check's "metric", "slice", "n", "mean" with its
 * "interval", "sd" and quantiles, to six digits; a score has a "value". They describe what the test
 * counts, be it values, cases or clusters. The interval is Student's, or Wilson's for a rate, at
 * 1 - alpha.
 *
 * A column has a "name", and those of these keys that differ from the default in brackets:
 *   types         those seen among absent, missing, number, boolean, text and nested (none)
 *   stored        numbers, labels or both (nothing)
 *   role          where no metric is named: metric, identifier or success (none)
 *   unit, better  as the format declared them (none, same)
 *   exact         always or when_constant, for counts without noise (never)
 *   count_column, sd_column  where each row of the samples was itself a summary (none)
 *   binary        in a summary, every value was 0 or 1 (false)
 *   implied       this is the column "file", which the samples did not have themselves (false)
 * The stored columns are the metrics, those that slice, pair, cluster or filter the rows, those
 * that a score or a rule with {baseline: X} reads, and the labels by which a format matches rows.
 *
 * A row is a list with an item for each stored column, in order. A label is a string, or null. A
 * number is written so that it reads back exactly; true is 1, null is a missing value, and "n/a"
 * marks a row that is not about this column. For "both", the item is a list of the number and the
 * label. A summary has one object in "files", and in it an object with "n", "missing", "mean",
 * "sd", "min" and "max" takes the number's place. Input that is a summary already is stored as it
 * is. After an update with --where, the rows that were kept follow the new ones.
 *
 * A path in "depends" is relative to the baseline's directory, which for a pipe is the working
 * one. An absolute path outside both directories stays absolute. A baseline that is recorded from
 * another keeps that one's files and digests. */
#ifndef STOCHGATE_BASELINE_FILE_FORMAT_H
#define STOCHGATE_BASELINE_FILE_FORMAT_H

#include "base/system/dependency.h"
#include "read/json/value.h"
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

/* The SHA-256 of the top-level object, less "note" and "checksum", however the JSON is laid out.
 * Each value is encoded as below, where a word is 8 bytes, most significant first.
 *   null, true, false  'n', 't', 'f'
 *   number             'd', then the IEEE 754 double as a word; -0 counts as 0
 *   string             's', its length in bytes as a word, then its UTF-8
 *   list               'a', its length as a word, then its items
 *   object             'o', its size as a word, then each key and value, in the keys' byte order */
struct digest_text stored_checksum(const struct json *document);

#endif
