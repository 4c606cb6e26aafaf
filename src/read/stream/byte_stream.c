#include "read/stream/byte_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory/memory.h"
#include "read/stream/limits.h"

/* zlib's way to ask for a gzip wrapper. */
enum { GZIP_WINDOW_BITS = MAX_WBITS + 16 };

struct byte_stream {
    struct place place;
    int descriptor; /* negative for bytes in memory */
    struct stream_watcher watcher;
    struct span unread; /* as in the file; in `block` unless the bytes were given */
    struct span peeked; /* with gzip undone; in `head` */
    bool drained, compressed;
    bool within_member; /* a gzip file is one or more members */
    uint64_t consumed, produced;
    z_stream inflater;
    char *block, *head;
};

struct byte_stream *stream_of(struct span bytes, const char *name)
{
    struct byte_stream *stream = memory_array(1, sizeof *stream);
    *stream = (struct byte_stream){
        .place.file = name, .descriptor = -1, .unread = bytes, .drained = true};
    return stream;
}

struct byte_stream *stream_open(const char *path, const char *name, struct stream_watcher watcher,
                                struct error *error)
{
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_format(error, (struct place){.file = name}, "cannot open it: %s", strerror(errno));
        return NULL;
    }
    struct byte_stream *stream = stream_of(span_of(""), name);
    stream->descriptor = descriptor;
    stream->watcher = watcher;
    stream->drained = false;
    stream->block = memory_array(STREAM_BLOCK, 1);
    return stream;
}

/* Blocks are always full, so that a pipe's timing cannot change what is detected. */
static bool read_block(struct byte_stream *stream, char *bytes, size_t size, size_t *count,
                       struct error *error)
{
    for (*count = 0; *count < size && !stream->drained;) {
        ssize_t got = read(stream->descriptor, bytes + *count, size - *count);
        if (got < 0 && errno != EINTR)
            return error_at(error, stream->place, "cannot read it: %s", strerror(errno));
        stream->drained = got == 0;
        *count += got > 0 ? (size_t)got : 0;
    }
    if (stream->watcher.see &&
        !stream->watcher.see(stream->watcher.context, (struct span){bytes, *count}))
        return error_at(error, stream->place, "the reading was stopped");
    return true;
}

static bool refill(struct byte_stream *stream, struct error *error)
{
    if (stream->unread.length || stream->drained)
        return true;
    stream->unread.text = stream->block;
    return read_block(stream, stream->block, STREAM_BLOCK, &stream->unread.length, error);
}

static bool inflate_unread(struct byte_stream *stream, struct error *error)
{
    z_stream *inflater = &stream->inflater;
    uInt offered =
        stream->unread.length < STREAM_BLOCK ? (uInt)stream->unread.length : STREAM_BLOCK;
    inflater->next_in = (const Bytef *)stream->unread.text;
    inflater->avail_in = offered;
    int status = inflate(inflater, Z_NO_FLUSH);
    stream->consumed += offered - inflater->avail_in;
    stream->unread = span_after(stream->unread, offered - inflater->avail_in);
    stream->within_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(inflater);
    if (status == Z_MEM_ERROR)
        memory_exhausted();
    if (status != Z_OK)
        return error_at(error, stream->place, "the gzip data is %s; write or copy the file again",
                        status == Z_BUF_ERROR ? "cut short" : "damaged");
    return true;
}

static bool read_compressed(struct byte_stream *stream, char *bytes, size_t size, size_t *count,
                            struct error *error)
{
    stream->inflater.next_out = (Bytef *)bytes;
    stream->inflater.avail_out = (uInt)size;
    while (stream->inflater.avail_out) {
        if (!refill(stream, error))
            return false;
        if (!stream->unread.length && !stream->within_member)
            break;
        if (!inflate_unread(stream, error))
            return false;
    }
    *count = size - stream->inflater.avail_out;
    stream->produced += *count;
    if (stream->produced > FREE_EXPANSION &&
        stream->produced / LARGEST_EXPANSION > stream->consumed)
        return error_at(error, stream->place,
                        "the gzip data expands more than %d times, which is the limit; if it is "
                        "sound, pipe it in through gunzip",
                        LARGEST_EXPANSION);
    return true;
}

/* Moves up to `size` bytes off `from`, and gives their number. */
static size_t move_bytes(struct span *from, char *to, size_t size)
{
    size_t count = from->length < size ? from->length : size;
    memcpy(to, from->text, count);
    *from = span_after(*from, count);
    return count;
}

static bool read_onward(struct byte_stream *stream, char *bytes, size_t size, size_t *count,
                        struct error *error)
{
    size_t moved = move_bytes(&stream->peeked, bytes, size), more = 0;
    if (!stream->compressed)
        moved += move_bytes(&stream->unread, bytes + moved, size - moved);
    bool sound = (stream->compressed ? read_compressed : read_block)(stream, bytes + moved,
                                                                     size - moved, &more, error);
    *count = moved + more;
    return sound;
}

bool stream_peek(struct byte_stream *stream, struct span *head, struct error *error)
{
    if (!stream->head) {
        stream->peeked.text = stream->head = memory_array(STREAM_BLOCK, 1);
        if (!refill(stream, error))
            return false;
        stream->compressed = span_starts(stream->unread, "\x1f\x8b");
        if (stream->compressed && inflateInit2(&stream->inflater, GZIP_WINDOW_BITS) != Z_OK)
            memory_exhausted();
        if (!read_onward(stream, stream->head, STREAM_BLOCK, &stream->peeked.length, error))
            return false;
    }
    *head = stream->peeked;
    return true;
}

bool stream_read(struct byte_stream *stream, char *bytes, size_t size, size_t *count,
                 struct error *error)
{
    struct span head;
    return stream_peek(stream, &head, error) && read_onward(stream, bytes, size, count, error);
}

void stream_close(struct byte_stream *stream)
{
    if (stream->compressed)
        inflateEnd(&stream->inflater);
    if (stream->descriptor >= 0)
        close(stream->descriptor);
    free(stream->block);
    free(stream->head);
    free(stream);
}
