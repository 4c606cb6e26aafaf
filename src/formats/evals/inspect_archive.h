/* Inspect's .eval log: a ZIP archive that holds the parts of its JSON log. */
#ifndef STOCHGATE_FORMATS_EVALS_INSPECT_ARCHIVE_H
#define STOCHGATE_FORMATS_EVALS_INSPECT_ARCHIVE_H

#include "formats/common/tool.h"

bool inspect_archive_detect(struct span head);

/* The log as its JSON form has it, but for the transcripts. The caller frees it. NULL on failure.
 */
struct json *inspect_archive_log(struct byte_stream *stream, const char *path, struct error *error);

/* The same without samples or reductions, which are not unpacked. */
struct json *inspect_archive_header(struct byte_stream *stream, const char *path,
                                    struct error *error);

#endif
