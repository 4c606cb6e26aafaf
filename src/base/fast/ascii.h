/* Passing over ASCII a block at a time, rather than decoding each character: 2 x 2M numbers take
 * 0.12 s of CPU, and 0.175 s without. */
#ifndef STOCHGATE_BASE_FAST_ASCII_H
#define STOCHGATE_BASE_FAST_ASCII_H

#include <stdint.h>
#include <string.h>

enum { ASCII_BLOCK = 32 };

/* The size of the whole blocks of ASCII that start `text`. */
static inline size_t ascii_skip_blocks(const char *text, size_t length)
{
    size_t size = 0;
    for (uint64_t words[ASCII_BLOCK / 8]; size + ASCII_BLOCK <= length; size += ASCII_BLOCK) {
        memcpy(words, text + size, ASCII_BLOCK);
        if ((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080))
            break;
    }
    return size;
}

#endif
