#include "read/stream/text_window.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/stream/limits.h"

static void pad_window(struct text_window *window)
{
    buffer_reserve(&window->text, WINDOW_PADDING);
    memset(window->text.bytes + window->text.length, 0, WINDOW_PADDING);
    window->unread = (struct span){window->text.bytes, window->text.length};
}

void window_start(struct text_window *window, struct byte_stream *stream, const char *path)
{
    *window = (struct text_window){.path = path, .line = 1, .stream = stream};
    window->block = memory_array(STREAM_BLOCK + LONGEST_CHARACTER, 1);
    pad_window(window);
}

bool window_open(struct text_window *window, const char *path, struct error *error)
{
    struct byte_stream *stream = stream_open(path, path, (struct stream_watcher){0}, error);
    if (stream)
        window_start(window, stream, path);
    return stream != NULL;
}

void window_close(struct text_window *window)
{
    stream_close(window->stream);
    decoder_close(&window->decoder);
    buffer_release(&window->text);
    free(window->block);
}

/* Cuts the text off at `nul`. */
static bool refuse_binary(struct text_window *window, const char *nul)
{
    struct span text = span_between(window->text.bytes, nul);
    buffer_truncate(&window->text, text.length);
    struct place place = {.file = window->path, .line = window->line + span_count(text, '\n')};
    return error_at(&window->error, place,
                    "this is binary data, not text: it has a NUL byte; give numbers, CSV, JSON or "
                    "a supported tool's output");
}

/* A file whose first block has CRs and no LF ends its lines in CR alone. */
static void mend_line_ends(struct text_window *window, size_t start, bool first)
{
    char *text = window->text.bytes + start;
    size_t length = window->text.length - start;
    if (first && length)
        window->lone_returns = !memchr(text, '\n', length) && memchr(text, '\r', length - 1);
    for (size_t i = 0; window->lone_returns && i < length; i++)
        if (text[i] == '\r')
            text[i] = '\n';
}

static bool add_block(struct text_window *window)
{
    size_t count, start = window->text.length;
    if (!stream_read(window->stream, window->block + window->undecoded, STREAM_BLOCK, &count,
                     &window->error))
        return false;
    window->ended = count < STREAM_BLOCK;
    struct span bytes = {window->block, window->undecoded + count};
    bool first = !window->decoder.encoding;
    const char *advice = first ? encoding_foreign(bytes) : NULL;
    if (advice)
        return error_at(&window->error, (struct place){.file = window->path}, "%s", advice);
    if (!decoder_add(&window->decoder, &bytes, window->ended, &window->text, window->path,
                     &window->error))
        return false;
    const char *nul = memchr(window->text.bytes + start, '\0', window->text.length - start);
    if (nul)
        return refuse_binary(window, nul);
    mend_line_ends(window, start, first);
    memmove(window->block, bytes.text, bytes.length);
    window->undecoded = bytes.length;
    return true;
}

struct span window_peek(struct text_window *window, size_t size)
{
    if (window->unread.length >= size || window->ended)
        return window->unread;
    memmove(window->text.bytes, window->unread.text, window->unread.length);
    buffer_truncate(&window->text, window->unread.length);
    while (window->text.length < size && !window->ended)
        if (!add_block(window))
            window->failed = window->ended = true;
    pad_window(window);
    return window->unread;
}

bool window_widen(struct text_window *window, size_t limit, const char *what)
{
    size_t length = window->unread.length;
    if (window->ended)
        return false;
    if (length > limit) {
        window->failed = window->ended = true;
        return error_at(&window->error, ((struct place){window->path, window->line, 0}),
                        "this %s is longer than the limit of %zu MiB; write one row a line, as "
                        "CSV or JSON Lines, and close every quote",
                        what, limit / MEBIBYTE);
    }
    window_peek(window, (length < limit / 2 ? 2 * length : limit) + 1);
    return true;
}

bool window_line(struct text_window *window, struct line *line)
{
    struct span rest;
    do {
        rest = window->unread;
        line->span = span_take_line(&rest);
    } while (!rest.length && window_widen(window, LONGEST_RECORD, "line"));
    if (!window->unread.length || window->failed)
        return false;
    window->unread = rest;
    line->number = window->line++;
    return true;
}
