/* The bytes of a file or pipe, with gzip undone. */
#ifndef STOCHGATE_READ_STREAM_BYTE_STREAM_H
#define STOCHGATE_READ_STREAM_BYTE_STREAM_H

#include <stdint.h>

#include "base/error.h"
#include "base/text/span.h"

/* Small enough to stay in a processor's cache while it is decoded and parsed. */
enum { STREAM_BLOCK = 64 * 1024 };

/* Sees each block that is taken from the file. Returning false ends the reading. */
struct stream_watcher {
    bool (*see)(void *context, struct span block);
    void *context;
};

/* "-" is standard input. NULL on failure. `name` stands in messages and must outlive the stream. */
struct byte_stream *stream_open(const char *path, const char *name, struct stream_watcher watcher,
                                struct error *error);

/* Reads bytes that the caller keeps. */
struct byte_stream *stream_of(struct span bytes, const char *name);

/* The first STREAM_BLOCK bytes, or all if there are fewer. It takes nothing, and must come before
 * any stream_read(). */
bool stream_peek(struct byte_stream *stream, struct span *head, struct error *error);

/* Stores `*count` bytes, fewer than `size` only at the end. */
bool stream_read(struct byte_stream *stream, char *bytes, size_t size, size_t *count,
                 struct error *error);

void stream_close(struct byte_stream *stream);

#endif
