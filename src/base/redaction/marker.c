#include "base/redaction/marker.h"

#include <string.h>
#include <zlib.h>

enum { BAN_SIZE = sizeof(struct ban_mark) - 1, PREFIX_SIZE = sizeof "[redacted:" - 1 };

/* A CRC-32 in the letters a to p, since rules often ban digits. */
struct ban_mark mark_of_ban(const char *operand)
{
    struct ban_mark mark = {"[redacted:aaaaaaaa]"};
    unsigned long bits = crc32_z(0, (const Bytef *)operand, strlen(operand));
    for (size_t i = BAN_SIZE - 1; i-- > PREFIX_SIZE; bits >>= 4)
        mark.text[i] = (char)('a' + (bits & 0xf));
    return mark;
}

size_t mark_size(const char *text, size_t length)
{
    if (length < PREFIX_SIZE || memcmp(text, MARK_REDACTED, PREFIX_SIZE - 1) != 0)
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

size_t mark_find(const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        const char *bracket = memchr(text + at, '[', length - at);
        if (!bracket)
            break;
        at = (size_t)(bracket - text);
        if (mark_size(bracket, length - at))
            return at;
    }
    return length;
}

bool mark_tells_of_ban(const char *text, size_t length, const char *operand)
{
    for (size_t at = 0; at < length && (at += mark_find(text + at, length - at)) < length; at++)
        if (mark_size(text + at, length - at) == BAN_SIZE &&
            memcmp(text + at, mark_of_ban(operand).text, BAN_SIZE) == 0)
            return true;
    return false;
}
