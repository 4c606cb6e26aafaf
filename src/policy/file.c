/* A policy file's bytes, however an editor saved them, as UTF-8. */
#include "base/system/file.h"
#include "base/text/encoding.h"
#include "base/text/text.h"
#include "policy/keys_private.h"

/* Room for some ten thousand metrics or rules. */
enum { MOST_BYTES = 1 << 20 };

static bool is_control(uint32_t code)
{
    if (code == '\t' || code == '\n' || code == '\r')
        return false;
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0xfffe || code == 0xffff;
}

static bool refuse_controls(const struct buffer *text, const char *path, struct error *error)
{
    struct place place = {path, 1, 1};
    for (size_t at = 0; at < text->length;) {
        uint32_t code;
        at += text_decode(text->bytes + at, text->length - at, &code);
        if (is_control(code))
            return error_at(
                error, place,
                "the control character U+%04X cannot stand in a policy; save it as plain YAML text",
                (unsigned)code);
        bool ends_line = code == '\n' || (code == '\r' && text->bytes[at] != '\n');
        place.line += ends_line;
        place.column = ends_line ? 1 : place.column + 1;
    }
    return true;
}

bool policy_file_read(const char *path, struct buffer *text, struct error *error)
{
    struct buffer bytes = {0};
    struct decoder decoder = {0};
    bool done = file_read(path, MOST_BYTES, &bytes, error) &&
                decoder_add(&decoder, &(struct span){buffer_string(&bytes), bytes.length}, true,
                            text, path, error) &&
                refuse_controls(text, path, error);
    decoder_close(&decoder);
    buffer_release(&bytes);
    return done;
}
