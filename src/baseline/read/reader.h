/* A recorded baseline on its way into a builder. It restores what an earlier builder concluded. */
#ifndef STOCHGATE_BASELINE_READ_READER_H
#define STOCHGATE_BASELINE_READ_READER_H

#include "baseline/file_format.h"
#include "baseline/recording.h"
#include "formats/common/format.h"

struct stored_column {
    struct field *field;
    unsigned keep;              /* what the rows hold of it */
    unsigned types[SIDE_COUNT]; /* what the field is to have once the rows are in */
    bool binary;                /* summarized, and all 0 or 1 */
};

struct baseline_reader {
    struct reading *reading;
    json_t *document;
    struct recording *recording;
    struct stored_column *columns;
    size_t column_count, width; /* the second counts those that the rows hold */
    struct field *weight;       /* the `count_column` of summarized metrics, or NULL */
    double counted;             /* rows that summaries have stood for so far */
};

/* Fills the error for a part that is not as the format says, and gives false. */
bool baseline_refuse_damage(const struct baseline_reader *reader, const char *part);

/* Declares the columns and the design, and refuses a request for values that are not stored. */
bool baseline_read_columns(struct baseline_reader *reader);
void baseline_restore_types(const struct baseline_reader *reader);

/* One item of a file's `rows`. */
bool baseline_read_row(struct baseline_reader *reader, json_t *row);

#endif
