/* A file as UTF-8 text, read in blocks through a window that slides over it.
 *
 * The text is valid UTF-8 without NULs, and its lines end in LF or CRLF. Spans into it hold until
 * the next call that reads. The window is followed by WINDOW_PADDING zero bytes, so a parser may
 * stop at a NUL rather than count, and may load that many from anywhere up to it.
 *
 * A failure (I/O, gzip, binary data, a limit) looks like the end of the file and sets `failed`.
 * Formats need not check it: their caller does, and reports it instead of their error. */
#ifndef STOCHGATE_READ_STREAM_TEXT_WINDOW_H
#define STOCHGATE_READ_STREAM_TEXT_WINDOW_H

#include "base/text/encoding.h"
#include "read/stream/byte_stream.h"

enum { WINDOW_PADDING = 32 };

struct text_window {
    const char *path;
    struct span unread; /* read from the file, and not yet taken */
    size_t line;        /* the number of the line on which the window starts */
    bool ended;         /* nothing follows the window */
    bool failed;
    struct error error;

    struct byte_stream *stream;
    struct decoder decoder;
    bool lone_returns; /* lines end in CR alone */
    struct buffer text;
    char *block;
    size_t undecoded;
};

/* Takes over the stream, which window_close() closes. `path` stands in messages and must outlive
 * the window. */
void window_start(struct text_window *window, struct byte_stream *stream, const char *path);

/* Opens a file beside the one being read, such as a tool's metadata. Close it only on success. */
bool window_open(struct text_window *window, const char *path, struct error *error);
void window_close(struct text_window *window);

/* The window, widened to at least `size` bytes if the file has them. Takes nothing. */
struct span window_peek(struct text_window *window, size_t size);

/* About doubles the window, for a record that runs past it. False if nothing more can come, or if
 * the window has reached `limit`, which is a failure that names `what`, such as "line". */
bool window_widen(struct text_window *window, size_t limit, const char *what);

/* Takes `size` bytes off the window, among which are `lines` line ends. */
static inline void window_take(struct text_window *window, size_t size, size_t lines)
{
    window->unread = span_after(window->unread, size);
    window->line += lines;
}

struct line {
    struct span span; /* without its line end */
    size_t number;
};

/* Takes the next line; false at the end. */
bool window_line(struct text_window *window, struct line *line);

#endif
