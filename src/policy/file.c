#include "policy/file.h"

#include "base/system/file.h"
#include "base/text/encoding.h"
#include "base/text/text.h"

/* Room for some ten thousand metrics or rules. */
enum { MOST_BYTES = 1 << 20 };

static bool is_control(uint32_t code)
{
    if (code == '\t' || code == '\n' || code == '\r')
        return false;
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0xfffe || code == 0xffff;
}

/* Leaves `place` at the first control character, or at the end if there is none. */
static bool find_control(const struct buffer *text, struct place *place, uint32_t *code)
{
    for (size_t at = 0; at < text->length;) {
        at += text_decode(text->bytes + at, text->length - at, code);
        if (is_control(*code))
            return true;
        bool ends_line = *code == '\n' || (*code == '\r' && text->bytes[at] != '\n');
        place->line += ends_line;
        place->column = ends_line ? 1 : place->column + 1;
    }
    return false;
}

static bool decode(const char *path, struct span bytes, struct buffer *text, struct error *error)
{
    bool whole = encoding_decode(encoding_detect(bytes), &bytes, true, text);
    struct place place = {path, 1, 1};
    uint32_t code;
    if (!find_control(text, &place, &code)) {
        if (whole)
            return true;
        code = 0;
    }
    return error_at(
        error, place,
        "the control character U+%04X cannot stand in a policy; save it as plain YAML text",
        (unsigned)code);
}

bool policy_file_read(const char *path, struct buffer *text, struct error *error)
{
    struct buffer bytes = {0};
    bool done = file_read(path, MOST_BYTES, &bytes, error) &&
                decode(path, (struct span){buffer_string(&bytes), bytes.length}, text, error);
    buffer_release(&bytes);
    return done;
}
