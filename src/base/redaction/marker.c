#include "base/redaction/marker.h"

#include <string.h>
#include <zlib.h>

enum { BAN_SIZE = sizeof(struct ban_marker) - 1, PREFIX_SIZE = sizeof "[redacted:" - 1 };

/* A CRC-32 in the letters a to p, since rules often ban digits. */
struct ban_marker marker_of_ban(const char *operand)
{
    struct ban_marker marker = {"[redacted:aaaaaaaa]"};
    unsigned long bits = crc32_z(0, (const Bytef *)operand, strlen(operand));
    for (size_t i = BAN_SIZE - 1; i-- > PREFIX_SIZE; bits >>= 4)
        marker.text[i] = (char)('a' + (bits & 0xf));
    return marker;
}

size_t marker_size(const char *text, size_t length)
{
    if (length < PREFIX_SIZE || memcmp(text, MARKER_REDACTED, PREFIX_SIZE - 1) != 0)
        return 0;
    if (text[PREFIX_SIZE - 1] == ']')
        return PREFIX_SIZE;
    if (length < BAN_SIZE || text[PREFIX_SIZE - 1] != ':' || text[BAN_SIZE - 1] != ']')
        return 0;
    for (size_t i = PREFIX_SIZE; i < BAN_SIZE - 1; i++)
        if (text[i] < 'a' || text[i] > 'p')
            return 0;
    return BAN_SIZE;
}

size_t marker_find(const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        const char *bracket = memchr(text + at, '[', length - at);
        if (!bracket)
            break;
        at = (size_t)(bracket - text);
        if (marker_size(bracket, length - at))
            return at;
    }
    return length;
}

bool marker_names_ban(const char *text, size_t length, const char *operand)
{
    for (size_t at = 0; at < length && (at += marker_find(text + at, length - at)) < length; at++)
        if (marker_size(text + at, length - at) == BAN_SIZE &&
            memcmp(text + at, marker_of_ban(operand).text, BAN_SIZE) == 0)
            return true;
    return false;
}
