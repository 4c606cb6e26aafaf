/* The members of a ZIP archive, which is held in memory because its index is at its end. */
#ifndef STOCHGATE_READ_STREAM_ZIP_ARCHIVE_H
#define STOCHGATE_READ_STREAM_ZIP_ARCHIVE_H

#include "read/stream/byte_stream.h"

struct zip_visitor {
    bool (*wants)(void *context, const char *name);
    /* The content holds only during the call. Returning false ends the reading. */
    bool (*see)(void *context, const char *name, struct span content);
    void *context;
};

/* The name of the member that stands first, or an empty span if this starts no archive. */
struct span zip_first_name(struct span head);

/* Unpacks each member that is wanted, in the order of the index, where a name may come twice.
 * Members may be stored, deflated or in Zstandard. `path` stands in messages. */
bool zip_each_member(struct byte_stream *stream, const char *path, struct zip_visitor visitor,
                     struct error *error);

#endif
