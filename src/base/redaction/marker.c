#include "base/redaction/marker.h"

#include <stdlib.h>
#include <zlib.h>

/* In hexadecimal digits. A keyed tag starts with a check of the key itself. */
enum { SHORT_TAG = 5, KEYED_TAG = 24, KEY_CHECK = 4, BAN_LETTERS = 8 };

static const char *present_key(void)
{
    const char *key = getenv(MARKER_KEY_SETTING);
    return key && *key ? key : NULL;
}

size_t marker_tag_length(void)
{
    return present_key() ? KEYED_TAG : SHORT_TAG;
}

static struct digest_text keyed_digest(const char *key, struct span secret)
{
    struct buffer input = {0};
    buffer_add(&input, key, strlen(key) + 1);
    buffer_add(&input, secret.text, secret.length);
    struct digest_text digest = digest_of_bytes(input.bytes, input.length);
    buffer_release(&input);
    return digest;
}

struct digest_text marker_digest(struct span secret)
{
    const char *key = present_key();
    if (!key)
        return digest_of_bytes(secret.text, secret.length);
    struct digest_text digest = keyed_digest(key, secret);
    memcpy(digest.text, keyed_digest(key, span_of("")).text, KEY_CHECK);
    return digest;
}

static bool has_present_key(struct span tag)
{
    if (!present_key())
        return tag.length >= SHORT_TAG && tag.length < KEYED_TAG;
    return tag.length >= KEYED_TAG &&
           memcmp(tag.text, marker_digest(span_of("")).text, KEY_CHECK) == 0;
}

/* The size of the marker that starts the text; 0 if none does. */
static size_t marker_size(struct span text)
{
    size_t size = strlen(MARKER_START);
    if (text.length <= size || !span_starts(text, MARKER_START))
        return 0;
    char kind = text.text[size++];
    const char *digits = kind == '-'   ? "0123456789abcdef"
                         : kind == ' ' ? "0123456789"
                         : kind == ':' ? "abcdefghijklmnop"
                                       : NULL;
    if (!digits)
        return kind == ']' ? size : 0;
    while (size < text.length && text.text[size] && strchr(digits, text.text[size]))
        size++;
    /* Something long in that place could be a secret. */
    size_t most = kind == '-' ? DIGEST_LENGTH : BAN_LETTERS;
    bool closed = size < text.length && text.text[size] == ']';
    return closed && size - strlen(MARKER_REDACTED) <= most ? size + 1 : 0;
}

struct marker marker_take(struct span *rest)
{
    const struct span all = *rest;
    size_t size = 0;
    while (rest->length && !size) {
        const char *bracket = memchr(rest->text, '[', rest->length);
        *rest = span_after(*rest, bracket ? (size_t)(bracket - rest->text) : rest->length);
        size = marker_size(*rest);
        *rest = span_after(*rest, size ? size : bracket != NULL);
    }
    struct marker marker = {.before = {all.text, all.length - rest->length - size}};
    if (!size)
        return marker;
    marker.text = (struct span){rest->text - size, size};
    if (span_starts(marker.text, MARKER_START "-")) {
        struct span tag = span_between(marker.text.text + strlen(MARKER_START "-"), rest->text - 1);
        marker.tag = has_present_key(tag) ? tag : marker.tag;
    }
    return marker;
}

enum hiding marker_hiding(struct span text)
{
    enum hiding hiding = HIDES_NOTHING;
    for (struct marker marker; (marker = marker_take(&text)).text.length;) {
        if (!marker.tag.length)
            return HIDES_WHOLLY;
        hiding = HIDES_COMPARABLY;
    }
    return hiding;
}

static bool starts_with(struct span text, struct span start)
{
    return text.length >= start.length && memcmp(text.text, start.text, start.length) == 0;
}

bool marker_stands_for(struct span stored, struct span real)
{
    struct marker marker = marker_take(&stored);
    if (!marker.text.length)
        return span_equal(marker.before, real);
    if (!marker.tag.length || !starts_with(real, marker.before))
        return false;
    real = span_after(real, marker.before.length);
    struct span rest = stored, follows = marker_take(&rest).before;
    for (size_t size = stored.length ? 1 : real.length; size <= real.length; size++)
        if (starts_with(span_after(real, size), follows) &&
            starts_with(span_of(marker_digest((struct span){real.text, size}).text), marker.tag) &&
            marker_stands_for(stored, span_after(real, size)))
            return true;
    return false;
}

/* Only the plain start and end of the glob are held against the text around the markers. */
bool marker_obscures_glob(struct span text, const char *glob)
{
    static const char special[] = "*?[]\\";
    struct marker first = marker_take(&text);
    size_t start = strcspn(glob, special);
    if (!first.text.length || (!glob[start] && first.tag.length) || strcmp(glob, "*") == 0 ||
        memcmp(glob, first.before.text,
               start < first.before.length ? start : first.before.length) != 0)
        return false;
    struct marker last = first;
    while (last.text.length)
        last = marker_take(&text);
    for (size_t left = last.before.length, at = strlen(glob);
         left-- && at-- && !strchr(special, glob[at]);)
        if (glob[at] != last.before.text[left])
            return false;
    return true;
}

/* The mark is a CRC-32 in the letters a to p. */
bool marker_names_ban(struct span text, const char *operand)
{
    char mark[] = MARKER_START ":aaaaaaaa]";
    unsigned long bits = crc32_z(0, (const Bytef *)operand, strlen(operand));
    for (size_t i = BAN_LETTERS; i--; bits >>= 4)
        mark[strlen(MARKER_START ":") + i] = (char)('a' + (bits & 0xf));
    for (struct marker marker; (marker = marker_take(&text)).text.length;)
        if (span_is(marker.text, mark))
            return true;
    return false;
}
